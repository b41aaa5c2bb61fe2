from cutcard.turns import Action


def bot(turn):
    first, second = turn.hand
    wager = turn.can("bet") or turn.can("raise")
    if wager and first.rank == second.rank:
        return Action(wager.action, wager.min)
    call = turn.can("call")
    if call and call.min <= 20:
        return "call"
    return turn.default
