"""The training example learns, and its policy plays in a match as a file like any other bot."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest

from cutcard.turns import Legal
from cutcard_server.games import Game
from cutcard_tools import rl

EXAMPLE = Path(__file__).parents[3] / "examples/training"

pytestmark = pytest.mark.slow


class NameTheColour(Game, kw_only=True):
    """A policy wins only if it reads its card from the observation. Any other averages 0."""

    seats: ClassVar[range] = range(1, 2)

    def begin(self, felt, players):
        felt.shuffle()
        felt.deal(1, ["hand:0"])
        self.to_act = 0

    def legal(self, felt):
        return [Legal("red"), Legal("black")]

    def act(self, felt, action):
        right = (felt.cards("hand:0")[0].suit_str in "dh") == (action.action == "red")
        self.to_act, self.winnings = None, {0: 1 if right else -1}


def test_it_learns_to_read_its_cards(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    import train

    monkeypatch.setattr(train, "HANDS_A_BATCH", 40)
    env = rl.env(NameTheColour)
    weights, rng = train.train(env, 6_000, 0), np.random.default_rng(1)
    assert np.mean([train.play_batch(env, weights, rng)[1] for _ in range(5)]) > 0.5


def test_the_saved_policy_plays_a_match(tmp_path, cutcard):
    for name in ("train.py", "trained_bot.py"):
        shutil.copy(EXAMPLE / name, tmp_path)
    subprocess.run([sys.executable, tmp_path / "train.py", "--hands", "200"], check=True, capture_output=True)
    again = subprocess.run([sys.executable, tmp_path / "train.py", "hearts", "--hands", "1"], capture_output=True)
    assert again.returncode == 2 and b"holds a trained policy" in again.stderr
    done = cutcard("match", "holdem", "trained_bot.py", "random", "--local", "--json", "--hands", "100", "--seed", "1")
    result = json.loads(done.stdout)
    assert result["complete"] and result["bots"][0]["forfeits"] == 0
