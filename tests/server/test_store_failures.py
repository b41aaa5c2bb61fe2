"""A disk that fills and a table whose bytes are damaged, as players meet them."""

import asyncio
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from itertools import count

import pytest

from cutcard.fairness.checker import check_record
from cutcard_server.store import Uncertain
from cutcard_server.store.sqlite import SqliteStore
from tests.support.data_folder import damage
from tests.support.wire import Wire

LINE = "x" * 1000


async def play_through_a_full_disk(ada, bo, make_room):
    ids, kept, refused = count(1), [], 0
    while refused < 3:  # After one refusal the store may find room, by emptying its log.
        reply = await ada.ask("say", id=next(ids), text=LINE)
        if reply["type"] == "ok":
            kept, refused = [*kept, reply["seq"]], 0
        else:
            assert reply["code"] == "unavailable"
            refused += 1
        assert len(kept) < 300, "the disk never filled"

    # A smaller entry may still fit, but each deal is either told to both and kept, or refused and not.
    hand = len(await ada.hand())
    for _ in range(10):
        await ada.send("say", id=next(ids), text=LINE)
        await ada.send("deal", id=next(ids), count=1)
    replies = [await ada.reply() for _ in range(20)]
    assert {reply.get("code") for reply in replies} - {None} == {"unavailable"}
    hand += sum(reply["type"] == "ok" for reply in replies[1::2])
    kept += [reply["seq"] for reply in replies if reply["type"] == "ok"]
    assert len(await ada.hand()) == len(await bo.hand()) == hand

    make_room()
    kept.append((await ada.ok("deal", id=next(ids), count=1))["seq"])
    assert len(await bo.hand()) == hand + 1
    for wire in (ada, bo):
        assert [event["seq"] for event in wire.events if event["type"] in ("said", "dealt")] == kept
    assert kept == list(range(2, 2 + len(kept)))
    assert (await bo.ok("record"))["entries"][1:-1] == bo.events


async def test_a_database_at_its_size_limit_refuses_commands_until_there_is_room(venue):
    ada, bo = await venue.seated(2, practice=True)
    db = venue.store._db
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 5}")
    await play_through_a_full_disk(ada, bo, lambda: db.execute("PRAGMA max_page_count = 1000000"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_server_whose_files_cannot_grow_refuses_commands_until_they_can(serve_process, tmp_path):
    import resource

    server = serve_process("--data", tmp_path, "--limits", "load", stderr=subprocess.PIPE)
    ada, bo = await Wire.open(server.url), await Wire.open(server.url)
    await ada.ok("create", name="ada", practice=True)
    await bo.ok("join", table=ada.table)
    pid, size = server.process.pid, resource.RLIMIT_FSIZE
    _, hard = before = resource.prlimit(pid, size)
    resource.prlimit(pid, size, ((tmp_path / "cutcard.db-wal").stat().st_size + 10_000, hard))
    await play_through_a_full_disk(ada, bo, lambda: resource.prlimit(pid, size, before))
    server.process.kill()
    with server.process.stderr as log:
        said = log.read()
    assert "commands are refused until the store works again" in said
    assert "Traceback" not in said

    store = SqliteStore(tmp_path)
    assert [row[0] for row in await store.entries(ada.table, (0, 0), 1000)] == [event["seq"] for event in ada.events]
    await store.close()
    ada.drop()
    bo.drop()


async def test_a_table_that_could_not_be_stored_was_not_made(venue):
    ada, token = await venue.wire(), "t" * 22
    venue.store._db.execute("PRAGMA query_only = 1")
    await ada.refused("unavailable", "create", name="ada", new_token=token)
    await ada.refused("not_seated", "look")
    await ada.refused("bad_token", "join", token=token)
    venue.store._db.execute("PRAGMA query_only = 0")
    await ada.ok("create", name="ada", new_token=token)
    assert await venue.store.count() == 1


@pytest.mark.parametrize("kept", [True, False])
async def test_a_commit_of_unknown_outcome_closes_the_table_and_a_resend_happens_once(venue, monkeypatch, kept):
    ada, bo = await venue.seated(2, practice=True)
    (elsewhere,) = await venue.seated(1)
    commit = venue.store.commit

    async def unsure(writes):
        monkeypatch.undo()
        if kept:
            await commit(writes)
        raise Uncertain("the disk did not answer")

    monkeypatch.setattr(venue.store, "commit", unsure)
    await ada.send("deal", id=1, count=1)
    assert [(await wire.closed())[0] for wire in (ada, bo)] == [1012, 1012]
    await elsewhere.ok("deal", count=1)
    again = await venue.wire()
    assert (await again.ok("join", token=ada.token))["last_id"] == kept
    await again.ok("deal", id=1, count=1)
    assert await again.hand() == ["3c"]


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE snapshots SET data = zeroblob(length(data)) WHERE code = ?",
        "UPDATE entries SET data = CAST(substr(data, 1, length(data) - 1) AS BLOB) WHERE code = ? AND seq = 2",
        "UPDATE entries SET data = 'text' WHERE code = ?",
        "DELETE FROM entries WHERE code = ? AND seq = 1",
        "DELETE FROM snapshots WHERE code = ?",
    ],
)
async def test_a_damaged_table_is_unavailable_while_others_play(venue, harm):
    (ada,), (bo,) = [await venue.seated(1, practice=True, listed=True) for _ in range(2)]
    for wire in (bo, ada, ada, ada):
        await wire.ok("deal", count=1)
    await venue.stop()
    with closing(sqlite3.connect(venue.folder / "cutcard.db")) as db, db:
        assert db.execute(harm, [ada.table]).rowcount
    await venue.start()

    wire = await venue.wire()
    for _ in range(2):
        assert "damaged" in await wire.refused("unavailable", "join", token=ada.token)
    await wire.ok("join", token=bo.token)
    await wire.ok("deal", count=1)
    assert await wire.hand() == ["2c", "3c"]
    assert (await (await venue.wire()).ok("join"))["table"] == bo.table


@pytest.mark.parametrize("outage_s", [0, 0.3])
async def test_a_player_who_came_back_while_the_store_failed_is_present_once_it_works(open_venue, outage_s):
    venue = await open_venue({"grace_s": 0.2})
    ada, bo = await venue.seated(2)
    (elsewhere,) = await venue.seated(1)
    bo.drop()
    await ada.wait_for("went_away")
    await asyncio.sleep(0.5)  # Maintenance stops watching a table at which nothing more can change.
    venue.store._db.execute("PRAGMA query_only = 1")
    await elsewhere.refused("unavailable", "say", text="hi")
    await (await venue.wire()).ok("join", token=bo.token)
    await asyncio.sleep(outage_s)
    venue.store._db.execute("PRAGMA query_only = 0")
    await elsewhere.ok("say", text="hi")
    assert (await ada.wait_for("returned"))["place"] == 1


async def test_damage_in_old_history_costs_only_the_events_up_to_the_next_snapshot(venue, monkeypatch, caplog):
    monkeypatch.setattr("cutcard_server.journal.entries.SNAPSHOT_ENTRIES", 10)
    (ada,) = await venue.seated(1)
    await ada.ok("deal", count=1)
    for value in range(40):
        await ada.ok("note", key="count", value=value)
    await ada.ok("gather")
    await venue.stop()
    damage(venue.folder, "entries", 15)
    await venue.start()
    reply = await (wire := await venue.wire()).ok("join", token=ada.token, after=5)
    assert "missed" not in reply and reply["view"]["notes"] == {"count": 39}
    assert (await wire.ok("join", token=ada.token, after=25))["missed"] == reply["seq"] - 25
    entries = [entry async for entry in (await venue.client()).record(ada.table, ada.token)]
    assert sorted({entry.seq for entry in entries}) == [*range(15), *range(21, reply["seq"] + 1)]
    assert {verdict.status for verdict in check_record(entries)} == {"unchecked"}
    assert caplog.text.count("history is damaged") == 1


async def test_a_damaged_snapshot_is_made_again_from_the_one_before(venue, monkeypatch):
    monkeypatch.setattr("cutcard_server.journal.entries.SNAPSHOT_ENTRIES", 10)
    (ada,) = await venue.seated(1)
    for value in range(25):
        await ada.ok("note", key=f"note {value}", value=value)
    view = await ada.view()
    await venue.stop()
    damage(venue.folder, "snapshots", 20)
    await venue.start()
    assert (await (await venue.wire()).ok("join", token=ada.token))["view"] == view


async def test_a_commit_is_synced_before_its_reply_and_off_the_loop(venue):
    """The sync is held up, as on a slow disk."""
    (ada,), db, release = await venue.seated(1), venue.store._db, threading.Event()
    assert [db.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")] == [(2,), (1,)]
    committing = threading.Event()
    db.set_trace_callback(lambda statement: statement == "COMMIT" and (committing.set(), release.wait(20)))
    saying = asyncio.create_task(ada.ok("say", text="hello"))
    await asyncio.to_thread(committing.wait, 20)
    assert (await venue.wire()).hello and not saying.done()
    release.set()
    await saying


async def test_a_crowd_that_sits_down_at_once_shares_its_syncs(venue, monkeypatch):
    monkeypatch.setattr("cutcard_server.quota.scheduler.BATCH_S", 60)
    wires, commits = [await venue.wire() for _ in range(40)], []
    venue.store._db.set_trace_callback(lambda statement: statement == "COMMIT" and commits.append(statement))
    await asyncio.gather(*(wire.ok("create", name="ada") for wire in wires[:20]))
    await asyncio.gather(*(bo.ok("join", table=ada.table) for ada, bo in zip(wires[:20], wires[20:], strict=True)))
    assert len(commits) < 20
