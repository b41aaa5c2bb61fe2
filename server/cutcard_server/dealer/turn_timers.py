"""When a table goes on by itself: after the pause before a hand, on a house bot's turn, and when the time for a turn
or for the seats' cuts is up.

No time is stored. A timer starts when its turn is first seen here, and runs only while someone is connected. So after
a restart the seat to act has its whole time again.
"""

import heapq
from itertools import count

from cutcard.errors import Unavailable
from cutcard.limits import Limits
from cutcard_server.dealer import cut_calls
from cutcard_server.dealer.clocks import TurnClock
from cutcard_server.dealer.maintenance import RECONNECT_S
from cutcard_server.dealer.session import LoadedTable
from cutcard_server.dealer.strong_bots import StrongBots
from cutcard_server.dealer.transaction import Transaction
from cutcard_server.engine.facts import Announced
from cutcard_server.engine.play import runner
from cutcard_server.engine.state import Table
from cutcard_server.quota.accounts import Account

RETRY_S = 1
"""The least wait while the store fails, or the game is not installed."""

DRAINING = "The dealer is about to restart. The next hand begins once it is back"


class DueTimer:
    """A game's next step, while it waits in the scheduler. The host's address pays, or else another at the table."""

    __slots__ = ("_seats", "_waits_until", "account", "address_account", "loaded")

    unread_reply_bytes = 0
    watches = False

    def __init__(self, loaded: LoadedTable, limits: Limits, now: float) -> None:
        sessions, table = loaded.sessions, loaded.table
        payer = sessions[table.host] if table.host in sessions else next(iter(sessions.values()))
        self.loaded = loaded
        self.account = Account(limits, now)
        self.address_account = payer.address_account
        if loaded.awaits_cuts:  # A held session is searched for its cut as that arrives.
            seats = [sessions[seat] for seat in table.owed if seat in sessions and not sessions[seat].held]
        else:
            seats = [sessions[seat] for seat in (table.play.waiting_on if table.play else ()) if seat in sessions]
        self._seats = [(seat, seat.answered + len(seat.inbox) + (1 if seat.job else 0)) for seat in seats]
        """The sessions whose turn it is, each with the count of commands that it had sent by now."""
        self._waits_until = now + limits.grace_s

    def waits_for_the_seat(self, now: float) -> bool:
        """Whether a seat to act sent something in time that is still unanswered. That goes first, within reason."""
        return now < self._waits_until and any(seat.served and seat.answered < sent for seat, sent in self._seats)


class TurnTimers:
    """A heap of due times, with one live entry for each table whose game waits for time."""

    def __init__(self, transaction: Transaction, strong_bots: StrongBots) -> None:
        self._strong_bots = strong_bots
        self._transaction, self._tables, self._context = transaction, transaction.tables, transaction.context
        self._heap: list[tuple[float, int, LoadedTable]] = []
        self._tiebreaks = count()
        self._in_scheduler: set[LoadedTable] = set()
        self.dirty: set[LoadedTable] = set()
        """The tables whose timer may need setting."""
        self.draining = False
        """While it is set, no hand begins."""
        self._tables.on_game_change = self.dirty.add
        self._context.turn_left_s = self._turn_left_s

    def _turn_left_s(self, table: Table) -> float | None:
        clock = self._tables.by_code[table.code].clock
        return clock.left_at(self._context.now) if clock and table.play and clock.turn == table.play.turn else None

    def next_due(self) -> float | None:
        self.update()
        return self._heap[0][0] if self._heap else None

    def restart_all(self) -> None:
        """After a time in which nobody could act, every seat has its whole time again."""
        for loaded in self._tables.by_code.values():
            if loaded.table.play or loaded.table.call:
                loaded.waiting_for = loaded.clock = None
                self.dirty.add(loaded)

    def stop_draining(self) -> None:
        self.draining = False
        for loaded in self._tables.by_code.values():
            if loaded.drained_at:
                loaded.drained_at = loaded.waiting_for = None
                loaded.occupied_at = self._context.now
                self.dirty.add(loaded)

    def take_due(self) -> list[DueTimer]:
        """The timers that have become due. Pass each to `fire`."""
        now, timers = self._context.now, []
        self.update()
        while self._heap and self._heap[0][0] <= now:
            when, _, loaded = heapq.heappop(self._heap)
            if loaded.due == when and loaded.sessions and loaded not in self._in_scheduler:
                self._in_scheduler.add(loaded)
                timers.append(DueTimer(loaded, self._context.limits, now))
        return timers

    def fire(self, timer: DueTimer, *, may_write: bool) -> None:
        """Move the game on by one step, unless somebody has acted since the timer became due."""
        loaded, now = timer.loaded, self._context.now
        self._in_scheduler.discard(loaded)
        self.update()
        if may_write and loaded.due is not None and loaded.due <= now and self._tables.holds(loaded):
            if (thinking := loaded.thinking) and now < thinking.until and not loaded.awaits_cuts:
                self._strong_bots.begin(thinking, timer.address_account)
                self._set(loaded, thinking.until)
                return
            if self.draining and not loaded.awaits_cuts and self._holds_back(loaded):
                return
            searched = self._strong_bots.actions(loaded.table, thinking)
            loaded.due = loaded.waiting_for = None
            if loaded.awaits_cuts:
                cut_calls.give_up(loaded)
                self.dirty.add(loaded)
                return
            try:
                decided = runner.proceed(loaded.table, self._context, searched)
                if not cut_calls.must_wait(self._transaction, loaded, decided):
                    self._transaction.apply_and_journal(loaded, decided, by_timer=True)
            except Unavailable:
                self._set(loaded, now + RETRY_S)

    def _holds_back(self, loaded: LoadedTable) -> bool:
        """If the table would begin a hand, tell it once why it does not. Its timer stays off until it changes."""
        table = loaded.table
        if not table.play or runner.hand_is_under_way(table) or not runner.begins_a_hand(table):
            return False
        if not loaded.drained_at:
            self._transaction.apply_and_journal(loaded, [Announced(DRAINING, None, result=True)])
        loaded.due, loaded.drained_at = None, loaded.drained_at or self._context.now
        return True

    def update(self) -> None:
        """Set the timers of the tables that have changed."""
        now = self._context.now
        for loaded in self.dirty:
            play = loaded.table.play
            wait = runner.wait_s(loaded.table) if loaded.sessions else None
            if clock := loaded.clock:
                clock.advance(now, runs=bool(loaded.sessions))
                if play is None or play.turn != clock.turn or (loaded.sessions and wait is None):
                    loaded.clock = None
            if loaded.sessions and loaded.awaits_cuts:
                called_at, cut_s = loaded.table.called_at, self._context.limits.cut_s
                if loaded.waiting_for != ("cuts", called_at, cut_s):
                    loaded.waiting_for = "cuts", called_at, cut_s
                    self._set(loaded, now + _late_s(loaded, now) + cut_s)
            elif play is None or wait is None:
                loaded.due = loaded.waiting_for = None
            elif loaded.waiting_for != ("turn", play.turn, wait):
                loaded.waiting_for = "turn", play.turn, wait
                late_s = _late_s(loaded, now)
                if runner.runs_the_clock(loaded.table):
                    loaded.clock = loaded.clock or TurnClock(play.turn, now)
                    wait = loaded.clock.left_s(wait, late_s)
                elif loaded.thinking:  # It fires first to set them thinking.
                    loaded.thinking.until, wait = now + wait + late_s, 0
                else:
                    wait += late_s
                self._set(loaded, now + (max(wait, RETRY_S) if self._transaction.store_is_failing else wait))
        self.dirty.clear()

    def _set(self, loaded: LoadedTable, when: float) -> None:
        loaded.due = when
        # A player usually acts before the timer fires, which leaves a stale entry in the heap.
        if len(self._heap) > 64 + 4 * len(self._tables.by_code):
            self._heap = [entry for entry in self._heap if entry[2].due == entry[0]]
            heapq.heapify(self._heap)
        heapq.heappush(self._heap, (when, next(self._tiebreaks), loaded))


def _late_s(loaded: LoadedTable, now: float) -> float:
    """People who were here before the table was loaded get a moment to find their way back."""
    late_s = loaded.loaded_at + RECONNECT_S - now
    return late_s if late_s > 0 and _awaits_a_return(loaded) else 0


def _awaits_a_return(loaded: LoadedTable) -> bool:
    """Whether a seat is marked as present, and has no connection."""
    seated = (loaded.table.members[seat] for seat in loaded.table.seated_from(0))
    return any(
        member.away_since is None and not member.bot and member.place not in loaded.sessions for member in seated
    )
