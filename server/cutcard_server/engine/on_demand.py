"""The parts of a local turn that are worked out only when a bot asks, as doing so at once would slow every turn.

They hold the hidden cards, so each is printed, compared and pickled as what its seat sees.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from cutcard import Card
from cutcard.history import EventsOnDemand, HandEvent
from cutcard.view import SeenPiles
from cutcard_server.engine import visibility
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.interface import Game


class LocalPiles(partial[list[Card | None]]):
    """A turn's `pile`."""

    game: type[Game]
    """It is here for `from_turn`, as a local game need not be installed under its name."""

    def _seen(self) -> SeenPiles:
        _, piles, _, _ = self.args
        return SeenPiles({name: [card and card.code for card in self(name)] for name in piles})

    def __repr__(self) -> str:
        return repr(self._seen())

    def __eq__(self, other: object) -> bool:
        return self._seen() == other

    def __reduce__(self) -> tuple[Any, ...]:
        return SeenPiles, (self._seen().codes,)


_Made = tuple[list[Fact], int, list[HandEvent]]
"""A table's facts, and the events that a seat has been given of so many of them."""
_Before = tuple[dict[str, Any], int, list[int], list[int]]


class BeforeBySeat(dict[int, _Before]):
    """The other fields of a `History`. Each seat has its own copy, as a bot may change what it is given."""

    def __init__(self, public: dict[str, Any], button: int, chips: list[int], playing: list[int]) -> None:
        self._fields = public, button, chips, playing
        self.made: dict[int, _Made] = {}

    def __missing__(self, seat: int) -> _Before:
        public, button, chips, playing = self._fields
        return self.setdefault(seat, (values.as_sent(public), button, chips.copy(), playing.copy()))


class LocalEvents(EventsOnDemand):
    """The events of a turn's `history`."""

    def __init__(self, facts: list[Fact], seat: int, codes: Sequence[str], made: dict[int, _Made]) -> None:
        self._source = facts, len(facts), seat, codes, made

    def make(self) -> list[HandEvent]:
        facts, count, seat, codes, made = self._source
        source, known, events = made.get(seat, (facts, 0, []))
        if source is not facts or known > count:  # They were made for a copy of the table, or for a later turn.
            known, events = 0, []
        made[seat] = facts, count, events + visibility.hand_events(facts[known:count], seat, codes)
        return made[seat][2]
