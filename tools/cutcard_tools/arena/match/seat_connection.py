"""One seat's connection to the dealer of a served match.

A match needs neither the reference client's retries nor its check of the shuffle, since the dealer is its own child
and the tables are seeded. Those and the library's framing would be a third of this process's work.
"""

import asyncio

from cutcard.codecs import MSGPACK, Message
from cutcard.commands import Command
from cutcard.errors import CutcardError
from cutcard.events import Event, StateChanged
from cutcard.history import HistoryKeeper
from cutcard.replies import Error, Ok
from cutcard.turns import GameState, History
from cutcard.view import View, fold
from cutcard_tools.load.generator.raw_websocket import ConnectFailed, RawWebSocket, dial
from cutcard_tools.load.plan import Encoding

OPEN_S = 10


class SeatConnection:
    """Folds events only as they are read, so `view` never runs ahead into the next hand. A refusal is raised there."""

    def __init__(self, *, keeps_history: bool) -> None:
        self._keeps_history = keeps_history
        self._hand_so_far: HistoryKeeper | None = None
        self._frames: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._socket: RawWebSocket
        self._unanswered = 0
        self.view: View
        self.seq = 0
        self.happened: list[Event] = []
        """The events of the hand in play, as far as they have been read."""

    async def open(self, url: str) -> None:
        put = self._frames.put_nowait
        try:
            self._socket = await dial(url, Encoding.MSGPACK, lambda got, _: put(got), lambda: put(None), OPEN_S)
        except ConnectFailed as error:
            raise CutcardError(f"the match cannot reach its dealer: {error}") from None

    def history(self) -> History | None:
        return self._hand_so_far.history(self.view) if self._hand_so_far else None

    def close(self) -> None:
        self._socket.close()

    def send(self, command: Command) -> None:
        self._unanswered += 1
        self._socket.send(MSGPACK.encode(command))

    async def change_place(self, command: Command) -> Ok:
        """Send a `create`, `join` or `leave`, and pass over the events before its reply."""
        self.send(command)
        while not isinstance(reply := await self._read(), Ok) or self._unanswered:
            pass
        if reply.view and reply.seq is not None:
            self.view, self.seq, self.happened = reply.view, reply.seq, []
            self._hand_so_far = HistoryKeeper(reply.view) if self._keeps_history else None
        return reply

    async def read_state(self) -> GameState:
        """Read up to the next state of the game."""
        while True:
            if isinstance(event := await self._read(), Event):
                if event.seq != self.seq + 1:
                    raise CutcardError(f"the dealer sent event {event.seq} after event {self.seq}")
                fold(self.view, event)
                if self._hand_so_far:
                    self._hand_so_far.follow(event, self.view)
                self.seq = event.seq
                self.happened.append(event)
                if type(event) is StateChanged:
                    if event.state.stopped:
                        raise CutcardError(f"the game stopped: {event.state.stopped}")
                    return event.state

    async def read_to(self, seq: int) -> None:
        """Read up to the state that another seat has reached."""
        while self.seq < seq:
            await self.read_state()

    async def _read(self) -> Message | None:
        if (frame := await self._frames.get()) is None:
            raise CutcardError("the match lost its dealer")
        message = MSGPACK.message(frame)
        if type(message) is Ok or type(message) is Error:
            self._unanswered -= 1
        if type(message) is Error:
            raise message.refusal()
        return message
