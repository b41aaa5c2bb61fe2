"""The page and `cutcard export` each write hand histories, and must write the same ones."""

import os
from itertools import count
from random import Random

import msgspec
import pytest

from cutcard import codecs
from cutcard.turns import Legal
from cutcard_tools.records.phh.writing import HistoryWriter
from tests.support.games import AT_ONCE
from tests.support.holdem import random_action
from tests.support.node import ROOT, javascript
from tests.support.party import until

TABLES = int(os.environ.get("CUTCARD_PHH_TABLES", 12))
HANDS = 8

WRITE = """
    const writer = (await load(module)).phhWriter(), view = copyOf(entries[0].view);
    return entries.map((entry) => {
      if (!["start", "proof", "end"].includes(entry.type)) fold(view, entry);
      return writer.follow(entry, view);
    }).filter(Boolean);"""


async def evening(venue, rng):
    """The record of some random hands with short stacks, in which players leave and newcomers post blinds."""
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
    entries, page = [], {"more": True, "seq": None}
    while page["more"]:
        page = await host.ok("record", after=page["seq"])
        entries += page["entries"]
    for wire in (host, *wires.values()):
        wire.drop()
    return entries


@pytest.mark.slow
async def test_the_page_writes_the_same_hand_histories_as_the_command(open_venue):
    venue = await open_venue({"commands_per_s": 100_000, "connections_per_address": 100_000})
    module = (ROOT / "server/cutcard_server/games/holdem/web/phh.js").as_uri()
    written, left_out, leavers = [], 0, 0
    async with javascript() as js:
        for seed in range(TABLES):
            entries, writer = await evening(venue, Random(seed)), HistoryWriter()
            hands = [hand for entry in entries if (hand := writer.follow(codecs.entry(entry)))]
            assert await js(WRITE, module=module, entries=entries) == hands, seed
            written, left_out = written + hands, left_out + len(writer.hands_left_out)
            leavers += sum(entry["type"] == "announced" and entry["text"] == "folds" for entry in entries)
    print(f"{len(written)} hands written, {left_out} left out, {leavers} folds by leaving")
    assert leavers > 2 * left_out > 0
    assert all(any(mark in hand for hand in written) for mark in (" sm ", "-10", "ante_trimming_status = true"))
