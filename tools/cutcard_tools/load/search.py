"""Finds the highest rate that holds a p99: double it until it fails, then halve the difference."""

from collections.abc import Awaitable, Callable

from cutcard_tools.load.plan import MOST_RATE, LoadPlan
from cutcard_tools.load.result import Attempt, LoadResult, Search

FIRST_RATE = 500
MOST_ATTEMPTS = 20

CLOSE_ENOUGH = 1.05
"""The search ends when the lowest rate that failed is within this factor of the highest that held."""

FEWEST_COMMANDS = 10
"""The search tries no rate at which an attempt would send fewer commands than this."""


async def search(
    plan: LoadPlan, measure: Callable[[float], Awaitable[LoadResult]], stopping: Callable[[], bool]
) -> LoadResult:
    """The result of the best attempt that held, or else of the last one."""
    rate, held, failed = plan.rate or FIRST_RATE, 0.0, 0.0
    attempts: list[Attempt] = []
    best = None
    while True:
        result = await measure(rate)
        if stopping():
            break
        p99 = result.latency_ms.p99
        holds = p99 is not None and p99 <= (plan.max_p99 or 0) and not (result.unanswered or result.refused)
        attempts.append(Attempt(rate, result.commands_per_s, p99, holds, result.generator.was_limit))
        if holds:
            held, best = rate, result
        else:
            failed = rate
        rate = round((held + failed) / 2 if failed else 2 * held, 2)
        too_few = not held and rate * plan.seconds < FEWEST_COMMANDS
        if 0 < failed <= held * CLOSE_ENOUGH or too_few or rate > MOST_RATE or len(attempts) == MOST_ATTEMPTS:
            break
    result = best or result
    result.search = Search(held or None, attempts)
    return result
