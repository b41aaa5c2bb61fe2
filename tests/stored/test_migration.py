"""A migration is one step, which a kill cannot leave half done, and older releases then keep out."""

import asyncio
import io
import os
import re
import shutil
import sqlite3
import stat
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from cutcard_server.store import StoreError, sqlite
from cutcard_server.store.postgres import schema
from cutcard_server.store.postgres.store import PostgresStore
from cutcard_server.store.sqlite import SqliteStore
from tests.support.disk_faults import files_limited_to, states_left_by_kills
from tests.support.postgres import query

HERE = Path(__file__).parent
RELEASES = {1: "d4b9a56", 2: "03a21eb", 3: "94dc9d1"}
TABLES = ("entries", "snapshots", "keys", "tables")


def format_and_rows(folder, file=sqlite.FILE):
    with closing(sqlite3.connect(folder / file)) as db:
        rows = [db.execute(f"SELECT * FROM {name}").fetchall() for name in TABLES]
        return db.execute("PRAGMA user_version").fetchone()[0], rows


@pytest.fixture(params=RELEASES)
def old(request):
    return request.param


@pytest.fixture
def folder(tmp_path, old):
    return Path(shutil.copytree(HERE / f"sqlite-{old}", tmp_path / "data"))


@pytest.fixture
async def url(postgres, old):
    db = await psycopg.AsyncConnection.connect(url := postgres.database(), autocommit=True)
    await db.execute((HERE / f"postgres-{old}" / "dump.sql").read_text())
    await db.close()
    return url


async def test_sqlite_killed_at_any_point_of_its_migration_migrates_at_the_next_start(folder, tmp_path, old):
    found, rows = format_and_rows(folder)
    store = SqliteStore(folder)
    file, log = [(folder / name).read_bytes() for name in (sqlite.FILE, f"{sqlite.FILE}-wal")]
    await store.close()
    assert (found, format_and_rows(folder)) == (old, (sqlite.FORMAT, rows))
    assert log
    for written in (0, 20, 40, len(log) // 2, len(log) - 1, len(log)):
        (killed := tmp_path / f"killed-{written}").mkdir()
        (killed / sqlite.FILE).write_bytes(file)
        (killed / f"{sqlite.FILE}-wal").write_bytes(log[:written])
        await SqliteStore(killed).close()
        assert format_and_rows(killed) == (sqlite.FORMAT, rows)


async def test_a_migration_is_logged_once_and_leaves_a_private_copy_of_the_old_format(folder, old, caplog):
    before, kept = format_and_rows(folder), folder / f"cutcard-format-{old}.db"
    for _ in range(2):
        await SqliteStore(folder).close()
    (line,) = [each for each in caplog.records if "migrating" in each.message]
    assert line.levelname == "WARNING" and f"from format {old} to {sqlite.FORMAT}" in line.message
    assert str(kept) in line.message and stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert format_and_rows(folder, kept.name) == before


async def test_a_new_store_is_no_migration(tmp_path, postgres, caplog):
    url = await postgres.emptied()
    for store in (SqliteStore(tmp_path), *await asyncio.gather(*(PostgresStore.open(url) for _ in range(3)))):
        await store.close()
    assert not caplog.records and not list(tmp_path.glob("*format*"))


@pytest.mark.parametrize("old", [3])
async def test_killed_while_it_makes_the_copy_it_makes_another(folder, tmp_path):
    before = format_and_rows(folder)
    with states_left_by_kills(folder, tmp_path) as states:
        await SqliteStore(folder).close()
    assert any((state / "cutcard.draft").exists() for state in states)
    for state in states:
        await SqliteStore(state).close()
        assert format_and_rows(state, "cutcard-format-3.db") == before and not list(state.glob("*draft*"))


@pytest.mark.parametrize("old", [3])
def test_without_room_for_the_copy_nothing_is_migrated(folder, cutcard):
    before = format_and_rows(folder)
    with files_limited_to(50_000):
        done = cutcard("serve", "--port", 0, "--until-eof", "--data", folder)
    assert re.fullmatch("cutcard: will not migrate .* without keeping a copy: cannot write .*-3.db: .+\n", done.stderr)
    assert format_and_rows(folder) == before and not [*folder.glob("*format*"), *folder.glob("*draft*")]


async def test_postgres_killed_in_the_middle_of_its_migration_migrates_at_the_next_start(url, old, caplog):
    async def format_and_rows():
        rows = [await query(url, f"SELECT * FROM cutcard.{name} ORDER BY 1, 2") for name in TABLES]
        return await query(url, "SELECT format FROM cutcard.meta"), rows

    _, rows = await format_and_rows()
    blocker = await psycopg.AsyncConnection.connect(url, autocommit=True)
    await blocker.execute("BEGIN; LOCK cutcard.nodes")  # The migration changes the number, and then waits here.
    opening = asyncio.create_task(PostgresStore.open(url))
    waiting = "FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
    async with asyncio.timeout(20):
        while not await query(url, f"SELECT pg_terminate_backend(pid) {waiting}"):
            await asyncio.sleep(0.005)
    with pytest.raises(StoreError, match="cannot set the database up"):
        await opening
    await blocker.close()
    assert await format_and_rows() == ([(old,)], rows)
    for store in await asyncio.gather(*(PostgresStore.open(url) for _ in range(3))):
        await store.close()
    assert await format_and_rows() == ([(schema.FORMAT,)], rows)
    assert f"migrating the database from format {old} to {schema.FORMAT}" in caplog.text


async def test_an_older_node_that_was_left_running_cannot_renew_its_lease(url, old):
    renew = f"""
        INSERT INTO cutcard.nodes VALUES ('old', 'here', now(){f", {old}" if old > 1 else ""})
        ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until
    """
    await query(url, renew)
    await (await PostgresStore.open(url)).close()
    with pytest.raises(psycopg.errors.CheckViolation, match="needs_a_newer_cutcard"):
        await query(url, renew)


def opens_a_folder(old):
    module = f"cutcard_server.store{'.sqlite' if old > 2 else ''}"
    return f"import sys, pathlib, {module} as s; s.SqliteStore(pathlib.Path(sys.argv[1]))"


@pytest.fixture
def run_released(tmp_path, old):
    """Runs a line of Python with that format's release, and returns what it wrote to stderr."""
    command = ["git", "archive", "--format=zip", RELEASES[old], "server", "core"]
    if (
        not shutil.which("git")
        or (archive := subprocess.run(command, cwd=HERE.parents[1], capture_output=True)).returncode
    ):
        pytest.skip(f"git cannot read commit {RELEASES[old]}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(tmp_path)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(str(tmp_path / part) for part in ("server", "core"))}
    return lambda *words: subprocess.run([sys.executable, "-c", *words], env=env, capture_output=True, text=True).stderr


@pytest.mark.slow
async def test_an_older_release_refuses_a_migrated_folder_and_opens_the_copy(folder, run_released, old):
    await SqliteStore(folder).close()
    line = opens_a_folder(old)
    assert f"has format {sqlite.FORMAT}, newer than this cutcard's {old}; upgrade" in run_released(line, folder)
    shutil.copy(folder / f"cutcard-format-{old}.db", folder / sqlite.FILE)
    assert "Error" not in run_released(line, folder)


@pytest.mark.slow
async def test_an_older_release_refuses_a_migrated_database(url, run_released, old):
    await (await PostgresStore.open(url)).close()
    module = f"cutcard_server.store.postgres{'.store' if old > 2 else ''}"
    line = f"import sys, asyncio, {module} as p; asyncio.run(p.PostgresStore.open(sys.argv[1]))"
    assert f"has format {schema.FORMAT}, newer than this cutcard's {old}; upgrade" in run_released(line, url)
