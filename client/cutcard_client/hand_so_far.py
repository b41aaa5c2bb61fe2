"""Follows a session to give each turn its `history`."""

from cutcard.events import Event
from cutcard.history import HistoryKeeper
from cutcard.replies import Ok
from cutcard.turns import History
from cutcard_client.protocol.table_session import Refreshed, SessionObserver, TableSession


class HandSoFar(SessionObserver):
    def __init__(self, session: TableSession) -> None:
        self._session, self._keeper = session, HistoryKeeper(session.view)
        session.observers.append(self)

    def history(self) -> History | None:
        return self._keeper.history(self._session.view)

    def on_event(self, event: Event) -> None:
        self._keeper.follow(event, self._session.view)

    def on_resumed(self, reply: Ok, refreshed: Refreshed | None) -> None:
        if refreshed:
            self._keeper = HistoryKeeper(self._session.view)
