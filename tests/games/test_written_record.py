"""The dealer writes a record page by page in a format of its game, as `cutcard export` does in one go."""

import os
from itertools import count
from random import Random

import msgspec
import pytest

from cutcard import codecs
from cutcard.turns import Legal
from cutcard_server.games.holdem import Holdem
from cutcard_server.games.poker.phh.writing import PhhWriter
from cutcard_server.journal import history
from tests.support.games import AT_ONCE
from tests.support.holdem import random_action
from tests.support.party import until

TABLES = int(os.environ.get("CUTCARD_PHH_TABLES", 12))
HANDS = 8


async def evening(venue, rng):
    """The host's wire after some random hands with short stacks, in which players leave and newcomers post blinds."""
    seats = rng.choice([2, 3, 3, 4, 6])
    options = AT_ONCE | rng.choice([{}, {"ante": 3}, {"big_blind_ante": 7}])
    options |= {"chips": 100, "min_buy_in": 12, "max_buy_in": 300, "new_players": "post", "hands": HANDS}
    host, wires = await venue.wire(), {}
    table = {"game": "holdem", "seats": seats, "practice": True, "seed": rng.getrandbits(32)}
    await host.ok("create", name="host", watch=True, **table, options=options | {"players": seats})
    for arrival in count():
        for seat in set(range(seats)) - wires.keys():
            wire, name = await venue.wire(), f'é "{arrival}" \\ {seat} 🂡'
            joining = await wire.ask("join", table=host.table, name=name, seat=seat, buy_in=rng.randint(12, 300))
            if joining["type"] == "ok":
                wires[seat] = wire
        state = await until(host, lambda state: state["to_act"] is not None or state.get("needed") or state.get("over"))
        if state.get("over"):
            break
        leavers = state.get("needs_rebuy") or ([rng.choice(state["playing"])] if rng.random() < 0.08 else [])
        for seat in wires.keys() & leavers:
            await wires.pop(seat).ok("leave")
        if not leavers and state["to_act"] is not None:
            wire = wires[state["to_act"]]
            action = random_action(rng, msgspec.convert((await wire.view())["state"]["legal"], list[Legal]))
            await wire.ok("act", action=action.action, amount=action.amount)
    for wire in wires.values():
        wire.drop()
    return host


@pytest.mark.slow
async def test_the_dealer_writes_the_same_hand_histories_as_the_command(open_venue, monkeypatch):
    monkeypatch.setattr(history, "PAGE_EVENTS", 7)
    venue = await open_venue({"commands_per_s": 100_000, "connections_per_address": 100_000})
    written, leavers = [], 0
    for seed in range(TABLES):
        host, writer = await evening(venue, Random(seed)), PhhWriter(Holdem)
        entries = await host.whole_record()
        hands = [hand for entry in entries if (hand := writer.follow(codecs.entry(entry)))] + [writer.close()]
        given = await host.record_pages(format="phh")
        assert "".join(page["text"] for page in given) == "".join(hands) and len(given) > 1, seed
        written += hands
        leavers += sum(entry["type"] == "announced" and entry["text"] == "folds" for entry in entries)
        host.drop()
    assert leavers
    assert all(any(mark in hand for hand in written) for mark in (" sm ", "-10", "ante_trimming_status = true"))


@pytest.mark.parametrize(("game", "format"), [(None, "phh"), ("hearts", "phh"), ("holdem", "game"), ("holdem", "")])
async def test_a_format_that_the_game_does_not_list_is_refused(venue, game, format):
    (host,) = await venue.seated(1, game=game, seats=4)
    assert (await host.ask("record", format=format))["code"] == "bad_message"
