"""Remembers which games and house bots have run out of time, so that they cannot hold the dealer up again and again."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import TypeVar

from cutcard.errors import Unavailable
from cutcard_server.engine.plugin.faults import GameFault, guarded, log_once

T = TypeVar("T")

HANGS = 3
"""A game that has hung this often within `REMEMBERED_S` is not started, and a bot that has is not asked."""

REMEMBERED_S = 600

_latest: defaultdict[object, deque[tuple[float, object]]] = defaultdict(lambda: deque(maxlen=HANGS))


def record(code: object, now: float, setup: object = None) -> None:
    """Note a hang of a game's class or its bot. `setup` is what `create` asked for, if that is when it hung."""
    _latest[code].append((now, setup))


def guarded_or_none(call: Callable[[], T], code: object, now: float, failure: str) -> T | None:
    """Run a game's code that the rules can go on without. A fault is logged as `failure`, and a hang is noted."""
    try:
        return guarded(call)
    except GameFault as fault:
        if fault.hung:
            record(code, now)
        log_once(failure, fault.cause, fault.where)
        return None


def too_often(code: object, now: float) -> bool:
    return code in _latest and len(_recent(code, now)) >= HANGS


def check(kind: object, name: str, now: float, setup: object) -> None:
    """Refuse to start a game that has lately hung on this very setup, or too often on any."""
    if too_often(kind, now) or setup in _recent(kind, now):
        raise Unavailable(f"the game {name} cannot start: its rules lately took too long; ask the dealer's operator")


def _recent(code: object, now: float) -> list[object]:
    return [setup for at, setup in _latest[code] if abs(now - at) < REMEMBERED_S]
