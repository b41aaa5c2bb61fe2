"""Every game that comes with cutcard, and the example from outside it."""

from pathlib import Path

import pytest

from cutcard_server.games import game_names
from cutcard_tools.rl import environment, playing
from tests.support.games import install

QUICK = ("holdem", "eights")
GAMES = [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in [*game_names(), "eights"]]


@pytest.fixture(params=GAMES)
def game(request, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples/crazy_eights")
    install(monkeypatch, "eights", "crazy_eights:CrazyEights")
    return request.param


@pytest.fixture(autouse=True)
def few_openings(monkeypatch):
    """Playing all of them for every game and set of options would take seconds."""
    monkeypatch.setattr(playing, "OPENINGS", 2)
    monkeypatch.setattr(environment, "_openings", {})
