"""Interrupts a call that goes on for too long, with an alarm signal.

That needs `setitimer`, which Windows lacks, and the main thread. Elsewhere the call simply runs.

The alarm ticks while the call runs. A tick counts the CPU time used since the last one, or one tick's length if the
thread has waited for something. A process that is paused or starved of CPU therefore uses next to none of its time.
"""

import _signal  # type: ignore[import-not-found]  # `signal.signal` converts to enums, at several times the cost.
import signal
import sys
from _thread import get_ident
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from types import FrameType
from typing import Any, TypeVar

if sys.platform != "win32":
    import resource

T = TypeVar("T")

TICK_S = 0.05

_HAS_TIMER = hasattr(signal, "setitimer")


class Overtime(BaseException):
    """Raised inside the call. It is not an `Exception`, so that most handlers let it pass."""


class Alarm:
    """The process's alarm, borrowed from the program. `stop` puts the program's own handler and timer back."""

    __slots__ = ("_handler", "_replaced", "_ticks", "limit", "thread")

    def __init__(self) -> None:
        self.limit: TimeLimit | None = None
        """The call that is running."""
        self.thread: int | None = None
        """The main thread, while the alarm ticks."""
        self._handler = self._tick
        self._replaced: tuple[Any, float, float] = None, 0, 0
        self._ticks = 0

    def start(self) -> bool:
        """Returns False where no alarm can be had."""
        if not _HAS_TIMER or _signal.getsignal(signal.SIGALRM) is None:  # A handler set in C could not be put back.
            return False
        try:
            handler = _signal.signal(signal.SIGALRM, self._handler)
        except ValueError:  # This is not the main thread.
            return False
        self._replaced = handler, *signal.setitimer(signal.ITIMER_REAL, TICK_S, TICK_S)
        self.thread, self._ticks = get_ident(), 0
        return True

    def stop(self) -> None:
        if self.thread != get_ident():
            return
        self.thread = None
        handler, due_s, interval_s = self._replaced
        left_s, _ = signal.setitimer(signal.ITIMER_REAL, 0)
        _signal.signal(signal.SIGALRM, handler)
        if due_s:
            elapsed_s = (self._ticks + 1) * TICK_S - left_s
            signal.setitimer(signal.ITIMER_REAL, max(due_s - elapsed_s, 1e-6), interval_s)

    def ticks_here(self) -> bool:
        """Whether it is set, for this thread. If a game has taken the signal over, this stops it."""
        if self.thread != get_ident():
            return False
        if _signal.getsignal(signal.SIGALRM) is self._handler:
            return True
        self.stop()
        return False

    def _tick(self, number: int, frame: FrameType | None) -> None:
        self._ticks += 1
        if self.limit:
            self.limit.tick(frame)


SHARED = Alarm()
shares_the_alarm = ContextVar("shares_the_alarm", default=False)
"""Where this is set, a call leaves `SHARED` ticking for the next, which saves four system calls for each.

Whoever sets it calls `SHARED.stop()` after each run of calls.
"""


class TimeLimit:
    """The limit for one call. Afterwards `used_s` is the time that counted, to within a tick."""

    used_s = _cpu_s = _first_tick_s = 0.0
    exceeded = _tracing = _has_ticked = False
    _waits = 0
    _caller: FrameType | None = None
    _tracer: Any = None

    def __init__(self, limit_s: float) -> None:
        self.limit_s = limit_s

    def run(self, call: Callable[[], T]) -> T:
        """The call's result. The program's own trace function is put back after it."""
        alarm = SHARED if shares_the_alarm.get() and not SHARED.limit else Alarm()
        if not alarm.ticks_here():
            if not alarm.start():
                return call()
            self._first_tick_s = TICK_S
        try:
            alarm.limit, self._caller = self, sys._getframe()
            # Raising inside an `except` clause can leave its exception set. A generator has that state to itself.
            (result,) = _yield_result(call)
        finally:
            alarm.limit = self._caller = None
            if self._tracing:
                sys.settrace(self._tracer)
            if alarm is not SHARED:
                alarm.stop()
        if self.exceeded:
            raise Overtime
        return result

    def tick(self, frame: FrameType | None) -> None:
        usage = resource.getrusage(getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF))
        cpu_s, waits = usage.ru_utime + usage.ru_stime, usage.ru_nvcsw
        if not self._has_ticked:
            self.used_s = self._first_tick_s
        elif waits > self._waits:
            self.used_s += max(cpu_s - self._cpu_s, TICK_S)
        else:
            self.used_s += cpu_s - self._cpu_s
        self._has_ticked, self._cpu_s, self._waits = True, cpu_s, waits
        if self.used_s < self.limit_s or self._caller is None or frame is self._caller:
            return
        if self.exceeded:  # The call has caught the first `Overtime`, and has had a tick to clean up.
            self.raise_at_every_line(frame)
        self.exceeded = True
        raise Overtime

    def raise_at_every_line(self, frame: FrameType | None) -> None:
        """Make each further line of the call raise, those of its `except` clauses too, until it has ended."""
        frames = []
        while frame and frame is not self._caller:
            frames.append(frame)
            frame = frame.f_back
        if frame is None:
            return
        if not self._tracing:
            self._tracing, self._tracer = True, sys.gettrace()
        for each in frames:
            if not isinstance(each.f_trace, _LineTracer):
                each.f_trace = tracer = _LineTracer(_raise_at_a_line)
                tracer.limit = self
        sys.settrace(lambda frame, event, argument: None)


def _yield_result(call: Callable[[], T]) -> Iterator[T]:
    yield call()


class _LineTracer(partial[Any]):
    """Python drops a trace function that raises, and turns tracing off. Being dropped, this one turns it on again.

    It is a `partial` because a method's `self` would be kept alive by the traceback.
    """

    limit: TimeLimit

    def __del__(self) -> None:
        if sys.gettrace() is None:
            self.limit.raise_at_every_line(sys._getframe().f_back)


def _raise_at_a_line(frame: FrameType, event: str, argument: object) -> None:
    if event == "line":
        raise Overtime
