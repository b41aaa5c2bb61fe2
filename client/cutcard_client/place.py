"""A client's place at a table: the view kept current, the events not yet read, and the cuts sent unasked."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from cutcard import commands, events
from cutcard.errors import CutcardError, NotSeated, Refusal
from cutcard.events import Event
from cutcard.records import Start
from cutcard.replies import Ok
from cutcard.view import fold, seat_of
from cutcard_client.calls import Call
from cutcard_client.channel import Channel
from cutcard_client.errors import Disconnected, Kicked
from cutcard_client.witness import Witness

UNREAD_EVENTS = 10_000
"""Events kept for a program that does not read them. Past this the oldest go; the view stays right."""


class Refreshed(Event, frozen=True, kw_only=True):
    """Made by the client: it was away too long to be sent the events that it missed, and has a fresh view."""


class Place:
    """What the channel hears, folded in."""

    def __init__(self, channel: Channel, welcome: Ok, *, cuts: bool) -> None:
        assert (
            welcome.table and welcome.token and welcome.view and welcome.place is not None and welcome.seq is not None
        )
        self.code, self.token, self.number = welcome.table, welcome.token, welcome.place
        self.view, self.seq = welcome.view, welcome.seq
        self.witness = Witness(Start(self.code, self.number, self.seq, self.view))
        self.unread: deque[Event] = deque(maxlen=UNREAD_EVENTS)
        self.changed = asyncio.Event()
        self.over = False
        self.error: Disconnected | None = None
        self.cutting: set[asyncio.Task[None]] = set()
        self.channel = channel
        self._missed_until = self.seq
        self._cuts = cuts and seat_of(self.number) is not None
        self._clock(welcome)
        channel.place = self
        self._cut()

    async def request(self, command: commands.Command) -> Ok:
        if self.over:
            raise self.error or NotSeated("this place has been given up, or its client closed")
        call = Call(command, self)
        if isinstance(command, commands.Shuffle):
            self.witness.shuffles_asked += 1
            call.on_ok, call.on_error = self._own_shuffle, self._shuffle_failed
        try:
            return await self.channel.call(call)
        except Refusal:
            if self.error:
                raise self.error from None
            raise

    def _own_shuffle(self, reply: Ok) -> None:
        """The reply settles it, where a shuffle from this place's other device was taken for the one asked here."""
        self.witness.memory.unasked.discard(reply.seq or 0)

    def _shuffle_failed(self, error: CutcardError) -> None:
        """A shuffle that was refused or never sent must not excuse one that the dealer makes in this place's name."""
        if isinstance(error, Refusal) and self.witness.shuffles_asked:
            self.witness.shuffles_asked -= 1

    def resumption(self) -> commands.Join:
        return commands.Join(table=self.code, token=self.token, after=self.seq)

    def _clock(self, welcome: Ok) -> None:
        """Note the turn that a game's clock is running for, and when it will run out."""
        state, due_ms = welcome.view and welcome.view.state, welcome.due_ms
        self.clocked = state.turn if state else 0
        self.due = None if due_ms is None else time.monotonic() + due_ms / 1000

    def resumed(self, reply: Ok) -> None:
        self._clock(reply)
        self._missed_until = reply.seq or 0
        if reply.missed is None and reply.view and reply.seq is not None:
            self.view, self.seq = reply.view, reply.seq
            self.witness.lost_track(self.seq, self.view)
            self._announce(Refreshed(seq=self.seq))
            self._cut()

    def heard(self, event: Event) -> None:
        if event.seq != self.seq + 1:
            raise Disconnected(f"the dealer sent event {event.seq} after event {self.seq}")
        fold(self.view, event)
        self.seq = event.seq
        if self._asked_elsewhere(event):
            self.witness.lost_track(self.seq, self.view)
        else:
            self.witness.saw(event, self.view)
        self._announce(event)
        if isinstance(event, events.Shuffled):
            self._cut()
        elif isinstance(event, events.StateChanged) and event.state.turn > self.clocked:
            self.clocked, self.due = event.state.turn, time.monotonic() + self.view.options["clock_s"]
        elif isinstance(event, events.Left) and event.place == self.number:
            self.ended(Kicked("the host took this place away") if event.kicked else None)

    def _asked_elsewhere(self, event: Event) -> bool:
        """While this client was away, another device may have held the token, so such a shuffle convicts nobody."""
        return (
            event.seq <= self._missed_until
            and isinstance(event, events.Shuffled)
            and (event.cause, event.by, self.witness.shuffles_asked) == ("asked", self.number, 0)
        )

    def ended(self, error: Disconnected | None) -> None:
        self.over, self.error, self.channel.place = True, error, None
        self._announce(None)

    def _announce(self, event: Event | None) -> None:
        if event:
            self.unread.append(event)
        self.changed.set()
        self.changed.clear()

    def _cut(self) -> None:
        root = self.view.root
        if self._cuts and root and (cut := self.witness.new_cut(root)):
            task = asyncio.create_task(self._send_cut(root, cut))
            self.cutting.add(task)
            task.add_done_callback(self.cutting.discard)

    async def _send_cut(self, root: str, cut: str) -> None:
        with suppress(CutcardError):  # A shuffle never waits, so a cut can be too late. The verdict then says so.
            await self.request(commands.Cut(root=root, cut=cut))
            self.witness.memory.acknowledged.add(root)
