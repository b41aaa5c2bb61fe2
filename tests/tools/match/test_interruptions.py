"""What is kept when a turn or a whole match is cut short."""

import json
import signal
import subprocess
import sys

import pytest

from tests.support.contests import wait_for
from tests.support.matches import lines_of, match

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="signals")]

WAITS_IN_HAND_3 = """
import time
hands = set()

def bot(turn):
    hands.add(turn.hand_number)
    if turn.hand_number == 3:
        open("waiting", "w").close()
        time.sleep(100)
    assert turn.hand_number < 3 or 1 in hands, "forgot"
    return turn.default
"""


def test_ctrl_c_leaves_whole_seat_logs(tmp_path):
    (tmp_path / "ada.py").write_text(WAITS_IN_HAND_3)
    flags = "--timeout", "100", "--seat-logs", "seen", "--json"
    command = [sys.executable, "-m", "cutcard_tools", "match", "cribbage", "ada.py", "random", *flags]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        wait_for((tmp_path / "waiting").exists)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate(timeout=60)[0])["deals"] <= 2
    logs = [lines_of(log) for log in tmp_path.glob("seen/*/*.jsonl")]
    assert [(log[-2]["state"]["hand"], log[-1]["type"]) for log in logs] == [(2, "end")] * 4


def test_a_local_bot_keeps_its_memory_through_a_slow_turn(cutcard, tmp_path):
    (tmp_path / "ada.py").write_text(WAITS_IN_HAND_3)
    flags = "--hands", 6, "--timeout", 0.5, "--seed", 1, "--local"
    (bot,) = match(cutcard, "blackjack", "ada.py", *flags)["bots"]
    assert [fault["error"] for fault in bot["errors"]] == ["no answer within 0.5 s"]


def test_a_bot_that_hangs_in_every_hand_over_is_benched(cutcard, tmp_path):
    hangs = "import time\ndef bot(turn):\n    return turn.default\ndef hand_over(result):\n    time.sleep(100)"
    (tmp_path / "ada.py").write_text(hangs)
    (bot,) = match(cutcard, "blackjack", "ada.py", "--hands", 8, "--timeout", 0.3, "--seed", 1)["bots"]
    assert bot["benched"]
