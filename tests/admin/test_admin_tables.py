"""An operator lists, shows, unlists and closes tables, and sees no secret."""

import asyncio
import json
import re
import sqlite3

import pytest

from cutcard_client import TableGone
from cutcard_server.journal import retention
from cutcard_server.store import NotStored
from tests.support.admin import ADMIN_KEY, admin, asked
from tests.support.games import AT_ONCE
from tests.support.http import fetch
from tests.support.loads import until


def stored_rows(venue, code):
    names = "tables", "keys", "entries", "snapshots"
    query = " UNION ALL ".join(f"SELECT 1 FROM {name} WHERE code = :code" for name in names)
    return len(venue.store._db.execute(query, {"code": code}).fetchall())


@pytest.mark.parametrize("key", [None, "", "not-the-operators-key", ADMIN_KEY[:-1], ADMIN_KEY + "x"])
async def test_nothing_is_done_without_the_key(venue, key, caplog):
    (host,) = await venue.seated(1)
    status, _, body = await fetch(venue.port, f"/admin/close?target={host.table}", "POST", key)
    assert status == 401 and host.table not in body
    await host.ok("look")
    assert caplog.messages == ([] if key is None else ["admin: a wrong key, from 127.0.0.1"])


async def test_a_dealer_without_a_key_lets_nobody_in(open_venue):
    venue = await open_venue(admin_key=None)
    assert [(await fetch(venue.port, "/admin/tables", key=key))[0] for key in (None, "", "None")] == [401] * 3


async def test_a_get_changes_nothing_and_nonsense_is_named(venue):
    (host,) = await venue.seated(1)
    assert (await fetch(venue.port, f"/admin/close?target={host.table}", key=ADMIN_KEY))[0] == 405
    assert (await asked(venue, "explode"))[0] == (await asked(venue, "tables", limit=0))[0] == 400
    assert "no table's code" in (await asked(venue, "show", "ab\n"))[1]["error"]
    for action in ("show", "close", "unlist"):
        assert await asked(venue, action, "22222222") == (404, {"error": "there is no table 22222222"})
    await host.ok("look")


async def test_tables_come_with_game_people_age_size_and_cost_the_costliest_first(venue):
    (quiet,) = await venue.seated(1, listed=True)
    busy, _ = await venue.seated(2, game="hearts", seats=4, options={"manual_start": True})
    await busy.ok("bot")
    await (await venue.wire()).ok("join", table=busy.table, watch=True)
    for _ in range(150):
        await busy.ok("say", text="x" * 900)
    clock = venue.server._dealer.clock
    clock.wall = lambda wall=clock.wall: wall() + 3_600
    answer = await admin(venue, "tables")
    first, second = answer["tables"]
    assert (first["table"], second["table"], answer["total"]) == (busy.table, quiet.table, 2)
    assert [first[name] for name in ("game", "people", "bots", "watchers", "connected")] == ["hearts", 2, 1, 1, 3]
    assert (second["game"], second["listed"], second["host"]) == (None, True, "ada")
    assert first["cost_ms"] > second["cost_ms"] > 0 and 3_600 <= first["age_s"] < 3_660
    query = "SELECT sum(length(data)) FROM (SELECT code, data FROM entries UNION ALL SELECT code, data FROM snapshots)"
    assert first["stored_bytes"] == venue.store._db.execute(f"{query} WHERE code = ?", [busy.table]).fetchone()[0]
    assert [each["table"] for each in (await admin(venue, "tables", limit=1))["tables"]] == [busy.table]


async def test_the_size_leaves_out_history_that_was_trimmed(open_venue):
    venue = await open_venue({"history_events": 600, "commands_per_s": 10**6, "command_burst": 10**6})
    (host,) = await venue.seated(1)
    for _ in range(60):
        for _ in range(50):
            await host.send("say", text="x" * 100)
        for _ in range(50):
            await host.reply()
    (kept,) = venue.store._db.execute("SELECT sum(length(data)) FROM entries").fetchone()
    assert 0.7 * kept < (await admin(venue, "show", host.table))["table"]["stored_bytes"] < 1.5 * kept


async def test_tables_that_are_not_in_memory_are_listed_and_shown_without_being_loaded(venue):
    (host,) = await venue.seated(1, game="holdem")
    (damaged,) = await venue.seated(1)
    await venue.stop()
    with sqlite3.connect(venue.store.path) as db:
        db.execute("UPDATE snapshots SET data = x'0102030405' WHERE code = ?", [damaged.table])
    db.close()
    await venue.start()
    found = {each["table"]: each for each in (await admin(venue, "tables"))["tables"]}
    assert (found[host.table]["game"], found[host.table]["in_memory"]) == ("holdem", False)
    assert found[damaged.table]["damaged"] and found[host.table]["idle_s"] < 60
    assert (await admin(venue, "show", host.table.lower()))["table"]["members"][0]["name"] == "ada"
    assert not venue.server._dealer.tables.by_code
    await admin(venue, "close", damaged.table)
    assert not stored_rows(venue, damaged.table)


async def test_show_names_each_address_even_after_its_person_has_gone(venue):
    (host,) = await venue.seated(1)
    guest = await venue.wire(local_addr=("127.0.0.9", 0))
    await guest.ok("join", table=host.table, name="bo")
    guest.drop()
    await host.wait_for("went_away")
    members = (await admin(venue, "show", host.table))["table"]["members"]
    assert [(each["name"], each["connected"], each["address"]) for each in members] == [
        ("ada", True, "127.0.0.1"),
        ("bo", False, "127.0.0.9"),
    ]


async def test_no_answer_holds_a_card_a_token_or_chat_and_each_action_is_logged_without_code_or_name(venue, caplog):
    host, guest = await venue.seated(2, name="zebedee", listed=True, practice=True, seed="the-seed")
    await host.ok("deal", count=20)
    await host.ok("say", text="a private word")
    await host.ok("note", key="memo", value="a private note")
    hidden = [*await host.hand(), *await guest.hand()]
    actions = [("tables", ""), ("show", host.table), ("unlist", host.table), ("block", "192.0.2.1"), ("blocks", "")]
    actions += [("unblock", "192.0.2.1"), ("drain", ""), ("undrain", ""), ("close", host.table)]
    said = json.dumps([await admin(venue, *action) for action in actions])
    assert not set(hidden) & set(re.findall(r"\w+", said))
    assert not [secret for secret in (host.token, guest.token, "private", "the-seed") if secret in said + caplog.text]
    assert [line.split()[1].rstrip(",") for line in caplog.messages] == [action for action, _ in actions]
    assert caplog.messages[-1] == f"admin: close {host.table[:3]}..., from 127.0.0.1: done"
    assert host.table not in caplog.text and "zebedee" not in caplog.text


async def test_an_unlisted_table_plays_on_and_stays_off_the_list(venue):
    host, guest = await venue.tables(2, listed=True, seats=4)
    stranger = await venue.wire()
    assert (await admin(venue, "unlist", host.code))["changed"] is True
    await guest.until(lambda: not guest.view.listed)
    assert (await stranger.ok("tables"))["tables"] == []
    await stranger.refused("no_such_table", "join", name="cy")
    await host.shuffle()
    await host.deal(1)
    await host.gather()
    assert (await guest.verify())[0].status == "verified"
    await venue.restart()
    stranger = await venue.wire()
    assert (await stranger.ok("join", table=host.code, name="cy"))["view"]["listed"] is False
    assert (await stranger.ok("tables"))["tables"] == []
    assert (await admin(venue, "unlist", host.code))["changed"] is False


async def test_strangers_at_a_table_that_was_listed_still_get_no_id_that_holds_elsewhere(venue):
    ids = []
    for listed in (False, False, True):
        (host,) = await venue.seated(1, game="holdem", listed=listed)
        await admin(venue, "unlist", host.table)
        await (guest := await venue.wire()).ok("join", table=host.table, name="bo", player="a secret of some length")
        ids += [row["id"] for row in (await guest.ok("ledger"))["players"] if row["name"] == "bo"]
    assert ids[0] == ids[1] != ids[2]


async def test_a_closed_table_is_gone_for_its_players_and_from_the_store_and_others_play_on(venue):
    host, _ = await venue.tables(2, game="holdem", listed=True, options=AT_ONCE)
    (other,) = await venue.seated(1)
    watcher = await venue.wire()
    await watcher.ok("join", table=host.code, watch=True)
    assert await admin(venue, "close", host.code) == {"target": host.code, "changed": True, "disconnected": 3}
    assert await watcher.closed() == (1012, "the dealer's operator has closed this table")
    with pytest.raises(TableGone, match="operator"):
        await host.until(lambda: False)
    assert not stored_rows(venue, host.code) and (await other.ok("tables"))["tables"] == []
    await other.ok("deal", count=1)


async def test_nobody_gets_back_in_while_a_long_history_is_being_deleted(open_venue, monkeypatch):
    monkeypatch.setattr(retention, "MARK_BYTES", 1)
    venue = await open_venue({"commands_per_s": 10**6, "command_burst": 10**6})
    (host,) = await venue.seated(1, listed=True)
    for _ in range(600):
        await host.ok("say", text="x")
    commit, trims, returning = venue.store.commit, [], await venue.wire()

    async def slowly(writes):
        trims.extend(writes.trims)
        await asyncio.sleep(0.05)
        await commit(writes)

    monkeypatch.setattr(venue.store, "commit", slowly)
    closing = asyncio.create_task(admin(venue, "close", host.table))
    await until(lambda: trims)
    await returning.refused("no_such_table", "join", table=host.table, token=host.token)
    assert not closing.done()
    await closing
    assert len(trims) > 1 and not stored_rows(venue, host.table)


@pytest.mark.parametrize(("action", "target"), [("close", None), ("unlist", None), ("block", "127.0.0.1")])
async def test_what_the_store_refuses_is_reported_and_has_not_happened(venue, monkeypatch, action, target):
    (host,) = await venue.seated(1, listed=True)

    async def refuse(writes):
        raise NotStored("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(venue.store, "commit", refuse)
        status, answer = await asked(venue, action, target or host.table)
    assert status == 503 and "could not store" in answer["error"]
    assert (await (await venue.wire()).ok("join", table=host.table, token=host.token))["view"]["listed"]
