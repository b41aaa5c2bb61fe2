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
from cutcard_client.errors import Disconnected, Kicked
from cutcard_client.fairness.round_log import RoundLog
from cutcard_client.protocol.call_queue import Call
from cutcard_client.protocol.channel import Channel

UNREAD_EVENTS = 10_000
"""Events kept for a program that does not read them. Past this the oldest go; the view stays right."""


class Refreshed(Event, frozen=True, kw_only=True):
    """Made by the client: it was away too long to be sent the events that it missed, and has a fresh view."""


class TableSession:
    """What the channel hears, folded in."""

    def __init__(self, channel: Channel, reply: Ok, *, cuts: bool) -> None:
        assert reply.table and reply.token and reply.view and reply.place is not None and reply.seq is not None
        self.code, self.token, self.place = reply.table, reply.token, reply.place
        self.view, self.seq = reply.view, reply.seq
        self.round_log = RoundLog(Start(self.code, self.place, self.seq, self.view))
        self.unread: deque[Event] = deque(maxlen=UNREAD_EVENTS)
        self.changed = asyncio.Event()
        self.ended = False
        self.error: Disconnected | None = None
        self.cutting: set[asyncio.Task[None]] = set()
        self.channel = channel
        self._missed_until = self.seq
        self._cuts = cuts and seat_of(self.place) is not None
        self._clock(reply)
        channel.session = self
        self._cut()

    async def request(self, command: commands.Command) -> Ok:
        if self.ended:
            raise self.error or NotSeated("this place has been given up, or its client closed")
        call = Call(command, self)
        if isinstance(command, commands.Shuffle):
            self.round_log.shuffles_asked += 1
            call.on_ok, call.on_error = self._own_shuffle, self._shuffle_failed
        try:
            return await self.channel.call(call)
        except Refusal:
            if self.error:
                raise self.error from None
            raise

    def _own_shuffle(self, reply: Ok) -> None:
        """The reply settles it, where a shuffle from this place's other device was taken for the one asked here."""
        self.round_log.evidence.unasked.discard(reply.seq or 0)

    def _shuffle_failed(self, error: CutcardError) -> None:
        """A shuffle that was refused or never sent must not excuse one that the dealer makes in this place's name."""
        if isinstance(error, Refusal) and self.round_log.shuffles_asked:
            self.round_log.shuffles_asked -= 1

    def resume_command(self) -> commands.Join:
        return commands.Join(table=self.code, token=self.token, after=self.seq)

    def _clock(self, reply: Ok) -> None:
        """Note the turn that a game's clock is running for, and when it will run out."""
        state, due_ms = reply.view and reply.view.state, reply.due_ms
        self.clocked = state.turn if state else 0
        self.due = None if due_ms is None else time.monotonic() + due_ms / 1000

    def on_resumed(self, reply: Ok) -> None:
        self._clock(reply)
        self._missed_until = reply.seq or 0
        if reply.missed is None and reply.view and reply.seq is not None:
            self.view, self.seq = reply.view, reply.seq
            self.round_log.skip_to(self.seq, self.view)
            self._notify(Refreshed(seq=self.seq))
            self._cut()

    def on_event(self, event: Event) -> None:
        if event.seq != self.seq + 1:
            raise Disconnected(f"the dealer sent event {event.seq} after event {self.seq}")
        fold(self.view, event)
        self.seq = event.seq
        if self._asked_elsewhere(event):
            self.round_log.skip_to(self.seq, self.view)
        else:
            self.round_log.add_event(event, self.view)
        self._notify(event)
        if isinstance(event, events.Shuffled):
            self._cut()
        elif isinstance(event, events.StateChanged) and event.state.turn > self.clocked:
            self.clocked, self.due = event.state.turn, time.monotonic() + self.view.options["clock_s"]
        elif isinstance(event, events.Left) and event.place == self.place:
            self.end(Kicked("the host took this place away") if event.kicked else None)

    def _asked_elsewhere(self, event: Event) -> bool:
        """While this client was away, another device may have held the token, so such a shuffle convicts nobody."""
        return (
            event.seq <= self._missed_until
            and isinstance(event, events.Shuffled)
            and (event.cause, event.by, self.round_log.shuffles_asked) == ("asked", self.place, 0)
        )

    def end(self, error: Disconnected | None) -> None:
        self.ended, self.error, self.channel.session = True, error, None
        self._notify(None)

    def _notify(self, event: Event | None) -> None:
        if event:
            self.unread.append(event)
        self.changed.set()
        self.changed.clear()

    def _cut(self) -> None:
        root = self.view.root
        if self._cuts and root and (cut := self.round_log.new_cut(root)):
            task = asyncio.create_task(self._send_cut(root, cut))
            self.cutting.add(task)
            task.add_done_callback(self.cutting.discard)

    async def _send_cut(self, root: str, cut: str) -> None:
        with suppress(CutcardError):  # A shuffle never waits, so a cut can be too late. The verdict then says so.
            await self.request(commands.Cut(root=root, cut=cut))
            self.round_log.evidence.acknowledged.add(root)
