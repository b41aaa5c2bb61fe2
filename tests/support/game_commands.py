"""Random tables of the three games and random commands at them, good and bad, as the maps that go on the wire."""

import msgspec

from tests.support.commands import random_admission

GAMES = ("holdem", "blackjack", "pinochle")
ACTIONS = ["fold", "check", "call", "raise", "bet", "hit", "split", "pass", "bid", "give", "play", "dance"]
POKER = ("holdem", "omaha")


def random_game(rng, game):
    """The fields of `create`. Stacks and shoes are short, so that rebuys and reshuffles come soon."""
    seats, options = 4, {}
    if game in POKER:
        seats = rng.randint(2, 5)
        options = {"chips": rng.choice([12, 60, 300]), "ante": rng.choice([0, 0, 1]), "auto_muck": rng.random() < 0.5}
        options["limit"] = rng.choice(["no", "no", "pot", "fixed"])
        options["straddle"] = rng.choice(["off", "optional", "optional", "always"])
    elif game == "blackjack":
        seats = rng.randint(1, 5)
        options = {"chips": rng.choice([20, 100]), "max_bet": 30, "surrender": rng.random() < 0.5}
        options |= {"decks": rng.choice([1, 1, 2]), "penetration": rng.choice([0, 30, 90])}
    options |= {"top_up": rng.random() < 0.15, "time_bank_s": rng.choice([0, 0, 1])}
    return {"game": game, "seats": seats, "options": options}


def random_evening(rng, game, *, tournament):
    """`random_game` with the options for a hosted evening too."""
    create = random_game(rng, game)
    options = create["options"]
    options |= {"manual_start": rng.random() < 0.3, "sit_out_after": rng.choice([0, 1, 2])}
    if tournament:
        options |= {"top_up": False, "tournament": rng.choice(["turbo", "1/2, 5/10/1, 20/40, 200/400"])}
        options |= rng.choice([{"level_hands": rng.randint(1, 4)}, {"level_minutes": rng.choice([0.05, 0.5])}])
        options |= {"rebuy_levels": rng.choice([0, 1, 3]), "straddle": "off"}
    elif "chips" in options:
        options |= {"min_buy_in": rng.choice([0, 10]), "max_buy_in": rng.choice([0, 400])}
        if game in POKER:
            options["new_players"] = rng.choice(["free", "post", "wait"])
    return create


def random_game_command(rng, view, place, last_hand=()):
    """What the holder of `place` might send, knowing only its own `View` and the cards that it last held."""
    state = view.state
    if view.game in POKER and rng.random() < (0.25 if state.hand and state.to_act is None else 0.05):
        return _out_of_turn(rng, view.piles.get(f"hand:{place}") or last_hand)
    if state.legal and rng.random() < 0.95:
        return legal_act(rng, state) if rng.random() < 0.85 else _wild_act(rng, view)
    if place == view.host and state.paused and rng.random() < 0.7:
        return {"type": "start"}
    if place == view.host and view.access == "locked" and rng.random() < 0.5:
        return {"type": "access", "access": "open"}
    if place in state.readers and rng.random() < 0.3:
        return {"type": rng.choice(["skip", "skip", "hold"])}
    if place in state.holding or (place in state.needs_rebuy and rng.random() < 0.05):
        return {"type": "skip"} if place in state.holding else {"type": "rebuy", "decline": True}
    if place < view.seats and rng.random() < 0.01:
        return {"type": "bot", "seat": place}
    if place in state.sitting_out and rng.random() < 0.5:
        return {"type": "sit"}
    if place < view.seats and view.options["chips"] and state.chips[place] < 10 and rng.random() < 0.5:
        return {"type": "rebuy"}
    if place == view.host and rng.random() < 0.3:
        return _as_host(rng, view)
    if rng.random() < (0.15 if place == view.host else 0.03):
        return random_hosting(rng, view)
    if rng.random() < 0.05:
        ledger = {"type": "ledger", "csv": rng.random() < 0.5}
        return rng.choice([ledger, {"type": "hint"}, {"type": "rebuy", "amount": rng.choice([10, 60, 400])}])
    if rng.random() < 0.04:
        return {"type": "sit", "out": True}
    return rng.choice([_wild_act(rng, view), {"type": "look"}, {"type": rng.choice(["rebuy", "sit", "bot", "gather"])}])


def random_hosting(rng, view):
    """A command that only the host may send."""
    if rng.random() < 0.02:
        return {"type": "finish"}
    changes = [{"clock_s": rng.choice([0.4, 10, 20])}, {"sit_out_after": rng.randrange(3)}, {"hands": 1}]
    changes += [
        {"chips": rng.choice([20, 100]), "min_buy_in": 0},
        {"max_buy_in": 400},
        {"time_bank_s": rng.randrange(3)},
    ]
    if view.game in POKER:
        changes += [{"big_blind": rng.choice([4, 10, 50])}, {"ante": 2}, {"new_players": rng.choice(["post", "wait"])}]
        changes += [{"straddle": rng.choice(["off", "optional", "always"])}]
    elif view.game == "blackjack":
        changes += [{"min_bet": rng.choice([2, 10, 20])}]
    configure = {"type": "configure", "options": rng.choice(changes)}
    return rng.choice(
        [configure, configure, {"type": "pause"}, random_admission(rng, view), random_admission(rng, view)]
    )


def legal_act(rng, state):
    """Mostly the least amount, since a hand in which all go all in at once has little in it."""
    legal = rng.choice(state.legal)
    action = legal.least() if legal.min is not None and rng.random() < 0.8 else legal.at_random(rng)
    return {"type": "act", "turn": state.turn} | msgspec.to_builtins(action)


def _out_of_turn(rng, hand):
    """`show` without cards means all that the seat has left to show."""
    acts = [{"action": "show"}, {"action": rng.choice(["straddle", "straddle", "no_straddle"])}]
    if hand:
        acts += [{"action": "show", "cards": list(hand)}, {"action": "show_one", "cards": [rng.choice(hand)]}]
    return rng.choice([{"type": "hint"}, *({"type": "act"} | act for act in acts)])


def _wild_act(rng, view):
    state, pack = view.state, view.whole_pack().cards
    act = {"type": "act", "action": rng.choice([legal.action for legal in state.legal] * 6 + ACTIONS)}
    extras = [{"amount": rng.choice([0, 7, 10, 260, 10**6])}, {"choice": "hearts"}, {"data": {"wish": 1}}, {}]
    extras += [{"cards": [rng.choice(pack).code]}, {"turn": max(0, state.turn - 1)}]
    return act | rng.choice(extras)


def _as_host(rng, view):
    seated = [person for person in view.people if person.seat is not None]
    absent = [person.seat for person in seated if not person.present] + view.state.replaceable
    if seated and rng.random() < 0.12:
        return {
            "type": "kick",
            "seat": rng.choice(seated).seat,
            "keep_hand": rng.random() < 0.1,
            "ban": rng.random() < 0.2,
        }
    return {"type": "bot", "seat": rng.choice([None, None, *absent, *absent, rng.randrange(view.seats + 1)])}
