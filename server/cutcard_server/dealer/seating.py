"""Which session is at which place, and since when each absent member has been able to come back."""

from collections.abc import Callable

from cutcard_server.dealer.session import LoadedTable, Session
from cutcard_server.dealer.table_cache import TableCache
from cutcard_server.engine.state import Member, Table


class Seating:
    """It keeps a log of the changes since the last commit, so that a rollback can undo them."""

    def __init__(self, tables: TableCache) -> None:
        self._tables, self._context = tables, tables.context
        self._log: list[tuple[Session, LoadedTable | None, int]] = []
        self._unable_at = float("-inf")

    def seat(self, session: Session, loaded: LoadedTable | None, place: int) -> None:
        self._log.append((session, session.loaded, session.place))
        self._move(session, loaded, place)

    def unseat(self, session: Session) -> None:
        self.seat(session, None, 0)

    def reseat(self, loaded: LoadedTable, place_after: Callable[[int], int]) -> None:
        """The table's members have changed seats, and their sessions follow."""
        departures = {place_after(place): departure for place, departure in loaded.departures.items()}
        moves = [(session, new) for old, session in loaded.sessions.items() if (new := place_after(old)) != old]
        for session, _ in moves:
            self.unseat(session)
        for session, place in moves:
            self.seat(session, loaded, place)
        loaded.departures = departures

    def unseat_for_good(self, session: Session) -> None:
        """For a session that is being closed, which a rollback does not put back."""
        self._move(session, None, 0)

    def committed(self) -> None:
        self._log.clear()

    def roll_back(self) -> None:
        while self._log:
            session, loaded, place = self._log.pop()
            session.leave_receipt = None
            self._move(session, loaded if session.served else None, place)

    def left_since_commit(self, loaded: LoadedTable) -> list[Session]:
        return [session for session, was_at, _ in self._log if was_at is loaded]

    def restart_absences(self) -> None:
        """Note that the dealer cannot take players back just now. Every absence counts again from here."""
        self._unable_at = self._context.now

    def absent_since(self, table: Table, member: Member) -> float:
        """Since when the member could have come back. Nothing counts from before the table was loaded."""
        loaded = self._tables.by_code[table.code]
        if member.place in loaded.sessions:
            return self._context.now
        left, address = loaded.departures.get(member.place, (loaded.loaded_at, None))
        return max(left, self._unable_at, address.excused_until if address else left)

    def attended_s(self, table: Table, since: float) -> float:
        """For how long since that time somebody has been connected to the table, without a break until now.

        The time in which its next hand is held back does not count.
        """
        loaded, now = self._tables.by_code[table.code], self._context.now
        start = max(loaded.occupied_at, since) if since <= now else loaded.occupied_at
        return max(0, (loaded.drained_at or (now if loaded.sessions else loaded.vacated_at)) - start)

    def _move(self, session: Session, loaded: LoadedTable | None, place: int) -> None:
        if old := session.loaded:
            del old.sessions[session.place]
            old.vacated_at = self._context.now
            if session.place in old.table.members:
                old.departures[session.place] = self._context.now, session.address_account
            self._tables.on_people_change(old)
        session.loaded, session.place = loaded, place
        if loaded:
            if not loaded.sessions:
                loaded.occupied_at = self._context.now
            loaded.sessions[place] = session
            loaded.departures.pop(place, None)
        for each in (old, loaded):
            if each and (each.table.play or each.table.call):
                self._tables.on_game_change(each)
