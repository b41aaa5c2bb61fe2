"""Interrupts a call that goes on for too long, with an alarm signal.

That needs `setitimer`, which Windows lacks, and the main thread. Elsewhere the call simply runs.

The alarm ticks while the call runs. A tick counts the CPU time used since the last one, or one tick's length if the
thread has waited for something. A process that is paused or starved of CPU therefore uses next to none of its time.
"""

import _signal  # type: ignore[import-not-found]  # `signal.signal` converts to enums, at several times the cost.
import signal
import sys
from collections.abc import Callable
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


class TimeLimit:
    """The limit for one call. Afterwards `used_s` is the time that counted, to within a tick."""

    __slots__ = ("_caller", "_cpu_s", "_ticks", "_tracer", "_tracing", "_waits", "exceeded", "limit_s", "used_s")

    def __init__(self, limit_s: float) -> None:
        self.limit_s = limit_s
        self.used_s = self._cpu_s = 0.0
        self.exceeded = self._tracing = False
        self._ticks = self._waits = 0
        self._caller: FrameType | None = None
        self._tracer: Any = None

    def run(self, call: Callable[[], T]) -> T:
        """The call's result. The program's own alarm handler, timer and trace function are put back after it."""
        if not _HAS_TIMER or _signal.getsignal(signal.SIGALRM) is None:  # A handler set in C could not be put back.
            return call()
        try:
            handler = _signal.signal(signal.SIGALRM, self._tick)
        except ValueError:
            handler = None
        if handler is None:  # This is not the main thread.
            return call()
        due_s, interval_s = signal.setitimer(signal.ITIMER_REAL, TICK_S, TICK_S)
        try:
            self._caller = sys._getframe()
            # Raising inside an `except` clause can leave its exception set. A generator has that state to itself.
            result = next(call() for _ in range(1))
        finally:
            self._caller = None
            left_s, _ = signal.setitimer(signal.ITIMER_REAL, 0)
            if self._tracing:
                sys.settrace(self._tracer)
            _signal.signal(signal.SIGALRM, handler)
            if due_s:
                elapsed_s = (self._ticks + 1) * TICK_S - left_s
                signal.setitimer(signal.ITIMER_REAL, max(due_s - elapsed_s, 1e-6), interval_s)
        if self.exceeded:
            raise Overtime
        return result

    def _tick(self, number: int, frame: FrameType | None) -> None:
        usage = resource.getrusage(getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF))
        cpu_s, waits = usage.ru_utime + usage.ru_stime, usage.ru_nvcsw
        if not self._ticks:
            self.used_s = TICK_S
        elif waits > self._waits:
            self.used_s += max(cpu_s - self._cpu_s, TICK_S)
        else:
            self.used_s += cpu_s - self._cpu_s
        self._ticks, self._cpu_s, self._waits = self._ticks + 1, cpu_s, waits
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
