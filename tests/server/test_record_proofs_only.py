"""`proofs_only` gives a record without its events, and a table's seats share the reading of it."""

import pytest

from cutcard_server.journal import history
from tests.support.games import AT_ONCE

KINDS = ("start", "proof", "end")


async def without_events(wire, **fields):
    entries, page = [], {"more": True}
    while page["more"]:
        page = await wire.ok("record", proofs_only=True, **fields)
        entries += page["entries"]
        fields |= {"after": page["seq"], "until": page.get("until")}
    return entries


@pytest.fixture
async def tables(open_venue):
    """Three seats, after two hands of hold'em. The third is in play."""
    venue = await open_venue({"command_burst": 10**6})
    tables = await venue.tables(3, game="holdem", options=AT_ONCE)
    host = tables[0]
    while True:
        await host.until(lambda: host.view.state.to_act is not None)
        if (state := host.view.state).hand > 2:
            return venue, tables
        await (seat := tables[state.to_act]).until(lambda seat=seat: seat.turn)
        await seat.act("fold")
        await host.until(lambda state=state: host.view.state is not state)


@pytest.mark.parametrize("page_events", [3, 500])
async def test_each_viewer_gets_its_own_proofs_whoever_read_before_it(tables, monkeypatch, page_events):
    monkeypatch.setattr(history, "PAGE_EVENTS", page_events)
    (venue, seats), seen = tables, []
    reader = await venue.wire()
    await seats[2].leave()
    for token in [*(seat.token for seat in seats), None]:
        asked = {"table": seats[0].code, "token": token}
        whole = [entry for entry in await reader.whole_record(**asked) if entry["type"] in KINDS]
        assert await without_events(reader, **asked, until=whole[-1]["seq"]) == whole
        seen.append(next(entry for entry in whole if entry["type"] == "proof")["shuffles"][0]["openings"])
    assert [len(openings) for openings in seen] == [2, 2, 2, 0] and seen[0] != seen[1] != seen[2]


async def test_only_the_first_to_check_a_hand_reads_it_from_the_store(tables, monkeypatch):
    venue, seats = tables
    reader, store, reads = await venue.wire(), venue.server._dealer.tables.store, []
    monkeypatch.setattr(store, "entries", lambda *asked, real=store.entries: reads.append(asked) or real(*asked))
    gathered = [each["seq"] for each in await reader.whole_record(table=seats[0].code) if each["type"] == "gathered"]
    for seat in seats:
        reads.clear()
        page = await reader.ok("record", token=seat.token, after=gathered[0], until=gathered[1], proofs_only=True)
        assert [entry["type"] for entry in page["entries"]] == ["proof", "end"] and bool(reads) == (seat is seats[0])


async def test_a_format_has_no_proofs(tables):
    venue, seats = tables
    await (await venue.wire()).refused("bad_message", "record", table=seats[0].code, format="phh", proofs_only=True)
