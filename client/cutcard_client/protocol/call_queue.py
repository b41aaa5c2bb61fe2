"""The commands that have no reply yet: which may be sent now, and which must be sent again.

The dealer applies a command to whatever place the connection holds when the command arrives. Two rules keep a command
from reaching the wrong table. Each call names its session, and is refused once that session has ended. And `create`,
`join` and `leave` are blocking: nothing else is sent until they are answered.

Commands are applied in the order of their calls: one that has to be sent again goes before all that came after it.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from cutcard.commands import READS, Command, Create, Join, Leave, TableCommand
from cutcard.errors import CutcardError, NotSeated, RateLimited, Refusal, StaleId
from cutcard.events import Event
from cutcard.limits import RETRY_WINDOW
from cutcard.replies import Error, Ok
from cutcard_client.errors import Disconnected
from cutcard_client.protocol.pace import Pace

_BLOCKING = (Create, Join, Leave)


class Session(Protocol):
    """The part of `TableSession` that the channel and the call queue use."""

    ended: bool
    generation: str | None

    def resume_command(self) -> Join: ...
    def on_resumed(self, reply: Ok, *, restored: bool) -> None: ...
    def on_event(self, event: Event) -> None: ...
    def end(self, error: Disconnected | None) -> None: ...


@dataclass(eq=False, slots=True)
class Call:
    """One command and its outcome.

    Either `on_ok` or `on_error` runs before any later frame is read, even if the caller was cancelled.
    """

    command: Command
    session: Session | None = None
    on_ok: Callable[[Ok], None] | None = None
    on_error: Callable[[CutcardError], None] | None = None
    outcome: asyncio.Future[Ok | CutcardError] = field(default_factory=asyncio.Future)
    id: int = 0
    frame: bytes = b""


class CallQueue:
    """Holds each call in one of three states: waiting to be sent, unanswered, or waiting to be sent again."""

    def __init__(self, encode: Callable[[Command, int], bytes], dispatch: Callable[[], None]) -> None:
        """`dispatch` is called whenever `next_frame` may have a frame that it did not have before."""
        self._encode, self._dispatch = encode, dispatch
        self.pace = Pace()
        self._waiting: deque[Call] = deque()
        self._unanswered: deque[Call] = deque()
        self._refused: list[Call] = []
        self._delay: asyncio.TimerHandle | None = None
        self._last_id = 0

    def add(self, call: Call, *, first: bool = False) -> None:
        if first:
            self._end_delay()
            self._refused.insert(0, call)
        else:
            self._waiting.append(call)
        self._dispatch()

    def next_frame(self) -> bytes | None:
        """Return the next command that may be sent, or None.

        A command gets its id only now, because the reply to an earlier `join` may have raised `last_id`.
        """
        if self._refused and not (self._delay or self._unanswered):
            self._waiting.extendleft(reversed(self._refused))
            self._refused.clear()
        while self._waiting and not self._refused and (not self._unanswered or self._may_follow(self._waiting[0])):
            call = self._waiting.popleft()
            try:
                if call.outcome.cancelled():
                    raise Refusal("the command was cancelled")
                if call.session and call.session.ended:
                    raise NotSeated("the place was given up before this command was sent")
                call.frame = self._encode(call.command, self._last_id + 1)
            except Refusal as refusal:
                self._settle(call, refusal)
                continue
            call.id = self._last_id = self._last_id + 1
            self._unanswered.append(call)
            return call.frame
        return None

    def sent_without_id(self, call: Call, frame: bytes) -> bytes:
        """Expect the reply to a command that passes those that wait to be sent."""
        call.frame = frame
        self._unanswered.append(call)
        return frame

    def _may_follow(self, call: Call) -> bool:
        """Whether a call may be sent before those on their way are answered."""
        ahead = self._unanswered
        if len(ahead) >= RETRY_WINDOW or any(type(each.command) in _BLOCKING for each in ahead):
            return False
        return self.pace.has_room_for(each.command for each in (*ahead, call))

    def unanswered_frames(self) -> list[bytes]:
        return [call.frame for call in self._unanswered]

    def answer(self, reply: Ok | Error) -> None:
        """Settle the oldest unanswered call with this reply, or schedule a retry."""
        call = self._unanswered.popleft()  # Replies come in the order of their commands.
        self.pace.answered(call.command)
        if isinstance(reply, Ok):
            self._last_id = max(self._last_id, reply.last_id or 0)
            self._settle(call, reply)
        elif isinstance(refusal := reply.refusal(), RateLimited | StaleId) and not call.outcome.cancelled():
            # The command was not applied, so it is safe to send again under a new id.
            self._refused.append(call)
            if refusal.retry_after_ms:
                self.pace.refused()
                self._end_delay()
                self._delay = asyncio.get_running_loop().call_later(refusal.retry_after_ms / 1000, self._retry)
        else:
            self._settle(call, refusal)
        self._dispatch()

    def cancelled(self, call: Call) -> None:
        """Drop a cancelled call at once if it waits to be sent again, because other calls wait behind it."""
        if call in self._refused:
            self._end(call, Refusal("the command was cancelled"))
            self._retry()

    def on_resumed(self, last_id: int, *, restored: bool) -> None:
        """Continue from the dealer's `last_id`, and fail the calls that are no longer safe to send again.

        Another device may have sent so many commands from this place that the dealer has forgotten our unanswered ids.
        A command that was already applied would then get `stale_id`, be retried under a new id, and happen twice.
        And if the dealer was `restored` from a backup, our commands were meant for a table that is gone.
        """
        self._last_id = max(self._last_id, last_id)
        for call in [*self._unanswered, *self._refused, *self._waiting] if restored else list(self._unanswered):
            if restored and _changes_table(call.command):
                self._end(call, Disconnected("the dealer was restored from a backup before this reply came"))
            elif 0 < call.id <= last_id - RETRY_WINDOW and _changes_table(call.command):
                self._end(call, Disconnected("another connection played at this place before this reply came"))

    def finish_leaving(self) -> bool:
        """Call this when the place is gone. If a `leave` was pending, report its success and return True."""
        calls = (*self._refused, *self._unanswered, *self._waiting)
        leaves = [call for call in calls if isinstance(call.command, Leave)]
        if not leaves:
            return False
        for call in list(self._unanswered):
            if call is not leaves[0] and isinstance(call.command, TableCommand):
                self._end(call, Disconnected("the place was given up before this reply came"))
        self._end(leaves[0], Ok())
        return True

    def fail_all(self, error: Disconnected) -> None:
        calls = [*self._refused, *self._unanswered, *self._waiting]
        self._end_delay()
        for state in (self._unanswered, self._refused, self._waiting):
            state.clear()
        for call in calls:
            self._settle(call, error)

    def _end_delay(self) -> None:
        if self._delay:
            self._delay.cancel()
            self._delay = None

    def _retry(self) -> None:
        self._end_delay()
        self._dispatch()

    def _end(self, call: Call, outcome: Ok | Disconnected | Refusal) -> None:
        """Settle a call, in any state, that the dealer will not answer."""
        next(state for state in (self._refused, self._unanswered, self._waiting) if call in state).remove(call)
        self._settle(call, outcome)

    def _settle(self, call: Call, outcome: Ok | CutcardError) -> None:
        """Run the call's callback, and then wake its caller."""
        try:
            if isinstance(outcome, Ok):
                if call.on_ok:
                    call.on_ok(outcome)
            elif call.on_error:
                call.on_error(outcome)
        except Exception as error:
            outcome = Disconnected(f"the dealer sent what this client cannot follow: {error!r}")
            raise
        finally:
            if not call.outcome.done():
                call.outcome.set_result(outcome)


def _changes_table(command: Command) -> bool:
    return isinstance(command, TableCommand) and not isinstance(command, READS)
