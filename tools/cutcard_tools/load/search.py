"""Finds the highest rate, or the most people, that holds a p99: double it until it fails, then halve the difference."""

from collections.abc import Awaitable, Callable

from cutcard_tools.load.mix import Mix
from cutcard_tools.load.plan import MOST_RATE, Limit, LoadPlan
from cutcard_tools.load.result import Attempt, LoadResult, Search

MOST_ATTEMPTS = 20

CLOSE_ENOUGH = 1.05
"""The search ends when the lowest level that failed is within this factor of the highest that held."""

FEWEST_COMMANDS = 10
"""The search tries no level at which an attempt would send fewer commands than this."""

IDLE_PERCENT = 50
"""A game's tables are to blame for missing a rate if the dealer used less than this much of a core."""

Measure = Callable[[float], Awaitable[tuple[LoadResult, Limit | None]]]
"""Makes an attempt at a level. With the result comes whatever kept it from that level, or ended it early."""


async def search(plan: LoadPlan, measure: Measure) -> LoadResult:
    """The result of the best attempt that held, or else of the last one."""
    attempts: list[Attempt] = []
    best, held, failed, ended_by = None, 0.0, 0.0, Limit.RANGE
    level = _possible(plan, plan.level)
    while True:
        result, obstacle = await measure(level)
        if obstacle in (Limit.STOPPED, Limit.NO_ANSWER):
            ended_by = obstacle
            break
        level, fault = level if plan.rate else result.people, _fault(plan, result)
        attempts.append(
            Attempt(
                rate=result.rate,
                people=result.people,
                commands_per_s=result.commands_per_s,
                p99_ms=result.latency_ms.p99,
                server_cpu_percent=result.server.cpu_percent,
                held=not fault,
                generator_was_limit=result.generator.was_limit,
            )
        )
        if fault:
            failed, ended_by = level, fault
        elif level > held:
            held, best = level, result
        if obstacle and not fault:
            ended_by = obstacle
            break
        level = _possible(plan, (held + failed) / 2 if failed else 2 * held)
        if not failed and level <= held:
            ended_by = plan.ceiling
            break
        is_close = failed and (failed <= held * CLOSE_ENOUGH or not held < level < failed)
        too_few = not held and plan.rate and level * plan.seconds < FEWEST_COMMANDS
        if is_close or too_few or len(attempts) == MOST_ATTEMPTS:
            break
    result = best or result
    rate, people = (held or None, None) if plan.rate else (None, int(held) or None)
    result.search = Search(rate, people, plan.max_p99 or 0, ended_by, attempts)
    return result


def _possible(plan: LoadPlan, level: float) -> float:
    """The nearest level that can be tried. People come in whole tables, and every game needs one."""
    if plan.rate:
        return min(round(level, 2), MOST_RATE)
    mix = Mix(plan)
    return mix.people(mix.tables_within_plan(level))


def _fault(plan: LoadPlan, result: LoadResult) -> Limit | None:
    """Why an attempt failed, if it did."""
    p99, cpu = result.latency_ms.p99, result.server.cpu_percent
    is_owed = result.unanswered or result.untold or (result.game and result.game.stalled)
    if p99 is not None and p99 <= (plan.max_p99 or 0) and not is_owed:
        return Limit.REFUSALS if result.refused else None
    if result.generator.was_limit:
        return Limit.GENERATOR
    if result.game and result.is_behind and cpu is not None and cpu < IDLE_PERCENT:
        return Limit.TABLES
    return Limit.REFUSALS if result.refused else Limit.LATENCY
