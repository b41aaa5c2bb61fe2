"""The frames and closes that wait for the next commit. No client is told of anything before it is stored."""

from typing import NamedTuple

from cutcard.codecs import Codec
from cutcard.commands import Command
from cutcard.replies import Error, Ok
from cutcard_server.dealer.counters import Counters
from cutcard_server.dealer.delivery import SMALL_BYTES, Delivery
from cutcard_server.dealer.lifecycle import State
from cutcard_server.dealer.session import Framer, LoadedTable, Session
from cutcard_server.engine.context import Context
from cutcard_server.engine.visibility import EventVersions
from cutcard_server.quota.meter import Meter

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

    def send_events(self, loaded: LoadedTable, events: list[EventVersions]) -> None:
        """Queue these events for each session at the table, as that session may see them.

        Sessions that see only the public versions get the very same bytes, so most of a table costs next to nothing.
        """
        see_more: set[int] = set()
        for _, private in events:
            see_more.update(private)
        public_frames: dict[Codec, list[bytes]] = {}
        all_public: dict[Codec, bytes] = {}
        frames = b""
        for place, session in loaded.sessions.items():
            if place in see_more:
                frames = self._frames_for(place, session.codec, events, public_frames)
            elif not (frames := all_public.get(session.codec, b"")):
                frames = all_public[session.codec] = self._frames_for(place, session.codec, events, public_frames)
            if not session.outbox:  # This is `send`, without a call for each reader.
                self._sessions.append(session)
            session.outbox.append(frames)
        self._meter.frames(len(loaded.sessions), len(frames))

    def _frames_for(
        self, place: int, codec: Codec, events: list[EventVersions], public_frames: dict[Codec, list[bytes]]
    ) -> bytes:
        """`public_frames` keeps each event's public frame, once a reader has needed it."""
        if codec not in public_frames:
            public_frames[codec] = [b""] * len(events)
        known, frames = public_frames[codec], []
        for index, (public, private) in enumerate(events):
            if place in private:
                frame = self.frame(private[place], codec)
            elif not (frame := known[index]):
                frame = known[index] = self.frame(public, codec)
            frames.append(frame)
        return b"".join(frames)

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
        if session.state is State.OPEN:
            self.send_asked_for(session, self.frame(reply, session.codec))

    def close(self, session: Session, code: int, reason: str) -> None:
        self._closes.append(_Close(session, code, reason))

    def flush(self) -> None:
        """After a commit: hand over all the frames, in one piece for each session, and then close."""
        sessions, replies, closes = self._sessions, self._replies, self._closes
        self._sessions, self._replies, self._closes = [], [], []
        for session, _, command, reply in replies:
            session.answered += 1
            self._counters.commands[type(command), reply.code if type(reply) is Error else "ok"] += 1
        deliver = self._delivery.send
        for session in sessions:
            deliver(session, frames := session.outbox)
            frames.clear()
        for close in closes:
            self._delivery.close(*close)

    def discard(self) -> list[QueuedReply]:
        """For a rollback: throw the frames away, and return the replies among them, which have to be replaced."""
        for session in self._sessions:
            session.outbox.clear()
        self._closes = [close for close in self._closes if not close.session.state.served]
        replies, self._sessions, self._replies = self._replies, [], []
        return replies
