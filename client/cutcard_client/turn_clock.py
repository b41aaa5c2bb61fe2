"""Follows a session to know how much time is left for the current turn of a game, and for a tournament's level."""

import time

from cutcard.events import Event, StateChanged
from cutcard.replies import Ok
from cutcard.turns import GameState
from cutcard_client.protocol.table_session import SessionObserver, TableSession

_AT_ONCE = -1


class TurnClock(SessionObserver):
    """A local copy of the dealer's timers. A join's reply gives the time left, and later states correct it."""

    def __init__(self, session: TableSession, reply: Ok) -> None:
        self._session = session
        self._timed: tuple[int, int | None] = (0, None)
        """The turn and the seat that the deadline is for."""
        self._deadline: float | None = None
        self._called: float | None = None
        """When a clock that the host has called runs out."""
        self._set_from(reply)
        session.observers.append(self)

    @property
    def seconds_left(self) -> float | None:
        view = self._session.view
        person = view.person(_timed_seat(view.state))
        deadlines = [each for each in (self._deadline, self._called) if each is not None]
        return max(0, min(deadlines) - time.monotonic()) if deadlines and person and not person.bot else None

    @property
    def level_seconds_left(self) -> float | None:
        if self._level_ms is None:
            return None
        elapsed = time.monotonic() - self._level_read_at if self._level_runs else 0
        return max(0, self._level_ms / 1000 - elapsed)

    def on_event(self, event: Event) -> None:
        # The events that were missed during a break are older than the times in the reply that came before them.
        if type(event) is not StateChanged or event.seq <= self._reply_seq:
            return
        state = event.state
        now, usual_s = time.monotonic() + state.reading_ms / 1000, self._session.view.options["clock_s"]
        if (timed := _timed_turn(state)) != self._timed:
            self._timed, self._deadline, self._called = timed, now + usual_s if usual_s else None, None
        self._called = (self._called or now + state.called_s) if state.called_s else None
        self._set_level(state, state.tournament.left_ms if state.tournament else None)

    def on_resumed(self, reply: Ok, *, refreshed: bool) -> None:
        self._set_from(reply)

    def _set_from(self, reply: Ok) -> None:
        state = reply.view.state if reply.view else None
        self._reply_seq = reply.seq or 0
        self._timed = _timed_turn(state) if state else (0, None)
        due = None if reply.due_ms is None else time.monotonic() + reply.due_ms / 1000
        self._deadline = due if reply.view and reply.view.options.get("clock_s") else None
        self._called = due if state and state.called_s else None
        self._set_level(state, reply.level_ms)

    def _set_level(self, state: GameState | None, left_ms: int | None) -> None:
        self._level_ms, self._level_read_at = left_ms, time.monotonic()
        self._level_runs = bool(state and state.tournament and state.tournament.running)


def _timed_turn(state: GameState) -> tuple[int, int | None]:
    """The clock starts again whenever this changes. One clock runs for all the seats that choose at once."""
    return state.turn, _AT_ONCE if state.choosing and not state.paused else _timed_seat(state)


def _timed_seat(state: GameState | None) -> int | None:
    """The seat whose clock runs. After a pause or a stand-in, the seat has its whole time again."""
    if state is None or state.paused or (state.to_act in state.stand_ins and not state.stake):
        return None
    return state.to_act
