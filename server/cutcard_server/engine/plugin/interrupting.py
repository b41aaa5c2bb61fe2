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
from types import FrameType
from typing import Any, TypeVar

if sys.platform != "win32":
    import resource

T = TypeVar("T")

TICK_S = 0.05

_HAS_TIMER = hasattr(signal, "setitimer")


class Overtime(BaseException):
    """Raised inside the call at every tick once its time is up. It is no `Exception`, so most handlers let it pass."""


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
    exceeded = _has_ticked = False
    _waits = 0
    _caller: FrameType | None = None

    def __init__(self, limit_s: float) -> None:
        self.limit_s = limit_s

    def run(self, call: Callable[[], T]) -> T:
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
        self.exceeded = True
        raise Overtime


def _yield_result(call: Callable[[], T]) -> Iterator[T]:
    yield call()
