"""The data folder: who may read it, and what is refused with nothing written over."""

import os
import re
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from cutcard_server.store import Header, StoreError, Writes
from cutcard_server.store.sqlite import SqliteStore

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="file modes and limits are POSIX's")

NOBODY = 65534
SOME = Writes(entries=[("A", seq, 0, bytes(500)) for seq in range(200)], headers={"A": Header(1)})


@pytest.fixture
async def folder(tmp_path):
    store = SqliteStore(tmp_path / "data")
    await store.commit(SOME)
    await store.close()
    return tmp_path / "data"


def contents(folder):
    """SQLite makes an empty log and its index even to read."""
    files = [path for path in folder.iterdir() if path.is_file() and not path.name.endswith("-shm")]
    return {path.name: data for path in files if (data := path.read_bytes())}


def modes(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def foreign(path):
    path.unlink()
    run_sql(path, "CREATE TABLE recipes (name); INSERT INTO recipes VALUES ('soup')")


def scribble(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 64)


def emptied_beside_its_log(path):
    path.write_bytes(b"")
    path.with_name("cutcard.db-wal").write_bytes(b"the only copy of a table")


HARMS = {
    "newer": (lambda path: run_sql(path, "PRAGMA user_version = 99"), "has format 99, newer"),
    "foreign": (foreign, "is not a cutcard store"),
    "text": (lambda path: path.write_text("a shopping list\n" * 500), "is damaged"),
    "header": (lambda path: scribble(path, 0), "is damaged"),
    "schema": (lambda path: scribble(path, 100), "is damaged"),
    "table gone": (lambda path: run_sql(path, "DROP TABLE snapshots"), "is damaged"),
    "half": (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
    "one page": (lambda path: os.truncate(path, 4096), "is damaged"),
    "last bytes": (lambda path: os.truncate(path, path.stat().st_size - 100), "is damaged"),
    "part of the header": (lambda path: os.truncate(path, 50), "is damaged"),
    "one byte": (lambda path: os.truncate(path, 1), "is damaged"),
    "emptied": (emptied_beside_its_log, "is empty though its log is not"),
}


def assert_one_line(finished, cause):
    assert (finished.returncode, finished.stdout) == (1, "")
    assert len(finished.stderr.splitlines()) == 1, finished.stderr
    assert cause in finished.stderr


async def test_only_the_owner_can_read_the_files_whatever_the_umask(tmp_path):
    umask = os.umask(0)
    try:
        store = SqliteStore(tmp_path / "data")
        await store.commit(SOME)
    finally:
        os.umask(umask)
    assert modes(tmp_path) == {"data": 0o700}
    names = ["cutcard.db", "cutcard.db-wal", "cutcard.db-shm", "cutcard.lock", "cutcard.commits"]
    assert modes(tmp_path / "data") == dict.fromkeys(names, 0o600)
    await store.close()


async def test_a_file_restored_with_a_loose_mode_is_made_private(folder):
    (folder / "cutcard.db").chmod(0o644)
    store = SqliteStore(folder)
    assert set(modes(folder).values()) == {0o600}
    await store.close()


async def test_a_folder_may_have_a_name_that_means_something_in_a_uri(tmp_path):
    for expected in (0, 1):
        store = SqliteStore(tmp_path / "a b?mode=rw#%41♠")
        assert await store.count() == expected
        await store.commit(Writes(headers={"A": Header(1)}))
        await store.close()


@pytest.mark.parametrize("harm", HARMS)
def test_a_file_that_cannot_be_used_is_refused_and_left_as_it_was(folder, harm):
    spoil, cause = HARMS[harm]
    spoil(folder / "cutcard.db")
    before = contents(folder)
    for _ in range(2):  # The second would find the folder locked if the first had not let go.
        with pytest.raises(StoreError, match=re.escape(f"{folder / 'cutcard.db'} {cause}")):
            SqliteStore(folder)
    assert contents(folder) == before


@pytest.mark.parametrize("harm", ["newer", "half"])
def test_serve_refuses_such_a_file_in_one_line(folder, cutcard, harm):
    spoil, cause = HARMS[harm]
    spoil(folder / "cutcard.db")
    before = contents(folder)
    assert_one_line(cutcard("serve", "--port", 0, "--until-eof", "--data", folder), cause)
    assert contents(folder) == before


async def test_a_second_server_is_refused_and_the_first_plays_on(venue, cutcard):
    (ada,) = await venue.seated(1)
    before = contents(venue.folder)
    with pytest.raises(StoreError, match="another server is using"):
        SqliteStore(venue.folder)
    assert_one_line(cutcard("serve", "--port", 0, "--until-eof", "--data", venue.folder), "another server is using")
    assert contents(venue.folder) == before
    await ada.ok("deal", count=1)


@pytest.mark.parametrize(("below", "cause"), [("", "it is a file"), ("data", "Not a directory")])
def test_a_file_in_the_way_of_the_folder_is_refused(tmp_path, below, cause):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(StoreError, match=f"as the data folder: {cause}"):
        SqliteStore(tmp_path / "file" / below)
    assert contents(tmp_path) == {"file": b"mine"}


def test_a_folder_without_leave_to_write_is_refused(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir(mode=0o555)
    tmp_path.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # Modes do not hold for root.
    try:
        with pytest.raises(StoreError, match="cannot use data as the data folder: Permission denied"):
            SqliteStore((tmp_path / "data").relative_to(tmp_path))
    finally:
        os.seteuid(user)
    assert modes(tmp_path / "data") == {}


def test_serve_refuses_a_folder_that_takes_no_bytes(folder):
    import resource

    before = contents(folder)
    finished = subprocess.run(
        [sys.executable, "-B", "-m", "cutcard_tools", "serve", "--port", "0", "--until-eof", "--data", folder],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        input="",
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert_one_line(finished, f"cannot open {folder / 'cutcard.db'}")
    assert contents(folder) == before


async def test_the_log_stays_small_without_a_second_connection(tmp_path, monkeypatch):
    """A checkpoint on a second connection can corrupt the file on most versions of SQLite."""
    store, opened, connect = SqliteStore(tmp_path), [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **options: opened.append(args) or connect(*args, **options))
    for commit in range(250):
        await store.commit(Writes(entries=[("A", seq, commit, bytes(1000)) for seq in range(100)]))
    logged = (tmp_path / "cutcard.db-wal").stat().st_size
    await store.close()
    assert not opened
    assert logged < (tmp_path / "cutcard.db").stat().st_size / 4
