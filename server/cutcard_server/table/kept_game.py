"""A table's game between two turns, kept decoded so that the next turn need not decode it."""

from typing import Any

MOST_STATE_BYTES = 4_096
"""A larger state is decoded at each turn."""

_BYTES_PER_STATE_BYTE = 8
"""About what a game takes when decoded. The bundled games take from 3 to 10 times their msgpack."""


class KeptGame:
    """What is kept was decoded from the stored bytes and then left alone, so it is what decoding them again would give.

    It is handed out once, and only for those very bytes. So no step sees what a failed or undone one has changed.
    """

    __slots__ = ("_game", "_state")

    def __init__(self) -> None:
        self._state: bytes | None = None
        self._game: Any = None

    def keep(self, state: bytes, decoded: object) -> None:
        if len(state) <= MOST_STATE_BYTES:
            self._state, self._game = state, decoded

    def take(self, state: bytes, kind: type) -> Any:
        """The game of this class that was decoded from this state, or None."""
        game = self._game if state is self._state and type(self._game) is kind else None
        self._state = self._game = None
        return game


def kept_bytes(state: bytes) -> int:
    """The memory that a game with this state takes while it is kept."""
    return _BYTES_PER_STATE_BYTE * len(state) if len(state) <= MOST_STATE_BYTES else 0
