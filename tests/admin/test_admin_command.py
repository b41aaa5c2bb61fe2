"""`cutcard admin`, against a dealer that `cutcard serve` runs."""

import asyncio
import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from cutcard.errors import CutcardError
from cutcard_tools.admin import asking, key
from tests.support.admin import ADMIN_KEY
from tests.support.games import AT_ONCE


@pytest.fixture
def run(cutcard, venue):
    def admin(*words):
        env = {"CUTCARD_ADMIN_KEY": ADMIN_KEY}
        return asyncio.to_thread(cutcard, "admin", *words, "--server", venue.url, env=env)

    return admin


@pytest.mark.slow
def test_the_same_user_needs_no_key_and_every_action_is_logged_even_when_quiet(cutcard, tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("CUTCARD_", "XDG_"))}
    serve = [sys.executable, "-m", "cutcard_tools", "serve", "--port", "0", "--quiet", "--until-eof"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(serve, env=env | {"HOME": str(tmp_path)}, text=True, **pipes) as dealer:
        server = "--server", dealer.stdout.readline().split()[-1]
        assert cutcard("admin", *server, "tables").stdout == "There are no tables.\n"
        wrong = cutcard("admin", "tables", *server, env={"CUTCARD_ADMIN_KEY": "x" * 16})
        assert wrong.returncode == 1 and "does not take the key in CUTCARD_ADMIN_KEY" in wrong.stderr
        assert "cannot read the admin key" in cutcard("admin", "tables", *server, "--data", tmp_path).stderr
        log = dealer.communicate("", 20)[1]
    (made,) = tmp_path.rglob("admin.key")
    assert stat.S_IMODE(made.stat().st_mode) == 0o600 and made.read_text().strip() not in log
    assert "admin: tables, from 127.0.0.1: done" in log and "a wrong key" in log


def test_dealers_that_start_together_make_one_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(key.read_or_make, [tmp_path / "new" / key.FILE] * 8))) == 1


def test_the_key_in_the_data_folder_is_not_sent_to_another_machine(tmp_path):
    made = key.read_or_make(path := tmp_path / key.FILE)

    def connected(own, peer):
        return SimpleNamespace(sock=SimpleNamespace(getsockname=lambda: (own, 1), getpeername=lambda: (peer, 2)))

    assert asking._own_key(connected("192.0.2.1", "192.0.2.1"), path, "it") == made
    with pytest.raises(CutcardError, match="on another machine"):
        asking._own_key(connected("192.0.2.1", "192.0.2.2"), path, "it")


@pytest.mark.slow
async def test_a_table_is_listed_shown_by_its_link_and_closed_only_with_yes(run, venue):
    (host,) = await venue.tables(1, game="hearts", seats=4, listed=True, name="[red]ada")
    header, row = (await run("tables")).stdout.splitlines()
    assert header.split()[:3] == ["table", "game", "people"]
    assert row.split()[:3] == [host.code, "hearts", "1"] and row.endswith("[red]ada")
    assert json.loads((await run("show", host.link, "--json")).stdout)["table"]["members"][0]["address"] == "127.0.0.1"
    refused = await run("close", host.code)
    assert refused.returncode == 2 and "--yes" in refused.stderr
    await host.say("still here")
    assert (await run("close", host.code, "--yes")).stdout.startswith(f"Closed and deleted {host.code}")
    gone = await run("show", host.code)
    assert (gone.returncode, gone.stderr) == (1, f"cutcard: there is no table {host.code}\n")


@pytest.mark.slow
async def test_drain_waits_for_the_hand_in_play_and_says_so_if_it_does_not_finish(run, venue):
    tables = await venue.tables(2, game="holdem", options=AT_ONCE)
    await tables[0].until(lambda: tables[0].view.state.to_act is not None)
    late = await run("drain", "--timeout", "0.3")
    assert (late.returncode, late.stdout) == (3, "") and f"in play: 1 hand, as at {tables[0].code};" in late.stderr
    draining = asyncio.create_task(run("drain"))
    await tables[tables[0].view.state.to_act].act("fold")
    assert ((await draining).returncode, (await draining).stdout[:8]) == (0, "Drained.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("show", "needs a table's code"),
        ("tables K7QM2XWD", "takes nothing more"),
        ("status --limit 5", "is for `admin tables`"),
        ("tables --limit 0", "takes 1 to 10,000"),
    ],
)
def test_a_wrong_command_line_is_named_before_anything_is_asked(cutcard, words, cause):
    done = cutcard("admin", *words.split(), "--server", "127.0.0.1:0")
    assert done.returncode == 2 and cause in done.stderr
