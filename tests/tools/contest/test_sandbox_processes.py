"""A sandboxed bot's processes: how many and how large they may be, when they run, and that they end."""

import secrets
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from cutcard_tools.arena.processes.sandbox import MOST_PROCESSES
from tests.support.contests import CALLER, NEEDS_BUBBLEWRAP, by_name, contest, printed, probing, wait_for, write

pytestmark = [pytest.mark.slow, NEEDS_BUBBLEWRAP]


def living():
    """The name and the parent of each process, by its id."""
    found = {}
    for file in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            name, _, rest = (file / "stat").read_text(errors="replace").partition("(")[2].rpartition(")")
            state, parent = rest.split()[:2]
            if state != "Z":
                found[int(file.name)] = name, int(parent)
    return found


def descendants(pid):
    processes, family = living(), [pid]
    for member in family:
        family += [each for each, (_, parent) in processes.items() if parent == member]
    return {each: processes[each][0] for each in family[1:]}


def called(name):
    return [pid for pid, (each, _) in living().items() if each == name]


def gated(name):
    """A bot that takes a name, leaves a child, prints a word, and loads once its folder has the file `.WORD`."""
    return f"""
import ctypes, os, signal, time
ctypes.CDLL(None).prctl(15, b"{name}")
if not os.fork():
    os.setsid()
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(200)
    os._exit(0)
word = os.urandom(8).hex()
print(f'"{{word}}"')
while not os.path.exists(f".{{word}}"):
    time.sleep(0.02)
{CALLER}"""


def test_each_bot_has_its_own_allowance_of_processes_and_sees_no_others(cutcard, tmp_path):
    bot = probing(
        others="""
            pids = [int(each) for each in os.listdir("/proc") if each.isdigit()]
            return [Path(f"/proc/{pid}/comm").read_text().strip() for pid in pids if pid != os.getpid()]
        """,
        descriptors="""
            import stat
            pipes, others = set(), []
            for number in range(1024):
                try:
                    status = os.fstat(number)
                except OSError:
                    continue
                if stat.S_ISFIFO(status.st_mode):
                    pipes.add(status.st_ino)
                elif status.st_rdev != os.stat(os.devnull).st_rdev:
                    others.append(number)
            return [len(pipes), others]
        """,
        started=f"""
            for count in range({MOST_PROCESSES + 3}):
                try:
                    os.posix_spawnp("sleep", ["sleep", "200"], os.environ)
                except BlockingIOError:
                    return count
            return "all"
        """,
    )
    write(tmp_path, {"ada.py": bot, "bo.py": bot})
    contest(cutcard, "holdem", "ada.py", "bo.py", "--hands", 2, "--out", "out")
    each_copy = {"others": ["cat"], "descriptors": [3, []], "started": MOST_PROCESSES - 1}  # `cat` holds the sandbox.
    assert printed(tmp_path / "out", "ada") + printed(tmp_path / "out", "bo") == [each_copy] * 4

    contest(cutcard, "holdem", "ada.py", "house", "--hands", 2, "--out", "control", "--trusted")
    trusted = printed(tmp_path / "control", "ada")[0]
    assert trusted["started"] == "all" and len(trusted["others"]) > 3


def test_a_bot_is_held_to_its_memory_in_one_process_and_over_several(cutcard, tmp_path):
    one = probing(little="return len(b'x' * 20 * 2**20) // 2**20", much="return len(bytes(150 * 2**20)) // 2**20")
    several = """
import os, time
for _ in range(3):
    if not os.fork():
        held = b"x" * 45 * 2**20
        time.sleep(30)
        os._exit(0)
time.sleep(30)
"""
    write(tmp_path, {"ada.py": one, "bo.py": several + CALLER})
    result = by_name(contest(cutcard, "holdem", "ada.py", "bo.py", "--hands", 2, "--memory", 128, "--out", "out"))
    assert printed(tmp_path / "out", "ada") == [{"little": 20, "much": "MemoryError"}] * 2
    assert result["ada"]["unranked"] is None and "too much memory" in result["bo"]["unranked"]

    contest(cutcard, "holdem", "ada.py", "house", "--hands", 2, "--out", "control")
    assert printed(tmp_path / "control", "ada") == [{"little": 20, "much": 150}] * 2


def test_memory_that_a_bots_processes_share_counts_once(cutcard, tmp_path):
    shares = """
import os, time
table = b"x" * 50 * 2**20
for _ in range(4):
    if not os.fork():
        time.sleep(30)
        os._exit(0)
time.sleep(0.5)
"""
    write(tmp_path, {"ada.py": shares + CALLER})
    result = by_name(contest(cutcard, "holdem", "ada.py", "house", "--hands", 2, "--memory", 160))
    assert (result["ada"]["unranked"], result["ada"]["forfeits"]) == (None, 0)


def test_a_bot_can_neither_order_a_signal_that_ends_its_pause_nor_outlast_its_match(cutcard, tmp_path):
    bot = probing(
        timer="import ctypes\nreturn ctypes.CDLL(None).timer_create(1, None, ctypes.byref(ctypes.c_void_p()))",
        on_input="import fcntl, signal\nreturn fcntl.fcntl(os.pipe()[0], fcntl.F_SETSIG, signal.SIGCONT)",
        sibling="""
            import ctypes, platform
            clone, with_my_parent = 56 if platform.machine() == "x86_64" else 220, 0x8000
            return ctypes.PyDLL(None).syscall(clone, with_my_parent | 17, 0, 0, 0, 0) > 0 or os._exit(0)
        """,
    )
    write(tmp_path, {"ada.py": bot})
    contest(cutcard, "holdem", "ada.py", "house", "--hands", 2, "--out", "out")
    assert printed(tmp_path / "out", "ada") == [{"timer": -1, "on_input": "EPERM", "sibling": True}] * 2


@pytest.mark.parametrize(("way", "runs"), [([], False), (["--trusted"], True)], ids=["sandbox", "trusted"])
def test_a_background_thread_runs_out_of_turn_only_if_trusted(cutcard, tmp_path, way, runs):
    ticks = """
import os, threading, time
def tick():
    while True:
        os.write(2, b"%f\\n" % time.monotonic())
        time.sleep(0.01)
threading.Thread(target=tick, daemon=True).start()
"""
    thinks = """
import time
def bot(turn):
    time.sleep(0.2)
    began = time.monotonic()
    time.sleep(0.4)
    print([began, time.monotonic()])
    return "fold" if turn.can("fold") else turn.legal[-1].least()
"""
    write(
        tmp_path, {"ada.py": ticks + "def bot(turn):\n    time.sleep(0.05)\n    return turn.default", "bo.py": thinks}
    )
    contest(cutcard, "holdem", "ada.py", "bo.py", "--hands", 2, "--timeout", 60, "--out", "out", *way)
    ran, waited = printed(tmp_path / "out", "ada"), printed(tmp_path / "out", "bo")
    assert ran and waited
    assert any(began < tick < ended for tick in ran for began, ended in waited) == runs


def test_the_copies_that_see_both_sides_of_a_deal_never_live_at_once_and_none_is_left(start, tmp_path):
    name, family = secrets.token_hex(6), {}
    write(tmp_path, {"ada/bot.py": gated(name)})
    organiser = start("contest", "holdem", "ada/bot.py", "house", "--hands", 4, "--out", "out")
    copies = []
    for count in (1, 2):
        wait_for(lambda count=count: len(printed(tmp_path / "out", "ada")) >= count)
        copies.append(called(name))
        family |= descendants(organiser.pid)
        (tmp_path / "ada" / f".{printed(tmp_path / 'out', 'ada')[count - 1]}").touch()
    assert [len(each) for each in copies] == [2, 2] and set(copies[0]).isdisjoint(copies[1])
    assert organiser.wait(120) == 0
    assert name in family.values() and not family.keys() & living().keys()


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_a_contest_that_is_ended(start, tmp_path, ending):
    name = secrets.token_hex(6)
    write(tmp_path, {"ada/bot.py": gated(name)})
    organiser = start("contest", "holdem", "ada/bot.py", "house", "--hands", 4, "--out", "out")
    wait_for(lambda: printed(tmp_path / "out", "ada"))
    family = descendants(organiser.pid)
    assert [*family.values()].count(name) == 2
    organiser.send_signal(signal.Signals[ending])
    assert organiser.wait(120) == {"SIGINT": 130, "SIGKILL": -9}[ending]
    wait_for(lambda: not family.keys() & living().keys())
