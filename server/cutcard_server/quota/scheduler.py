"""Whose work is done next. Light users go first, and those who are over a limit wait."""

from collections.abc import Iterator
from typing import TypeAlias, cast

from cutcard.limits import Limits
from cutcard_server.dealer.session import Session
from cutcard_server.dealer.turn_timers import DueTimer
from cutcard_server.quota.accounts import Account, AddressAccount, TableAccount
from cutcard_server.quota.rate_limit import TokenBucket

Work: TypeAlias = Session | DueTimer

BATCH_S = 0.010
"""After this much work the dealer commits, and lets the event loop read the sockets."""

NEWCOMERS_S = BATCH_S / 2
"""After this much for connections without a table, the others have a turn. New connections all rank as light."""

QUICK_S = 0.001
QUICK_WEIGHT = 1 / 3
"""A turn as quick as an ordinary command counts less towards the batch. Small batches make each command cost more."""

RECHECK_S = 0.02
"""How often waiting work is looked at again."""

HALF_LIFE_S = 0.5
LIGHT_S = 0.02
"""Work that has lately taken less than this is light."""

HEAVY_S = 0.1
"""What a table and a connection have lately taken beyond this puts them behind the rest of their address."""

MUCH_BUSIER = 8

REPLY_BYTES = 65_536
"""A connection's next command waits while more of its replies than this are unread."""

UNREAD_LATELY_S = 0.25

_WITHIN, _OVER, _FAR_OVER = range(3)


class Scheduler:
    """Serves first the address that has lately taken the least time. Within an address, the tables take turns.

    So one address with many connections cannot crowd out another, nor one table another at the same address.
    """

    def __init__(self, limits: Limits, now: float) -> None:
        self._limits = limits
        self._ready: dict[Work, None] = {}
        self._waiting: dict[Work, None] = {}
        self._busy: set[Account] = set()
        self._halve_at = now + HALF_LIFE_S
        self._recheck_at = self._began_at = now
        self._spent_s = self._newcomers_s = 0.0
        self._cut_short = self._may_cut_short = self._serves_a_newcomer = False

    @property
    def has_ready_work(self) -> bool:
        return bool(self._ready)

    def next_recheck(self) -> float | None:
        return self._recheck_at if self._waiting else None

    def add(self, work: Work) -> None:
        if work not in self._waiting:
            self._ready[work] = None

    def hasten(self, work: Work) -> None:
        """Add the work even if it was postponed."""
        self._waiting.pop(work, None)
        self._ready[work] = None

    def postpone(self, work: Work, now: float) -> None:
        """Leave the work until the next recheck."""
        if not self._waiting:
            self._recheck_at = now + RECHECK_S
        self._ready.pop(work, None)
        self._waiting[work] = None
        if work.loaded is None:  # It may be a player who is trying to come back.
            work.address_account.excuse_absence_until(now)

    def _call_a_reader(self, address: AddressAccount) -> None:
        """After each turn of an address whose readers wait, since a read can end only in such a turn.

        Looking at thousands of them again and again would leave no time for the reads that they wait for.
        """
        address.excuse_absence_until(self._began_at)  # Some may be players who are trying to come back.
        if address.may_begin_a_long_read:
            self.add(cast(Session, address.readers.popitem(last=False)[0]))

    def begin_batch(self, now: float) -> None:
        self._spent_s, self._began_at = 0, now
        # Never twice running, or a steady stream of light work would starve the rest.
        self._may_cut_short, self._cut_short = not self._cut_short, False
        if self._waiting and now >= self._recheck_at:
            self._ready |= self._waiting
            self._waiting.clear()
        if now >= self._halve_at:
            self._halve_at = now + HALF_LIFE_S
            for account in self._busy:
                account.busy_s = account.busy_s / 2 if account.busy_s > LIGHT_S / 100 else 0
            self._busy = {account for account in self._busy if account.busy_s}

    def batch(self) -> Iterator[Work]:
        """The ready work, lightest first, until the batch is full. What is added meanwhile comes after."""
        while self._ready and self._spent_s < BATCH_S and not self._cut_short:
            in_order = self._in_order()
            if self._newcomers_s > NEWCOMERS_S:
                in_order = [work for work in in_order if work.loaded] or in_order
            self._newcomers_s = 0
            mixed = self._may_cut_short and _is_much_busier(in_order[-1], in_order[0])
            for work in in_order:
                if self._spent_s >= BATCH_S:
                    return
                if mixed and self._spent_s and _is_much_busier(work, in_order[0]):
                    self._cut_short = True  # The light work is answered before the heavy work begins.
                    return
                del self._ready[work]
                self._serves_a_newcomer = work.loaded is None
                yield work

    def _in_order(self) -> list[Work]:
        """Of equally busy work, that whose table has longest been due a turn goes first.

        A table is due again after a round of turns as long as its own. Timers and slow commands wait two long rounds,
        so that quick commands pass them. Time taken could not order these tables: among hundreds that never pause,
        each gets less than a quiet one needs.
        """
        ready = [(work, work.loaded.account if work.loaded else work.account) for work in self._ready]
        slow = {work for work, turns in ready if turns.turn_s > QUICK_S or type(work) is DueTimer}
        ranks = {}
        for work, turns in ready:
            round_s = 2 * len(slow) * max(turns.turn_s, QUICK_S) if work in slow else len(ready) * turns.turn_s
            ranks[work] = _load(work), turns.served_at + round_s, work.account.busy_s
        return sorted(ranks, key=ranks.__getitem__)

    def charge(self, work: Work, table: TableAccount | None, seconds: float) -> None:
        self._spent_s += seconds * QUICK_WEIGHT if seconds < QUICK_S else seconds
        if self._serves_a_newcomer:
            self._newcomers_s += seconds
        for account in (work.account, work.address_account, table):
            if account:
                if not account.busy_s:
                    self._busy.add(account)
                account.busy_s += seconds
        if table:
            table.spent_s, table.spent_at = table.recent_s(self._began_at) + seconds, self._began_at
        if work not in self._waiting:
            (table or work.account).had_a_turn(self._began_at, seconds)
        if work.address_account.readers:
            self._call_a_reader(work.address_account)

    def must_wait(self, work: Work, now: float) -> bool:
        """Whether the work has to wait until it may store more, or for output to be read.

        A table or address that is over a limit holds back only its heavy connections, until it is far over.
        """
        own, address, limits = work.account, work.address_account, self._limits
        if (
            own.write_allowance.left < 0 and own.write_allowance.refill(now) < 0
        ) or work.unread_reply_bytes > REPLY_BYTES:
            return True
        worst, table = _WITHIN, work.loaded.account if work.loaded else None
        if address.write_allowance.left < 0:
            worst = _write_level(address.write_allowance, now)
        # A table whose own connections read everything does not wait for others at its address that do not.
        if address.unread_bytes and (table is None or now - table.unread_at < UNREAD_LATELY_S):
            worst = max(worst, _level(address.unread_bytes, limits.unread_bytes_per_address))
        if table and (table.write_allowance.left < 0 or table.seat_backlog or table.watcher_backlog):
            if work.watches and max(table.seat_backlog, table.watcher_backlog) > limits.unread_bytes / 16:
                return True
            # Anyone can watch, so watchers can neither use up what the seats may do nor hold up ordinary play.
            write_allowance = _write_level(table.write_allowance, now)
            watchers = min(_OVER, _level(table.watcher_backlog, limits.unread_bytes / 4))
            seats = _level(table.seat_backlog, limits.unread_bytes / 4)
            worst = max(worst, write_allowance if work.watches else min(_OVER, write_allowance), watchers, seats)
        if worst == _OVER:
            return own.busy_s > LIGHT_S or own.write_allowance.refill(now) < own.write_allowance.burst / 2
        return worst == _FAR_OVER


def _load(work: Work) -> float:
    """The same for all of an address's work, but for that of its heavy tables and connections."""
    own_s = work.account.busy_s + (work.loaded.account.busy_s if work.loaded else 0)
    return work.address_account.busy_s + (own_s - HEAVY_S if own_s > HEAVY_S else 0)


def _is_much_busier(work: Work, lightest: Work) -> bool:
    return _load(work) > max(LIGHT_S, MUCH_BUSIER * _load(lightest))


def _level(used: float, limit: float) -> int:
    if used <= limit:
        return _WITHIN
    return _OVER if used <= 1.5 * limit else _FAR_OVER


def _write_level(write_allowance: TokenBucket, now: float) -> int:
    return _level(write_allowance.burst - write_allowance.refill(now), write_allowance.burst)
