"""The commands that have no reply yet: which may be sent now, and which must be sent again.

The dealer applies a command to whatever place the connection holds when the command arrives. Two rules keep a command
from reaching the wrong table. Each call names its session, and is refused once that session has ended. And `create`,
`join` and `leave` are blocking: nothing else is sent until they are answered.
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

_BLOCKING = (Create, Join, Leave)


class Session(Protocol):
    """The part of `TableSession` that the channel and the call queue use."""

    ended: bool

    def resume_command(self) -> Join: ...
    def on_resumed(self, reply: Ok) -> None: ...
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
    """Holds each call in one of three states: waiting to be sent, unanswered, or delayed before a retry."""

    def __init__(self, encode: Callable[[Command, int], bytes], dispatch: Callable[[], None]) -> None:
        """`dispatch` is called whenever `next_frame` may have a frame that it did not have before."""
        self._encode, self._dispatch = encode, dispatch
        self._waiting: deque[Call] = deque()
        self._unanswered: deque[Call] = deque()
        self._delayed: dict[Call, asyncio.TimerHandle] = {}
        self._blocking: Call | None = None
        self._last_id = 0

    def add(self, call: Call, *, first: bool = False) -> None:
        if first or call is self._blocking:
            # The blocking call stays at the front, or nothing would ever be sent.
            self._waiting.insert(1 if self._waiting and self._waiting[0] is self._blocking else 0, call)
        else:
            self._waiting.append(call)
        self._dispatch()

    def next_frame(self) -> bytes | None:
        """Return the next command that may be sent, or None.

        A command gets its id only now, because the reply to an earlier `join` may have raised `last_id`.
        """
        while self._waiting and len(self._unanswered) < RETRY_WINDOW and self._blocking in (None, self._waiting[0]):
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
            if type(call.command) in _BLOCKING:
                self._blocking = call
            return call.frame
        return None

    def unanswered_frames(self) -> list[bytes]:
        return [call.frame for call in self._unanswered]

    def answer(self, reply: Ok | Error) -> None:
        """Settle the oldest unanswered call with this reply, or schedule a retry."""
        call = self._unanswered.popleft()  # Replies come in the order of their commands.
        if isinstance(reply, Ok):
            self._last_id = max(self._last_id, reply.last_id or 0)
            self._settle(call, reply)
        elif isinstance(refusal := reply.refusal(), RateLimited | StaleId) and not call.outcome.cancelled():
            # The command was not applied, so it is safe to send again under a new id.
            self._delay(call, (refusal.retry_after_ms or 0) / 1000)
        else:
            self._settle(call, refusal)
        self._dispatch()

    def cancelled(self, call: Call) -> None:
        """Drop a cancelled call at once if it is delayed, because other calls may be waiting behind it."""
        if timer := self._delayed.pop(call, None):
            timer.cancel()
            self._settle(call, Refusal("the command was cancelled"))
            self._dispatch()

    def on_resumed(self, last_id: int) -> None:
        """Continue from the dealer's `last_id`, and fail the calls that are no longer safe to send again.

        Another device may have sent so many commands from this place that the dealer has forgotten our unanswered ids.
        A command that was already applied would then get `stale_id`, be retried under a new id, and happen twice.
        """
        self._last_id = max(self._last_id, last_id)
        for call in list(self._unanswered):
            if call.id <= last_id - RETRY_WINDOW and _changes_table(call.command):
                self._end(call, Disconnected("another connection played at this place before this reply came"))

    def finish_leaving(self) -> bool:
        """Call this when the place is gone. If a `leave` was pending, report its success and return True."""
        calls = (*self._unanswered, *self._delayed, *self._waiting)
        leaves = [call for call in calls if isinstance(call.command, Leave)]
        if not leaves:
            return False
        for call in list(self._unanswered):
            if call is not leaves[0] and isinstance(call.command, TableCommand):
                self._end(call, Disconnected("the place was given up before this reply came"))
        self._end(leaves[0], Ok())
        return True

    def fail_all(self, error: Disconnected) -> None:
        calls = [*self._unanswered, *self._delayed, *self._waiting]
        for timer in self._delayed.values():
            timer.cancel()
        for state in (self._unanswered, self._delayed, self._waiting):
            state.clear()
        for call in calls:
            self._settle(call, error)

    def _delay(self, call: Call, seconds: float) -> None:
        # A delayed `leave` keeps blocking, because a `create` or `join` that overtook it would be refused.
        if call is self._blocking and not isinstance(call.command, Leave):
            self._blocking = None
        self._delayed[call] = asyncio.get_running_loop().call_later(seconds, self._retry, call)

    def _retry(self, call: Call) -> None:
        del self._delayed[call]
        self.add(call)

    def _end(self, call: Call, outcome: Ok | Disconnected) -> None:
        """Settle a call, in any state, that the dealer will not answer."""
        if timer := self._delayed.pop(call, None):
            timer.cancel()
        else:
            (self._unanswered if call in self._unanswered else self._waiting).remove(call)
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
            if call is self._blocking:
                self._blocking = None
            if not call.outcome.done():
                call.outcome.set_result(outcome)


def _changes_table(command: Command) -> bool:
    return isinstance(command, TableCommand) and not isinstance(command, READS)
