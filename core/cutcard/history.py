"""The events of a turn's `history`, and `HistoryKeeper`, which collects them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, get_args

from cutcard import events
from cutcard.turns import History
from cutcard.view import View

HandEvent = events.Shuffled | events.Dealt | events.Moved | events.Acted | events.Announced

MOST_EVENTS = 5_000
"""A hand with more events than this has no history."""

_KEPT = frozenset(get_args(HandEvent))


class EventsOnDemand(Sequence[HandEvent]):
    """Events that are made only when a bot asks, as most never do. They are printed, compared and pickled as a list."""

    def make(self) -> list[HandEvent]:
        raise NotImplementedError

    @cached_property
    def _events(self) -> list[HandEvent]:
        return self.make()

    def __getitem__(self, index: Any) -> Any:
        return self._events[index]

    def __iter__(self) -> Iterator[HandEvent]:
        return iter(self._events)

    def __len__(self) -> int:
        return len(self._events)

    def __repr__(self) -> str:
        return repr(self._events)

    def __eq__(self, other: object) -> bool:
        return self._events == other

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._events,)


class HistoryKeeper:
    """Follows a table's events from `view` on.

    A hand has no history if it is already under way in `view`, or once cards have moved outside a turn.
    """

    def __init__(self, view: View) -> None:
        self._before: History | None = None
        self._events: list[Any] = []
        self._in_an_action = True
        """Whether the events come of the deal or of an action. Other announcements are the dealer's, not the game's."""
        self._look_at(view)

    def _look_at(self, view: View) -> None:
        if (state := view.state) and state.to_act is None:
            self._before, self._events = History(state.public, view.button, state.chips, [], ()), []

    def follow(self, event: events.Event, view: View) -> None:
        """Take the next event, with the view after it."""
        if type(event) is events.StateChanged:
            self._in_an_action = event.state.to_act is None
            self._look_at(view)
        elif self._before and type(event) in _KEPT:
            self._in_an_action |= type(event) is events.Acted
            if self._in_an_action:
                self._events.append(event)
            if len(self._events) > MOST_EVENTS or (event.steps and not self._in_an_action):
                self._before, self._events = None, []

    def history(self, view: View) -> History | None:
        if not ((before := self._before) and view.state):
            return None
        return History(before.public, before.button, before.chips, [*view.state.playing], self._events.copy())
