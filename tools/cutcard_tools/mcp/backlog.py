"""The lines that wait for the model's next call."""

from collections import deque
from heapq import merge
from itertools import count

PLAY_CHARS = 16_000
"""So much of what happened is kept between calls. Beyond that the oldest lines are dropped."""

CHAT_CHARS = 4_000
"""Chat and notes have a limit of their own, so that they cannot crowd out the play."""


class _Lines:
    def __init__(self, most_chars: int) -> None:
        self.numbered: deque[tuple[int, str]] = deque()
        self.dropped, self._room = 0, most_chars

    def add(self, number: int, line: str) -> None:
        self.numbered.append((number, line))
        self._room -= len(line)
        while self._room < 0:
            self._room += len(self.numbered.popleft()[1])
            self.dropped += 1


class Backlog:
    def __init__(self) -> None:
        self._numbers = count()
        self._clear()

    def _clear(self) -> None:
        self._play, self._chat = _Lines(PLAY_CHARS), _Lines(CHAT_CHARS)

    def add(self, *lines: str, is_chat: bool = False) -> None:
        for line in lines:
            (self._chat if is_chat else self._play).add(next(self._numbers), line)

    def take(self) -> list[str]:
        """All the lines in order, after saying how many were dropped."""
        kinds = {"play": self._play, "chat": self._chat}
        self._clear()
        dropped = [f"Earlier lines of {kind} left out: {each.dropped}." for kind, each in kinds.items() if each.dropped]
        return dropped + [line for _, line in merge(*(each.numbered for each in kinds.values()))]
