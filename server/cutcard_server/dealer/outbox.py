"""The frames and closes that wait for the next commit. No client is told of anything before it is stored."""

from time import perf_counter

from cutcard.codecs import Codec
from cutcard.commands import Command
from cutcard.replies import Error, Ok
from cutcard_server.dealer.counters import Counters
from cutcard_server.dealer.delivery import SMALL_BYTES, Delivery
from cutcard_server.dealer.session import Framer, LoadedTable, Session
from cutcard_server.engine import visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact
from cutcard_server.quota.accounts import Meter

QueuedReply = tuple[Session, Codec, Command | None, Ok | Error, float]
"""The command is None if its frame could not be read. Last comes the time at which that arrived."""


class Outbox:
    """Each session's own frames are in its `outbox` list."""

    def __init__(self, frame: Framer, delivery: Delivery, context: Context, meter: Meter, counters: Counters) -> None:
        self.frame = frame
        self._delivery, self._context, self._meter, self._counters = delivery, context, meter, counters
        self._sessions: list[Session] = []
        self._replies: list[QueuedReply] = []
        self._closes: list[tuple[Session, int, str]] = []

    def send(self, session: Session, frame: bytes) -> None:
        if not session.outbox:
            self._sessions.append(session)
        session.outbox.append(frame)

    def send_events(self, loaded: LoadedTable, told: list[Fact]) -> None:
        """Queue the events of the table's latest facts for each session there, as that session may see them.

        Sessions that see only the public versions get the very same bytes, so most of a table costs next to nothing.
        """
        encoded: dict[Codec, tuple[bytes, dict[int, bytes]]] = {}
        codec, frames = None, b""
        for place, session in loaded.sessions.items():
            if session.codec is not codec:
                if (codec := session.codec) not in encoded:
                    encoded[codec] = self._encode(loaded, told, codec)
                public, own = encoded[codec]
            if not session.outbox:  # This is `send`, without a call for each reader.
                self._sessions.append(session)
            session.outbox.append(frames := own.get(place, public))
        self._meter.frames(len(loaded.sessions), len(frames))

    def _encode(self, loaded: LoadedTable, told: list[Fact], codec: Codec) -> tuple[bytes, dict[int, bytes]]:
        """The public frames, and those of each place that reads this codec and sees more."""
        table, sessions, frame = loaded.table, loaded.sessions, self.frame
        public: list[bytes] = []
        own: dict[int, list[tuple[int, bytes]]] = {}
        for seq, fact in enumerate(told, table.seq + 1 - len(told)):
            event, private = visibility.events_for(fact, seq, loaded.codes, table.referee, loaded.narrator)
            readers = len(sessions)
            for place in private:
                if place in sessions and sessions[place].codec is codec:
                    own.setdefault(place, []).append((len(public), frame(private[place], codec)))
                    readers -= 1
            public.append(frame(event, codec) if readers else b"")
        joined = {}
        for place, differences in own.items():
            frames = public.copy()
            for index, different in differences:
                frames[index] = different
            joined[place] = b"".join(frames)
        return b"".join(public), joined

    def send_asked_for(self, session: Session, frame: bytes) -> None:
        """Queue a frame that the session itself asked for. Until it has read it, its next commands may wait."""
        session.unread_reply_bytes += len(frame)
        if len(frame) > SMALL_BYTES and session.loaded:
            session.loaded.account.unread_at = self._context.now
        self._meter.frames(1, len(frame))
        self.send(session, frame)

    def reply(self, session: Session, command: Command | None, reply: Ok | Error) -> None:
        """Queue the one reply to a frame."""
        self._replies.append((session, session.codec, command, reply, session.arrived_at))
        if session.connected and session.served:
            self.send_asked_for(session, self.frame(reply, session.codec))

    def close(self, session: Session, code: int, reason: str) -> None:
        self._closes.append((session, code, reason))

    def flush(self) -> None:
        """After a commit: hand over all the frames, in one piece for each session, and then close."""
        sessions, replies, closes = self._sessions, self._replies, self._closes
        self._sessions, self._replies, self._closes = [], [], []
        counters, now = self._counters, perf_counter()
        for session, _, command, reply, arrived_at in replies:
            session.answered += 1
            counters.commands[type(command), reply.code if type(reply) is Error else "ok"] += 1
            counters.command_time.add(now - arrived_at)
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
        self._closes = [close for close in self._closes if not close[0].served]
        replies, self._sessions, self._replies = self._replies, [], []
        return replies
