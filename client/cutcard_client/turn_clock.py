"""Follows a session to know how much time is left for the current turn of a game."""

import time

from cutcard.events import Event, StateChanged
from cutcard.replies import Ok
from cutcard_client.protocol.table_session import SessionObserver, TableSession


class TurnClock(SessionObserver):
    """A local copy of the dealer's turn timer. A join's reply gives the time left, and each new turn restarts it."""

    def __init__(self, session: TableSession, reply: Ok) -> None:
        self._session = session
        self._turn = 0
        self._deadline: float | None = None
        self._set_from(reply)
        session.observers.append(self)

    @property
    def seconds_left(self) -> float | None:
        view = self._session.view
        person = view.person(view.state.to_act) if view.state else None
        if self._deadline is None or not person or person.bot or not view.options["clock_s"]:
            return None
        return max(0, self._deadline - time.monotonic())

    def on_event(self, event: Event) -> None:
        if isinstance(event, StateChanged) and event.state.turn > self._turn:
            self._turn = event.state.turn
            self._deadline = time.monotonic() + self._session.view.options["clock_s"]

    def on_resumed(self, reply: Ok, *, refreshed: bool) -> None:
        self._set_from(reply)

    def _set_from(self, reply: Ok) -> None:
        state = reply.view.state if reply.view else None
        self._turn = state.turn if state else 0
        self._deadline = None if reply.due_ms is None else time.monotonic() + reply.due_ms / 1000
