"""`cutcard backup` and `cutcard restore`, on data folders and on PostgreSQL."""

import asyncio
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from cutcard.errors import CutcardError
from cutcard_server.store import Writes
from cutcard_server.store.backup_file import RELATIONS
from cutcard_server.store.postgres import backup as database_backup
from cutcard_server.store.postgres.store import PostgresStore
from cutcard_server.store.sqlite import FORMAT, SqliteStore
from cutcard_tools.cli.backup import backup, restore
from tests.support.data_folder import back_up
from tests.support.disk_faults import files_limited_to, states_left_by_kills
from tests.support.party import Party
from tests.support.postgres import PASSWORD, PGBOUNCER, Pooler, query

STORED = Path(__file__).parents[2] / "stored"
SAMPLE, OTHER = STORED / "sqlite-3" / "cutcard.db", STORED / "sqlite-3-poker-night" / "cutcard.db"
NOBODY = 65534


@pytest.fixture
def run(capsys):
    """A command in this process, which is quicker: its exit status, and what it said."""

    def run(command, file, **flags):
        status, error = 0, ""
        try:
            command(file, **flags)
        except SystemExit as exit:
            status = exit.code
        except CutcardError as failure:
            status, error = 1, str(failure)
        return status, capsys.readouterr().err + error

    return run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    return Path(shutil.copy(SAMPLE, tmp_path / "data")).parent


@pytest.fixture
def file(tmp_path):
    return tmp_path / "club.db"


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def rows(path):
    with closing(sqlite3.connect(f"file:{path}?immutable={int(STORED in path.parents)}", uri=True)) as db:
        return [sorted(db.execute(f"SELECT * FROM {name}")) for name in RELATIONS if name != "blocks"]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


async def test_a_backup_leaves_the_dealer_as_it_was_and_a_restore_calls_its_hand_off(venue, cutcard, run, file, caplog):
    party = await Party.of(venue, 2)
    await party.deal()
    view = await party.host.view()
    done = await asyncio.to_thread(cutcard, "backup", file, env={"CUTCARD_DATA": str(venue.folder)})
    assert (done.returncode, done.stderr) == (0, f"backed up 1 table from {venue.folder} to {file}, verified\n")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and names(file.parent) == [file.name, venue.folder.name]
    done = await asyncio.to_thread(cutcard, "restore", file, "--data", venue.folder, "--replace")
    assert done.returncode == 1 and "another server is using" in done.stderr
    await venue.stop()
    assert (await asyncio.to_thread(run, backup, file.with_name("stopped.db"), data=venue.folder))[0] == 0
    await venue.start()
    await party.resume()
    assert await party.host.view() == view and not caplog.records

    generations = {venue.store.generation}
    for _ in range(2):
        await venue.stop()
        assert (await asyncio.to_thread(run, restore, file, data=venue.folder, replace=True))[0] == 0
        await venue.start()
        await party.resume()
        assert ((state := await party.state())["to_act"], state["chips"][:2]) == (None, [1000, 1000])
        generations.add(venue.store.generation)
    assert len(generations) == 3 and len(list(venue.folder.glob("cutcard-replaced-*.db"))) == 2


async def test_a_copy_by_sqlite_itself_restores(venue, run, tmp_path):
    await venue.seated(1)
    back_up(venue.folder, tmp_path / "by hand")
    for number, copy in enumerate(("by hand.db", "by hand/cutcard.db")):  # The second has its table in its log.
        status, said = await asyncio.to_thread(run, restore, tmp_path / copy, data=tmp_path / str(number))
        assert status == 0 and "restored 1 table" in said


@pytest.mark.parametrize("sample", ["sqlite-1-poker-night", "sqlite-2-poker-night"])
def test_a_backup_keeps_an_older_format_and_restores_as_todays(run, file, tmp_path, sample):
    old = Path(shutil.copytree(STORED / sample, tmp_path / "old"))
    assert run(backup, file, data=old)[0] == run(restore, file, data=tmp_path / "new")[0] == 0
    formats = [
        sql(path, "PRAGMA user_version")[0][0] for path in (old / "cutcard.db", file, tmp_path / "new/cutcard.db")
    ]
    assert formats == [int(sample[7]), int(sample[7]), FORMAT]
    assert rows(tmp_path / "new/cutcard.db") == rows(old / "cutcard.db")


def test_a_backup_goes_through_a_pipe(folder, tmp_path):
    command, env = [sys.executable, "-m", "cutcard_tools"], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*command, "backup", "-", "--data", folder], stdout=subprocess.PIPE, env=env) as sender:
        subprocess.run([*command, "restore", "-", "--data", tmp_path / "new"], stdin=sender.stdout, env=env, check=True)
    assert rows(tmp_path / "new/cutcard.db") == rows(SAMPLE) and names(tmp_path) == ["data", "new"]


def test_a_backup_that_cannot_be_made_says_why_and_leaves_nothing(run, folder, file, tmp_path):
    (mine := tmp_path / "mine").write_text("mine")
    assert run(backup, mine, data=folder) == (
        1,
        f"cannot write {mine}: it exists already; give another name, or delete it",
    )
    assert "it is a folder" in run(backup, tmp_path, data=folder)[1]
    assert "there is no folder" in run(backup, tmp_path / "unmounted" / "club.db", data=folder)[1]
    assert "there is no store in" in run(backup, file, data=tmp_path / "typo")[1]
    with files_limited_to(50_000):
        status, said = run(backup, file, data=folder)
    assert status == 1 and said.startswith(f"cannot write {file}: ")
    assert names(tmp_path) == ["data", "mine"] and mine.read_text() == "mine"


def replaced(path, make):
    path.unlink()
    make(path)


NO_BACKUPS = {
    "No such file": Path.unlink,
    "is a folder": lambda path: replaced(path, Path.mkdir),
    "is not a file": lambda path: replaced(path, os.mkfifo),
    "is empty": lambda path: os.truncate(path, 0),
    "is damaged (database disk image is malformed)": lambda path: os.truncate(path, 8192),
    "is damaged (it is cut short)": lambda path: os.truncate(path, path.stat().st_size - 1),
    "is not a database": lambda path: path.write_text("-- PostgreSQL database dump\n" * 99),
    "is not a cutcard store": lambda path: replaced(path, lambda path: sql(path, "CREATE TABLE recipes (name)")),
    "has format 99, newer": lambda path: sql(path, "PRAGMA user_version = 99"),
}


@pytest.mark.parametrize("cause", NO_BACKUPS)
def test_what_is_no_backup_is_refused_before_anything_is_touched(run, file, tmp_path, cause):
    NO_BACKUPS[cause](Path(shutil.copy(SAMPLE, file)))
    status, said = run(restore, file, data=tmp_path / "new")
    assert status == 1 and cause in said and str(file) in said and not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("journal", "end", "verdict"),
    [("entries", "max", "cannot be loaded"), ("entries", "min", "plays on"), ("snapshots", "min", "plays on")],
)
def test_a_damaged_table_is_named_and_does_not_hold_up_the_others(run, folder, file, tmp_path, journal, end, verdict):
    store, new = folder / "cutcard.db", tmp_path / "new"
    ((code,),) = sql(
        store, "SELECT code FROM snapshots s WHERE 0 < seq AND seq < (SELECT max(seq) FROM entries WHERE code = s.code)"
    )
    sql(
        store,
        f"UPDATE {journal} SET data = 'ruin' WHERE rowid = (SELECT {end}(rowid) FROM {journal} WHERE code = ?)",
        code,
    )
    status, said = run(backup, file, data=folder)
    assert status == 3 and said.startswith(f"damaged: table {code} {verdict}") and said.count("damaged:") == 1
    status, said = run(restore, file, data=new)
    assert status == 1 and code in said and "--allow-damage" in said and not (new / "cutcard.db").exists()
    status, said = run(restore, file, data=new, allow_damage=True)
    assert status == 0 and "restored 7 tables" in said


@pytest.mark.parametrize("ruined", ["entries", "sqlite_autoindex_entries_1"])
def test_a_damaged_page_costs_only_its_own_rows(run, folder, file, ruined):
    ((root,),) = sql(store := folder / "cutcard.db", "SELECT rootpage FROM sqlite_master WHERE name = ?", ruined)
    pages = bytearray(store.read_bytes())
    last_child = int.from_bytes(pages[(root - 1) * 1024 + 8 :][:4])
    pages[(last_child - 1) * 1024 : last_child * 1024] = bytes(1024)
    store.write_bytes(pages)
    status, said = run(backup, file, data=folder)
    assert status == 3 and "integrity check" in said and "damaged: table" in said
    assert run(restore, store, data=folder, replace=True, allow_damage=True)[0] == 0
    assert sql(store, "PRAGMA integrity_check") == [("ok",)]
    lost = [now for now, then in zip(rows(store)[2], rows(SAMPLE)[2], strict=True) if now != then]
    assert {data for *_, data in lost} == ({b""} if ruined == "entries" else set()) and len(lost) < 20


@pytest.mark.parametrize(
    "ruin",
    [
        "DELETE FROM keys",
        "DELETE FROM tables WHERE code = (SELECT min(code) FROM tables)",
        "UPDATE tables SET listing = x'c1c1'",
        "UPDATE tables SET touched = 'x'",
        "tables",
        "keys",
    ],
)
def test_lost_rows_that_lead_to_the_tables_are_noticed_and_made_again(run, folder, file, tmp_path, ruin):
    if " " in ruin:
        sql(folder / "cutcard.db", ruin)
    else:
        ((root,),) = sql(folder / "cutcard.db", "SELECT rootpage FROM sqlite_master WHERE name = ?", ruin)
        with (folder / "cutcard.db").open("r+b") as store:
            store.seek((root - 1) * 1024)
            store.write(bytes(1024))
    assert run(backup, file, data=folder)[0] == 3
    assert run(restore, file, data=tmp_path / "new", allow_damage=True)[0] == 0
    (tables, *rest), (tables_before, *rest_before) = rows(tmp_path / "new/cutcard.db"), rows(SAMPLE)
    assert [code for code, *_ in tables] == [code for code, *_ in tables_before] and rest == rest_before


@pytest.mark.skipif(sys.platform == "win32", reason="signals are POSIX's")
def test_sigterm_leaves_no_draft(run, folder, file, monkeypatch):
    monkeypatch.setattr("cutcard_server.store.backup_file.fault_in", lambda db: signal.raise_signal(signal.SIGTERM))
    assert run(backup, file, data=folder) == (143, "") and names(file.parent) == ["data"]


def test_a_store_with_only_blocks_is_kept_aside_too_even_without_links(run, tmp_path, monkeypatch):
    asyncio.run(SqliteStore(tmp_path).close())
    sql(tmp_path / "cutcard.db", "INSERT INTO blocks VALUES ('192.0.2.0/24', 1)")
    monkeypatch.setattr(os, "link", lambda *paths: os.close(-1))
    assert "--replace" in run(restore, OTHER, data=tmp_path)[1]
    assert run(restore, OTHER, data=tmp_path, replace=True)[0] == 0
    assert sql(next(tmp_path.glob("cutcard-replaced-*.db")), "SELECT network FROM blocks") == [("192.0.2.0/24",)]


def test_a_link_is_not_replaced_by_a_file(run, folder, tmp_path):
    (tmp_path / "cutcard.db").symlink_to(folder / "cutcard.db")
    assert "is a link" in run(restore, OTHER, data=tmp_path, replace=True)[1] and (tmp_path / "cutcard.db").is_symlink()


@pytest.mark.parametrize("old", [SAMPLE.read_bytes(), b"ruin" * 999], ids=["sound", "unreadable"])
def test_what_a_restore_replaces_is_kept_aside(run, folder, old):
    (folder / "cutcard.db").write_bytes(old)
    status, said = run(restore, OTHER, data=folder)
    assert status == 1 and "--replace" in said
    with files_limited_to(10_000):
        assert "cannot write" in run(restore, OTHER, data=folder, replace=True)[1]
    assert (folder / "cutcard.db").read_bytes() == old
    status, said = run(restore, OTHER, data=folder, replace=True)
    (kept,) = folder.glob("cutcard-replaced-*.db")
    assert status == 0 and str(kept) in said and kept.read_bytes() == old
    assert names(folder) == [kept.name, "cutcard.db", "cutcard.lock"] and rows(folder / "cutcard.db") == rows(OTHER)
    assert stat.S_IMODE((folder / "cutcard.db").stat().st_mode) == 0o600


async def test_a_restore_that_is_killed_leaves_the_old_store_or_the_new(venue, run, tmp_path):
    await venue.seated(1)
    crashed = Path(shutil.copytree(venue.folder, tmp_path / "crashed"))  # Its table is only in its log.
    with states_left_by_kills(crashed, tmp_path) as states:
        assert (await asyncio.to_thread(run, restore, OTHER, data=crashed, replace=True))[0] == 0
    counts = []
    for state in (*states, crashed):
        counts.append(await (store := SqliteStore(state)).count())
        await store.close()
    assert counts == sorted(counts) and set(counts) == {1, 2}


@pytest.mark.skipif(sys.platform == "win32", reason="owners are POSIX's")
def test_what_root_restores_belongs_to_the_dealers_user(run, tmp_path):
    (folder := tmp_path / "data").mkdir()
    os.chown(folder, owner := os.geteuid() or NOBODY, -1)
    assert run(restore, OTHER, data=folder)[0] == 0
    assert {path.stat().st_uid for path in folder.iterdir()} == {owner}
    os.chown(folder, os.geteuid(), -1)  # The dealer's user need not own its folder.
    assert run(restore, OTHER, data=folder, replace=True)[0] == 0
    assert {path.stat().st_uid for path in folder.iterdir()} == {owner}


@pytest.fixture(params=["direct", "pooled"])
async def url(request, postgres):
    if request.param == "direct":
        yield await postgres.emptied()
    elif not PGBOUNCER:
        pytest.skip("PgBouncer is not installed")
    else:
        with closing(Pooler(postgres, 4)) as pooler:
            yield pooler.url(await postgres.emptied())


async def test_a_club_moves_to_postgresql_and_back(venue, open_venue, run, url, file, tmp_path):
    async def done(command, file, **flags):
        status, said = await asyncio.to_thread(run, command, file, **flags)
        assert PASSWORD not in said
        return said if status else True

    party = await Party.of(venue, 2)
    await party.deal()
    await venue.store.commit(Writes(blocks=(blocks := {"203.0.113.7/32": 1.5})))
    assert "there is no store" in await done(backup, file, database=url)
    assert await done(backup, file, data=venue.folder) is await done(restore, file, database=url) is True
    assert await done(backup, back := tmp_path / "back.db", database=url) is True
    assert rows(back) == rows(file) and sql(back, "SELECT * FROM blocks") == [*blocks.items()]

    generations = {""}
    for _ in range(2):
        node = await open_venue(store=await PostgresStore.open(url))
        state = (await (await node.wire()).ok("join", token=party.host.token))["view"]["state"]
        assert state["to_act"] is None and node.store.generation not in generations
        generations.add(node.store.generation)
        assert "stop every node" in await done(restore, file, database=url, replace=True)
        await node.stop()
        await node.store.close()
        assert "--replace" in await done(restore, file, database=url)
        assert await done(restore, file, database=url, replace=True) is True


@pytest.mark.parametrize("url", ["direct"], indirect=True)
def test_a_backup_of_postgresql_is_of_one_moment(run, url, file, monkeypatch):
    def while_others_write(rows, draft):
        def relation(name):
            yield from rows(name)
            with psycopg.connect(url) as db:
                db.execute("DELETE FROM cutcard.entries")

        write_rows(relation, draft)

    run(restore, OTHER, database=url)
    write_rows = database_backup.write_rows
    monkeypatch.setattr(database_backup, "write_rows", while_others_write)
    assert run(backup, file, database=url)[0] == 0 and rows(file) == rows(OTHER)


async def test_an_older_database_is_not_migrated_by_a_backup_or_by_a_restore_that_fails(run, postgres, file, tmp_path):
    with psycopg.connect(url := await postgres.emptied(), autocommit=True) as db:
        db.execute((STORED / "postgres-2" / "dump.sql").read_text())
    before = await query(url, holds := "SELECT format, (SELECT count(*) FROM cutcard.entries) FROM cutcard.meta")
    status, said = await asyncio.to_thread(run, backup, file, database=url)
    assert status == 0 and "7 tables" in said
    sql(file, "INSERT INTO entries VALUES ('too large', 1, 1 << 40, x'00')")
    status, said = await asyncio.to_thread(run, restore, file, database=url, replace=True)
    assert status == 1 and "cannot write the database" in said and await query(url, holds) == before
