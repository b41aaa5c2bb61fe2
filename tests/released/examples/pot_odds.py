from cutcard_tools.poker import equity


def bot(turn):
    call = turn.can("call")
    if not call:
        return turn.default
    opponents = sum(not turn.public["folded"][seat] for seat in turn.public["players"]) - 1
    chance = equity(turn.hand, turn.pile("board"), opponents, trials=300, rng=turn.rng)
    return "call" if chance * (turn.public["pot"] + call.min) > call.min else "fold"
