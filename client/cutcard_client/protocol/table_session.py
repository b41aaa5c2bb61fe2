"""A client's place at one table: it folds each event into the view, and says where to resume after a break."""

import asyncio
from collections import deque

from cutcard.commands import Command, Join
from cutcard.errors import NotSeated, Refusal
from cutcard.events import Event, Left, Reseated
from cutcard.replies import Ok
from cutcard.view import fold
from cutcard_client.errors import Disconnected, Kicked
from cutcard_client.protocol.call_queue import Call
from cutcard_client.protocol.channel import Channel

UNREAD_EVENTS = 10_000
"""How many unread events are kept. Beyond that the oldest are dropped, which does not affect the view."""


class Refreshed(Event, frozen=True, kw_only=True):
    """The client could not be sent the events that it missed, and took a fresh view. It makes this event itself."""

    restored: bool = False
    """Whether that is because the dealer's store has gone back in time."""


class SessionObserver:
    """A base class for optional features that follow a session. Each method runs before the next frame is read."""

    def on_call(self, call: Call) -> None:
        """A command is about to be queued."""

    def on_event(self, event: Event) -> None:
        """An event has been folded into the view."""

    def on_resumed(self, reply: Ok, refreshed: Refreshed | None) -> None:
        """The session has resumed. If `refreshed`, its view was replaced; otherwise the missed events follow."""


class TableSession:
    """The state of one place, from the reply to `create` or `join` until the place is given up or lost."""

    def __init__(self, channel: Channel, reply: Ok) -> None:
        """Make this in the `on_ok` of the `create` or `join`, so that no event arrives before it exists."""
        assert reply.table and reply.token and reply.view and reply.place is not None and reply.seq is not None
        self.code, self.token, self.place = reply.table, reply.token, reply.place
        self.view, self.seq = reply.view, reply.seq
        self.first_seq = reply.seq
        self.missed_until = reply.seq
        """The events up to this seq happened while the client was away."""
        self.generation = reply.generation
        self.pledge: str | None = None
        self.unread: deque[Event] = deque(maxlen=UNREAD_EVENTS)
        self._changed = asyncio.Event()
        self.observers: list[SessionObserver] = []
        self.ended = False
        self.error: Disconnected | None = None
        self.channel = channel
        channel.session = self

    async def request(self, command: Command) -> Ok:
        """Send a command from this place, and return its reply. Its events are in the view by then."""
        if self.ended:
            raise self.error or NotSeated("this place has been given up, or its client closed")
        call = Call(command, self)
        for observer in self.observers:
            observer.on_call(call)
        try:
            return await self.channel.call(call)
        except Refusal:
            if self.error:  # The loss of the place explains more than the refusal that followed from it.
                raise self.error from None
            raise

    def on_event(self, event: Event) -> None:
        """Fold the next event into the view. Events are numbered without gaps."""
        if event.seq != self.seq + 1:
            raise Disconnected(f"the dealer sent event {event.seq} after event {self.seq}")
        fold(self.view, event)
        self.seq = event.seq
        if type(event) is Reseated:
            self.place = event.place_after(self.place)
        self.unread.append(event)
        self._wake_readers()
        for observer in self.observers:
            observer.on_event(event)
        if type(event) is Left and event.place == self.place:
            self.end(Kicked("the host took this place away") if event.kicked else None)

    def resume_command(self) -> Join:
        """The command that takes this place back on a new socket, and asks for the events that were missed."""
        return Join(table=self.code, token=self.token, after=self.seq, generation=self.generation, pledge=self.pledge)

    def on_resumed(self, reply: Ok, *, restored: bool) -> None:
        """With `missed`, the missed events follow and are folded as usual. Without it, take the reply's view."""
        self.missed_until, refreshed = reply.seq or 0, None
        if reply.missed is None and reply.view and reply.seq is not None and reply.place is not None:
            self.view, self.seq, self.place = reply.view, reply.seq, reply.place
            self.unread.append(refreshed := Refreshed(seq=self.seq, restored=restored))
            self._wake_readers()
        for observer in self.observers:
            observer.on_resumed(reply, refreshed)

    def end(self, error: Disconnected | None) -> None:
        """End the session. `error` says why the place was lost, or is None if the client gave it up."""
        self.ended, self.error, self.channel.session = True, error, None
        self._wake_readers()

    async def changed(self) -> None:
        """Wait for the next event, or the session's end."""
        await self._changed.wait()

    def _wake_readers(self) -> None:
        self._changed.set()
        self._changed.clear()
