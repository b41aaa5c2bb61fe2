"""The time limit on a call: what it ends, what it spares, and what it puts back."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import pytest

from cutcard_server.engine.plugin import interrupting
from cutcard_server.engine.plugin.interrupting import Overtime, TimeLimit

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="signals")


def spins():
    while True:
        pass


def blocks():
    threading.Event().wait()


def polls():
    while True:
        time.sleep(0.001)


def catches_every_exception():
    while True:
        with suppress(Exception):
            spins()


def returns_when_interrupted():
    try:
        spins()
    except BaseException:
        return


def spins_while_cleaning_up():
    try:
        spins()
    finally:
        spins()


ENDLESS = [spins, blocks, polls, returns_when_interrupted, spins_while_cleaning_up, catches_every_exception]


@pytest.mark.parametrize("call", ENDLESS)
def test_an_endless_call_is_ended_and_leaves_nothing_behind(call):
    before = signal.getsignal(signal.SIGALRM)
    with pytest.raises(Overtime):
        TimeLimit(0.08).run(call)
    assert signal.getsignal(signal.SIGALRM) == before
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_a_programs_own_alarm_still_goes_off():
    rang = threading.Event()
    before = signal.signal(signal.SIGALRM, lambda *_: rang.set())
    try:
        signal.setitimer(signal.ITIMER_REAL, 500, 7)
        assert TimeLimit(1).run(lambda: TimeLimit(1).run(lambda: 5)) == 5
        due_s, interval_s = signal.getitimer(signal.ITIMER_REAL)
        assert 400 < due_s < 501 and interval_s == 7
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        with pytest.raises(Overtime):
            TimeLimit(0.08).run(blocks)
        assert rang.wait(20)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_another_thread_runs_the_call_without_a_limit():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(TimeLimit(0.01).run, lambda: time.sleep(0.11) or 5).result() == 5


def test_a_starved_process_uses_none_of_its_time(monkeypatch):
    ticks = []

    def usage(who):
        ticks.append(who)
        return SimpleNamespace(ru_utime=0.001 * len(ticks), ru_stime=0, ru_nvcsw=9)

    def honest():
        while len(ticks) < 5:
            pass

    monkeypatch.setattr(interrupting.resource, "getrusage", usage)
    TimeLimit(0.1).run(honest)


PAUSED = """
import os, signal
from cutcard_server.engine.plugin.interrupting import TimeLimit
TimeLimit(0.3).run(lambda: (print(flush=True), os.kill(os.getpid(), signal.SIGSTOP), sum(range(1000))))
"""


def test_a_paused_process_uses_none_of_its_time():
    with subprocess.Popen([sys.executable, "-c", PAUSED], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        while child.poll() is None:
            time.sleep(0.6)
            child.send_signal(signal.SIGCONT)
    assert child.returncode == 0


@pytest.fixture
def shared_alarm():
    before = signal.getsignal(signal.SIGALRM)
    setting = interrupting.shares_the_alarm.set(True)
    yield
    interrupting.shares_the_alarm.reset(setting)
    interrupting.SHARED.stop()
    assert (signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)) == (before, (0, 0))


def test_a_shared_alarm_ends_each_endless_call_and_spares_what_runs_between_them(shared_alarm):
    for call in (spins, blocks):
        assert TimeLimit(0.08).run(lambda: 5) == 5
        assert signal.getitimer(signal.ITIMER_REAL)[1] == pytest.approx(interrupting.TICK_S)
        time.sleep(0.16)
        with pytest.raises(Overtime):
            TimeLimit(0.08).run(call)


def test_a_call_that_takes_the_shared_alarm_over_does_not_free_the_next_call(shared_alarm):
    TimeLimit(1).run(lambda: signal.signal(signal.SIGALRM, signal.SIG_IGN))
    with pytest.raises(Overtime):
        TimeLimit(0.08).run(lambda: time.sleep(5))
