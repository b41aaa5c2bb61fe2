"""Gives committed frames to their connections, as fast as each one reads them.

Frames for a reader that is behind stay here, where all readers of an event share one copy. How far behind it is goes
on the accounts of its table and address, and the scheduler holds back whoever would add more. So a seat that keeps
reading is never dropped, whatever others send. A watcher holds back only heavy traffic, so it must keep up with play.
"""

import asyncio
import logging
from collections import deque
from dataclasses import dataclass, field

from cutcard.limits import FIRST_WATCHER
from cutcard.replies import CloseCode
from cutcard_server.dealer.counters import Counters
from cutcard_server.dealer.session import WINDOW_BYTES, Session
from cutcard_server.engine.context import Context
from cutcard_server.quota.accounts import TableAccount

log = logging.getLogger("cutcard")

POLL_S = 0.02
"""How often a reader that is behind is looked at."""

PROMPT_BYTES = 65_536
"""A watcher keeps up if it reads this much in a third of `ping_s`. A seat need only read a byte in two thirds."""

SMALL_BYTES = 4_096

WRITE_COST_BYTES = 10_000
ROUND_BYTES = 10_000_000
"""So much is written before the event loop gets a turn. A write itself costs as much as `WRITE_COST_BYTES`."""


@dataclass(slots=True)
class _Backlog:
    """One connection's output that it has not read. `queued` and `read` count bytes from when it fell behind."""

    queued: int
    written: int
    write_ends: list[int]
    """Where each unfinished write ends. A transport may keep all of a write in memory until its last byte."""
    read_at: float
    prompt_at: float
    near_at: float
    """When it last read anything, last read `PROMPT_BYTES`, and was last within `unread_bytes`."""
    frames: deque[bytes] = field(default_factory=deque)
    read: int = 0
    freed: int = 0
    prompt_from: int = 0
    replies: int = 0
    replies_end: int = 0


class Delivery:
    """It runs on the event loop's timers, so it goes on while the dealer waits for its store."""

    def __init__(self, context: Context, counters: Counters) -> None:
        self._context, self._counters = context, counters
        self._behind: dict[Session, _Backlog] = {}
        self._held_tables: set[TableAccount] = set()
        self._round_bytes = 0
        self._timer: asyncio.TimerHandle | None = None
        self._soon: asyncio.Handle | None = None

    def begin_round(self) -> None:
        self._round_bytes = 0

    def send(self, session: Session, frames: list[bytes]) -> None:
        """Deliver these frames, which include every reply that has been queued for the session."""
        if not session.connected:
            session.unread_reply_bytes = 0
            return
        size = len(frames[0]) if len(frames) == 1 else sum(map(len, frames))
        if size <= SMALL_BYTES and session not in self._behind and self._round_bytes < ROUND_BYTES:
            self._round_bytes += size + WRITE_COST_BYTES
            if not session.transport.send(b"".join(frames)):
                session.unread_reply_bytes = 0
                return
            frames, size = [], 0
        if (backlog := self._behind.get(session)) is None:
            written, now = session.transport.buffered(), self._context.now
            backlog = self._behind[session] = _Backlog(written, written, [written], now, now, now)
            session.address_account.unread_bytes += backlog.queued
        backlog.frames += frames
        backlog.queued += size
        session.address_account.unread_bytes += size
        if session.unread_reply_bytes != backlog.replies:
            backlog.replies, backlog.replies_end = session.unread_reply_bytes, backlog.queued
        self._update(session, backlog)

    def unread(self, session: Session) -> int:
        backlog = self._behind.get(session)
        return backlog.queued - backlog.read if backlog else 0

    def holds_replies(self, session: Session) -> bool:
        """Whether a reply to the session has yet to be written to its transport."""
        backlog = self._behind.get(session)
        return backlog is not None and backlog.written < backlog.replies_end

    def close(self, session: Session, code: int, reason: str) -> None:
        """Close the connection after the frames that it can take now. Its client gets the rest by resuming."""
        if backlog := self._behind.get(session):
            self._write(session, backlog)
        self.forget(session)
        session.served = False
        session.transport.close(code, reason)

    def forget(self, session: Session) -> None:
        session.unread_reply_bytes = 0
        if backlog := self._behind.pop(session, None):
            session.address_account.unread_bytes -= backlog.queued - backlog.freed

    def stop(self) -> None:
        for handle in (self._timer, self._soon):
            if handle:
                handle.cancel()

    def _poll(self) -> None:
        self.stop()
        self._timer = self._soon = None
        self.begin_round()
        for table in self._held_tables:
            table.seat_backlog = table.watcher_backlog = 0
        self._held_tables.clear()
        for session, backlog in list(self._behind.items()):
            self._update(session, backlog)

    def _update(self, session: Session, backlog: _Backlog) -> None:
        """Write what the connection can take, see what it has read, and act on how far behind it is."""
        transport, loop = session.transport, asyncio.get_running_loop()
        if backlog.frames and transport.writable():
            if self._round_bytes < ROUND_BYTES:
                self._write(session, backlog)
                self._behind[session] = self._behind.pop(session)  # The others go first in the next round.
            elif self._soon is None:
                self._soon = loop.call_soon(self._poll)
        self._note_progress(session, backlog, transport.buffered())
        unread = backlog.queued - backlog.read
        if not unread:
            del self._behind[session]
            return
        if self._timer is None:
            self._timer = loop.call_later(POLL_S, self._poll)
        self._hold_back_or_drop(session, backlog, unread - backlog.replies)

    def _hold_back_or_drop(self, session: Session, backlog: _Backlog, event_bytes: int) -> None:
        limits, now = self._context.limits, self._context.now
        table, patience_s = session.loaded.account if session.loaded else None, limits.ping_s / 3
        if table:
            table.unread_at = now
        if event_bytes <= limits.unread_bytes:
            backlog.near_at = now
        seat_still_reads = session.place < FIRST_WATCHER and now - backlog.read_at < 2 * patience_s
        keeps_up = now - min(backlog.prompt_at, backlog.near_at) < patience_s
        if table and seat_still_reads:
            table.seat_backlog = max(table.seat_backlog, event_bytes)
            self._held_tables.add(table)
        elif keeps_up:
            if table:
                table.watcher_backlog = max(table.watcher_backlog, event_bytes)
                self._held_tables.add(table)
        elif event_bytes > limits.unread_bytes:
            self._drop(session, "unread_bytes")
        elif session.address_account.unread_bytes > limits.unread_bytes_per_address:
            self._drop(session, "unread_bytes_per_address")
        elif now - backlog.read_at > 2 * limits.ping_s:
            self._drop(session, "ping_s")

    def _write(self, session: Session, backlog: _Backlog) -> None:
        frames = backlog.frames
        while frames and session.transport.writable():
            chunk, size = [], 0
            while frames and size < WINDOW_BYTES:
                chunk.append(frames.popleft())
                size += len(chunk[-1])
            backlog.written += size
            backlog.write_ends.append(backlog.written)
            session.transport.send(b"".join(chunk))
            self._round_bytes += size + WRITE_COST_BYTES

    def _note_progress(self, session: Session, backlog: _Backlog, buffered: int) -> None:
        now, read = self._context.now, backlog.written - buffered
        if read > backlog.read:
            backlog.read, backlog.read_at = read, now
        while backlog.write_ends and backlog.write_ends[0] <= backlog.read:
            session.address_account.unread_bytes -= backlog.write_ends[0] - backlog.freed
            backlog.freed = backlog.write_ends.pop(0)
        if not buffered or backlog.read - backlog.prompt_from >= PROMPT_BYTES:
            backlog.prompt_from, backlog.prompt_at, backlog.read_at = backlog.read, now, now
        replies = min(backlog.replies, max(0, backlog.replies_end - backlog.read))
        session.unread_reply_bytes -= backlog.replies - replies
        backlog.replies = replies

    def _drop(self, session: Session, limit: str) -> None:
        reason = f"this client has stopped reading; the limit {limit} is {getattr(self._context.limits, limit)}"
        log.warning("dropped a connection from %s: %s", session.address, reason)
        self._counters.slow_readers += 1
        # It may not learn of this at once, so its absence counts only from later.
        session.address_account.excuse_absence_until(self._context.now + self._context.limits.ping_s)
        self.close(session, CloseCode.RESUME, reason)
