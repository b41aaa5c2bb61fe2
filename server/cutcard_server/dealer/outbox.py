"""The frames and closes that wait for the next commit. No client is told of anything before it is stored."""

from typing import NamedTuple

from cutcard.codecs import Codec
from cutcard.commands import Command
from cutcard.replies import Error, Ok
from cutcard_server.dealer.counters import Counters
from cutcard_server.dealer.delivery import SMALL_BYTES, Delivery
from cutcard_server.dealer.meter import Meter
from cutcard_server.dealer.session import Framer, Session
from cutcard_server.dealer.table_cache import LoadedTable
from cutcard_server.table import visibility
from cutcard_server.table.context import Context
from cutcard_server.table.facts import Fact

QueuedReply = tuple[Session, Codec, Command | None, Ok | Error]
"""The command is None if its frame could not be read."""


class _Close(NamedTuple):
    session: Session
    code: int
    reason: str


class Outbox:
    """Each session's own frames are in its `outbox` list."""

    def __init__(self, frame: Framer, delivery: Delivery, context: Context, meter: Meter, counters: Counters) -> None:
        self.frame = frame
        self._delivery, self._context, self._meter, self._counters = delivery, context, meter, counters
        self._sessions: list[Session] = []
        self._replies: list[QueuedReply] = []
        self._closes: list[_Close] = []

    def send(self, session: Session, frame: bytes) -> None:
        if not session.outbox:
            self._sessions.append(session)
        session.outbox.append(frame)

    def send_event(self, loaded: LoadedTable, fact: Fact) -> None:
        """Queue the fact that was just applied for each session at the table, as that session may see it."""
        public, private = visibility.events_for(fact, loaded.table.seq, loaded.codes, loaded.table.referee)
        encoded: dict[Codec, bytes] = {}
        frame = b""
        for place, session in loaded.sessions.items():
            if place in private:
                frame = self.frame(private[place], session.codec)
            elif session.codec in encoded:
                frame = encoded[session.codec]
            else:
                frame = encoded[session.codec] = self.frame(public, session.codec)
            if not session.outbox:  # This is `send`, without a call for each reader of each event.
                self._sessions.append(session)
            session.outbox.append(frame)
        self._meter.frames(len(loaded.sessions), len(frame))

    def send_asked_for(self, session: Session, frame: bytes) -> None:
        """Queue a frame that the session itself asked for. Until it has read it, its next commands may wait."""
        session.unread_reply_bytes += len(frame)
        if len(frame) > SMALL_BYTES and session.loaded:
            session.loaded.account.unread_at = self._context.now
        self._meter.frames(1, len(frame))
        self.send(session, frame)

    def reply(self, session: Session, command: Command | None, reply: Ok | Error) -> None:
        """Queue the one reply to a frame."""
        self._replies.append((session, session.codec, command, reply))
        if session.state.served:
            self.send_asked_for(session, self.frame(reply, session.codec))

    def close(self, session: Session, code: int, reason: str) -> None:
        self._closes.append(_Close(session, code, reason))

    def flush(self) -> None:
        """After a commit: hand over all the frames, in one piece for each session, and then close."""
        sessions, replies, closes = self._sessions, self._replies, self._closes
        self._sessions, self._replies, self._closes = [], [], []
        for session, _, command, reply in replies:
            session.answered += 1
            self._counters.commands[type(command), "ok" if isinstance(reply, Ok) else reply.code] += 1
        for session in sessions:
            self._delivery.send(session, session.outbox)
            session.outbox.clear()
        for close in closes:
            self._delivery.close(*close)

    def discard(self) -> list[QueuedReply]:
        """For a rollback: throw the frames away, and return the replies among them, which have to be replaced."""
        for session in self._sessions:
            session.outbox.clear()
        self._closes = [close for close in self._closes if not close.session.state.served]
        replies, self._sessions, self._replies = self._replies, [], []
        return replies
