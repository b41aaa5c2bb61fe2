"""What a result means: the failures that make the command exit non-zero, and warnings about the figures."""

from collections import Counter
from collections.abc import Iterable, Iterator

from cutcard_tools.load.plan import Limit, LoadPlan
from cutcard_tools.load.result import BEHIND, LoadResult
from cutcard_tools.load.summary import tried

_LIFTED = {"rate_limited", "http_429"}
_RAISED = {"limit_reached", "http_503"}


def judge(
    plan: LoadPlan, result: LoadResult, counts: Counter[str], last_problem: str, *, all_frozen: bool = False
) -> None:
    result.failures = list(_failures(plan, result, counts, last_problem))
    result.warnings = list(_warnings(result, counts, last_problem))
    if result.frozen and (all_frozen or result.failures or counts["not_left"]):
        result.failures.insert(0, _frozen(plan, result.frozen))
    elif result.frozen:
        result.warnings.insert(0, f"{_frozen(plan, result.frozen)}; the test went on through the other URLs")


def none_seated(plan: LoadPlan, errors: Counter[str], last_problem: str, frozen: list[str]) -> str:
    if frozen:
        return f"no table could be seated: {_frozen(plan, frozen)}"
    cause = last_problem if last_problem.startswith("cannot reach") else f"no table could be seated: {last_problem}"
    private = ["give it with --create-key"] if "not_allowed" in errors else []
    return "; ".join([cause, *private, *_hints(errors)])


def obstacle(errors: Counter[str], counts: Counter[str]) -> Limit:
    """Why some tables could not be seated."""
    shortage = next((each for each in (Limit.OPEN_FILES, Limit.PORTS) if counts[each]), None)
    return shortage or (Limit.DEALER_LIMIT if (_LIFTED | _RAISED).intersection(errors) else Limit.SEATING)


def _frozen(plan: LoadPlan, urls: list[str]) -> str:
    dealers = "the dealer" if len(urls) == 1 else "the dealers"
    return f"{dealers} at {' and '.join(urls)} stopped answering: nothing came for {plan.timeout:g} s"


def _hints(codes: Iterable[str]) -> Iterator[str]:
    if _LIFTED.intersection(codes):
        yield "the dealer's limits refused some of the load: start it with `cutcard serve --limits load`"
    if _RAISED.intersection(codes):
        yield (
            "the dealer was full: start it with `cutcard serve --limits load`, a higher `--limit` on connections, "
            "tables or watchers, and enough open files (ulimit -n)"
        )


def _failures(plan: LoadPlan, result: LoadResult, counts: Counter[str], last_problem: str) -> Iterator[str]:
    p99, errors = result.latency_ms.p99, sum(result.errors.values())
    if broken := [kind for kind in result.violations_by_kind if kind != "stopped"]:
        yield f"the dealer broke the protocol's promises: {', '.join(broken)}"
    if "stopped" in result.violations_by_kind:
        yield "the game stopped on a fault in its own rules, which the dealer's log locates"
    if plan.stages and not plan.rate:
        if counts["unseated"]:
            yield f"{counts['unseated']:,} tables could not be seated ({last_problem})"
    elif result.tables < plan.tables and not (result.stopped_early or (plan.search and not plan.rate)):
        yield f"only {result.tables:,} of {plan.tables:,} tables were seated ({last_problem})"
    if counts["abandoned"]:
        yield f"{counts['abandoned']:,} tables could not play on" + (
            f" ({last_problem})" if result.game and last_problem else ""
        )
    if not (result.stopped_early or result.search):
        if result.unanswered:
            unsent = " or, waiting for their turn, never sent" if result.game and result.rate else ""
            yield f"{result.unanswered:,} commands were never answered{unsent}"
        if result.game and result.game.stalled:
            yield f"{result.game.stalled:,} tables were left waiting for a turn or a hand that never came"
        if result.untold:
            yield f"the events of {result.untold:,} commands never reached every place"
        if result.interruptions.not_back:
            yield f"{result.interruptions.not_back:,} connections did not get back ({last_problem or 'no answer'})"
    if result.neighbour and not (result.neighbour.done or result.stopped_early):
        yield "the neighbour got nothing done, so the figures say nothing about it"
    if result.search and result.search.ended_by is Limit.NO_ANSWER and not result.frozen:
        yield f"the search lost all its connections ({last_problem or 'no answer'})"
    if result.search and not (result.search.rate or result.search.people):
        level = "rate" if plan.rate else "number of people"
        yield f"no {level} that was tried held a p99 of {plan.max_p99:g} ms without refusals"
    elif plan.max_p99 is not None and (p99 is None or p99 > plan.max_p99):
        yield f"p99 was {'not measured' if p99 is None else f'{p99:g} ms'}, and --max-p99 is {plan.max_p99:g}"
    if plan.min_rate is not None and result.commands_per_s < plan.min_rate:
        yield f"the rate was {result.commands_per_s:,g} a second, and --min-rate is {plan.min_rate:,g}"
    if plan.max_errors is not None and errors > plan.max_errors:
        yield f"there were {errors:,} refusals, and --max-errors is {plan.max_errors:,}"


def _warnings(result: LoadResult, counts: Counter[str], last_problem: str) -> Iterator[str]:
    generator, advice = result.generator, "give it more --processes, or cores of its own"
    failed = [each for each in result.search.attempts if not each.held] if result.search else []
    if generator.was_limit:
        yield (
            f"the generator was the limit (it used {generator.cpu_percent:.0f}% of a core, and ran "
            f"{generator.lag_p99_ms or 0:.0f} ms late at p99), so the dealer may be faster than this: {advice}"
        )
    elif failed and failed[-1].generator_was_limit:
        yield f"the generator was the limit at {tried(failed[-1])}, so the dealer may hold more: {advice}"
    if result.is_behind and not (result.stopped_early or result.search):
        turns = ": a table makes one move at a time, so unless the dealer is busy, add --tables" if result.game else ""
        yield f"the tables reached only {result.commands_per_s:,g} of the {result.rate:,g} a second asked for{turns}"
    for number, stage in enumerate(result.stages if not (result.rate or result.stopped_early) else [], 1):
        if stage.people is not None and stage.people + result.seats < BEHIND * stage.last:
            yield f"stage {number} ended with only {stage.people:,} of its {stage.last:,.0f} people seated"
    if not result.neighbour:
        yield from _hints(result.errors)
    else:
        if (_LIFTED | _RAISED).intersection(result.errors):
            yield "the dealer's limits refused some of the ordinary tables' load: use fewer --tables or a lower --rate"
        if not result.neighbour.address:
            yield "the neighbour had the same address as the ordinary tables, so the dealer saw one client"
        if result.neighbour.not_left:
            yield f"the dealer did not take back {result.neighbour.not_left:,} of the neighbour's places in time"
    if counts["failed_connects"] and not result.interruptions.broken:
        yield f"{counts['failed_connects']:,} attempts to connect failed ({last_problem or 'it hung up'})"
    fell_silent = result.server.memory_before_bytes and not result.server.memory_bytes
    if result.server.cpu_s is None and (result.frozen or fell_silent):
        yield "the server's CPU is not available, since /metrics did not answer"
    elif result.server.cpu_s is None and result.server.memory_bytes is None:
        yield "the server's CPU and memory are not available: /metrics gives them on Linux, for CUTCARD_METRICS_KEY"
    elif result.server.cpu_s is None:
        yield "the server's CPU is not available: /metrics did not come from the same process at the start and the end"
    if counts["not_left"]:
        yield "the dealer did not answer at the end, so some tables were not left"
    if result.stopped_early:
        yield "stopped early: the figures are for the time that it ran"
