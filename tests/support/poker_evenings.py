"""Random evenings of poker at a real dealer, for the tests of hand histories."""

from itertools import count

import msgspec

from cutcard.turns import Legal
from tests.support.games import AT_ONCE
from tests.support.holdem import random_action
from tests.support.party import until

HANDS = 8
ROOMY = {"commands_per_s": 100_000, "connections_per_address": 100_000, "creates_per_min": 100_000}
NAMES = ['é "{}" \\ 🂡', "{}: folds", "Seat 2: x{} (", "ada ({})", "*** FLOP *** [{}]", "p{}"]


async def evening(venue, rng, game="holdem", leaving=0.08, **chosen):
    """Random hands with short stacks, in which players leave and newcomers post blinds.

    Returns the wire of the host, who watches, and the token of everyone who has had a seat.
    """
    seats = rng.choice([2, 3, 3, 4, 6])
    options = AT_ONCE | {"chips": 100, "min_buy_in": 12, "max_buy_in": 300, "new_players": "post", "hands": HANDS}
    host, wires, tokens, arrivals = await venue.wire(), {}, [], count()
    table = {"game": game, "seats": seats, "practice": True, "seed": rng.getrandbits(32)}
    await host.ok("create", name="host", watch=True, **table, options=options | chosen | {"players": seats})
    while True:
        for seat in sorted(set(range(seats)) - wires.keys()):
            wire, name = await venue.wire(), rng.choice(NAMES).format(next(arrivals))
            joining = await wire.ask("join", table=host.table, name=name, seat=seat, buy_in=rng.randint(12, 300))
            if joining["type"] == "ok":
                wires[seat] = wire
                tokens.append(joining["token"])
            else:
                wire.drop()
        state = await until(host, lambda state: state["to_act"] is not None or state.get("needed") or state.get("over"))
        if state.get("over"):
            break
        leavers = state.get("needs_rebuy") or ([rng.choice(state["playing"])] if rng.random() < leaving else [])
        for seat in wires.keys() & leavers:
            await (wire := wires.pop(seat)).ok("leave")
            wire.drop()
        if not leavers and state["to_act"] is not None:
            wire = wires[state["to_act"]]
            action = random_action(rng, msgspec.convert((await wire.view())["state"]["legal"], list[Legal]))
            await wire.ok("act", action=action.action, amount=action.amount)
    for wire in wires.values():
        wire.drop()
    return host, tokens
