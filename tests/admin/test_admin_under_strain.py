"""The operator's requests when the dealer is full or busy, or its store fails."""

from pathlib import Path

import pytest

from cutcard_server import SqliteStore
from cutcard_server.store import NotStored
from tests.support.admin import admin, asked
from tests.support.http import fetch


@pytest.mark.parametrize(("limit", "status"), [("connections", 503), ("connections_per_address", 429)])
async def test_a_full_dealer_answers_only_its_operator(open_venue, limit, status):
    venue = await open_venue({limit: 2})
    await venue.seated(2)
    assert (await admin(venue, "status"))["nodes"][0]["connections"] == 2
    assert [(await fetch(venue.port, path))[0] for path in ("/admin/status", "/")] == [401, status]


async def test_closing_a_table_under_its_readers_is_no_damage(open_venue, caplog):
    venue = await open_venue({"commands_per_s": 10**6, "command_burst": 10**6})
    (host,), crowd = await venue.seated(1), [await venue.wire() for _ in range(40)]
    for _ in range(400):
        await host.send("say", text="hello")
    for _ in range(400):
        await host.reply()
    for wire in crowd:
        await wire.send("record", table=host.table)
    await admin(venue, "close", host.table)
    assert {(await wire.reply()).get("code") for wire in crowd} <= {None, "no_such_table"}
    assert not [each for each in caplog.records if each.levelname == "ERROR"]


async def test_a_close_that_is_not_stored_throws_nobody_out(venue, monkeypatch):
    async def refuse(writes):
        raise NotStored("the disk is full")

    (host,) = await venue.seated(1)
    with monkeypatch.context() as patch:
        patch.setattr(venue.store, "commit", refuse)
        assert (await asked(venue, "close", host.table))[0] == 503
    await host.ok("deal", count=1)


async def test_unblocking_names_a_wider_block_that_remains_and_not_a_narrower_one(venue):
    for network in ("192.0.2.0/32", "192.0.2.0/28", "192.0.2.0/24"):
        await admin(venue, "block", network)
    assert (await admin(venue, "unblock", "192.0.2.0/28"))["still_blocked_by"] == "192.0.2.0/24"
    assert "still_blocked_by" not in await admin(venue, "unblock", "192.0.2.0/24")


async def test_a_damaged_page_does_not_hide_the_other_tables(open_venue, tmp_path, caplog):
    pages = bytearray((Path(__file__).parents[1] / "stored/sqlite-3/cutcard.db").read_bytes())
    pages[64 * 1024 : 65 * 1024] = bytes(1024)
    (tmp_path / "cutcard.db").write_bytes(pages)
    venue = await open_venue(store=(store := SqliteStore(tmp_path)))
    tables = (await admin(venue, "tables"))["tables"]
    await venue.stop()
    await store.close()
    assert len(tables) == 7 and 0 < sum(each["damaged"] for each in tables) < 7 and "--allow-damage" in caplog.text
