"""Remembers which games have run out of time, so that new tables cannot hold the dealer up again and again."""

from collections import defaultdict, deque

from cutcard.errors import Unavailable
from cutcard_server.games.interface import Game

HANGS = 3
"""A game that has hung this often within `REMEMBERED_S` gets no new tables."""

REMEMBERED_S = 600

_latest: defaultdict[type[Game], deque[tuple[float, object]]] = defaultdict(lambda: deque(maxlen=HANGS))


def record(kind: type[Game], now: float, setup: object = None) -> None:
    """Note a hang. `setup` is what `create` asked for, if the game hung while that table was being made."""
    _latest[kind].append((now, setup))


def check(kind: type[Game], name: str, now: float, setup: object) -> None:
    """Refuse a new table if the game has lately hung on this very setup, or too often on any."""
    recent = [each for at, each in _latest[kind] if abs(now - at) < REMEMBERED_S]
    if len(recent) >= HANGS or setup in recent:
        raise Unavailable(f"the game {name} cannot start: its rules lately took too long; ask the dealer's operator")
