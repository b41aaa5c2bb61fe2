"""A pinochle table that a release stored at any point of a hand plays on as that release played it.

`pinochle/make.py` made the samples.
"""

import json
import lzma
from pathlib import Path

import pytest

from cutcard_server.store import sqlite
from tests.support.data_folder import pass_for_unmoved

SAMPLES = sorted(path.parent for path in Path(__file__).parent.glob("pinochle/*/tables.json.xz"))


async def play_on(wires):
    """Plays defaults until the next hand has begun. Gives what was seen at each turn."""
    seen, hand = [], (await wires[0].view())["state"]["hand"]
    await wires[0].ok("pause")
    while (view := await wires[0].view())["state"]["hand"] == hand:
        if (seat := view["state"]["to_act"]) is None:
            seen.append([view["state"]["public"], view["button"], view["state"]["winnings"]])
            for wire in wires:
                await wire.ok("sit")
            await wires[0].ok("start")
            while (await wires[0].view())["state"]["hand"] == hand:
                await wires[0].wait_for("state_changed")
        else:
            own = (await wires[seat].view())["state"]
            seen.append([own["public"], view["button"], own["legal"]])
            await wires[seat].ok("act", **own["default"])
    return [*seen, [view["state"]["public"], view["button"], None]]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
async def test_each_table_plays_on_to_the_same_scores(sample, tmp_path, open_venue):
    (tmp_path / sqlite.FILE).write_bytes(lzma.decompress((sample / "cutcard.db.xz").read_bytes()))
    pass_for_unmoved(tmp_path)
    store = sqlite.SqliteStore(tmp_path)
    venue = await open_venue({"grace_s": 600}, store)
    for table in json.loads(lzma.decompress((sample / "tables.json.xz").read_bytes())):
        wires = [await venue.wire() for _ in table["tokens"]]
        for wire, token in zip(wires, table["tokens"], strict=True):
            await wire.ok("join", table=table["code"], token=token)
        seen = await play_on(wires)
        for public, *_ in seen:  # The releases did not give these.
            public.pop("order", None), public.pop("played", None)
        assert seen == table["then"], table["stored"]
        for wire in wires:
            wire.drop()
    await store.close()
