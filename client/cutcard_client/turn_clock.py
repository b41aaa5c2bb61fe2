"""Follows a session to know how much time is left for the current turn of a game, and for a tournament's level."""

import time
from math import inf

from cutcard.commands import Join
from cutcard.events import Event, StateChanged
from cutcard.replies import Ok
from cutcard.turns import GameState
from cutcard_client.protocol.call_queue import Call
from cutcard_client.protocol.table_session import Refreshed, SessionObserver, TableSession

_AT_ONCE = -1


class TurnClock(SessionObserver):
    """A local copy of the dealer's timers. A join's reply gives the time left, and later states correct it."""

    def __init__(self, session: TableSession, reply: Ok) -> None:
        self._session = session
        self._timed: tuple[int, int | None] = (0, None)
        """The turn and the seat that the deadline is for."""
        self._deadline = inf
        self._called = False
        """Whether the host has called the clock on this turn."""
        self._set_from(reply)
        session.observers.append(self)

    @property
    def seconds_left(self) -> float | None:
        view = self._session.view
        person = view.person(_timed_seat(view.state))
        runs = self._deadline < inf and person and not person.bot
        return max(0, self._deadline - time.monotonic()) if runs else None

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
        session, state = self._session, event.state
        now = time.monotonic() + state.reading_ms / 1000
        if (timed := _timed_turn(state)) != self._timed:
            self._timed, self._deadline = timed, now + (session.view.options["clock_s"] or inf) + state.bank_s
        elif self._called and not state.called_s:
            # Only the dealer knows what is left of the table's own clock. It says so to a place that joins again.
            session.channel.submit(Call(Join(token=session.token), session, on_ok=self._set_from))
        self._deadline, self._called = min(self._deadline, now + (state.called_s or inf)), bool(state.called_s)
        self._set_level(state, state.tournament.left_ms if state.tournament else None)

    def on_resumed(self, reply: Ok, refreshed: Refreshed | None) -> None:
        self._set_from(reply)

    def _set_from(self, reply: Ok) -> None:
        state = reply.view.state if reply.view else None
        self._reply_seq = reply.seq or 0
        self._timed = _timed_turn(state) if state else (0, None)
        due = inf if reply.due_ms is None else time.monotonic() + reply.due_ms / 1000
        self._called = bool(state and state.called_s)
        self._deadline = due if self._called or (reply.view and reply.view.options.get("clock_s")) else inf
        self._set_level(state, reply.level_ms)

    def _set_level(self, state: GameState | None, left_ms: int | None) -> None:
        self._level_ms, self._level_read_at = left_ms, time.monotonic()
        self._level_runs = bool(state and state.tournament and state.tournament.running)


def _timed_turn(state: GameState) -> tuple[int, int | None]:
    """The clock starts again whenever this changes. One clock runs for all the seats that choose at once."""
    return state.turn, _AT_ONCE if state.choosing and not state.paused else _timed_seat(state)


def _timed_seat(state: GameState | None) -> int | None:
    """The seat whose clock runs. After a pause or a stand-in, the seat has its whole time again."""
    if state is None or state.paused or (state.to_act in state.stand_ins and not state.called_s):
        return None
    return state.to_act
