"""A result in words, for the terminal and the page alike."""

from collections.abc import Iterator

from cutcard.text import sanitize
from cutcard_tools.load.plan import Scenario
from cutcard_tools.load.result import LoadResult, Percentiles

SHOWN_VIOLATIONS = 5


def milliseconds(value: float | None) -> str:
    return "-" if value is None else f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def mebibytes(size: int | None) -> str:
    return "-" if size is None else f"{size / 2**20:,.1f} MiB"


def title(result: LoadResult) -> str:
    watchers = f" and {result.watchers:,} watching" if result.watchers else ""
    tables = f"{result.tables:,} {'table' if result.tables == 1 else 'tables'} of {result.seats}{watchers}"
    what = result.scenario
    if result.game:
        what = result.game.name if result.scenario == Scenario.DEAL else f"{result.game.name}, {result.scenario}"
    return f"{what}: {tables}, {result.connections:,} connections, {result.codec}, {' '.join(result.urls)}"


def rows(result: LoadResult) -> Iterator[tuple[str, str]]:
    """Labels and their figures."""
    if result.search:
        for attempt in result.search.attempts:
            outcome = "held" if attempt.held else "failed"
            yield "tried", f"{attempt.rate:,.0f} a second: p99 {milliseconds(attempt.p99_ms)} ms, {outcome}"
        yield "highest rate", f"{result.search.rate:,.0f} a second" if result.search.rate else "none held"
    asked = f" ({result.rate:,g} asked for)" if result.rate else ""
    if game := result.game:
        yield "hands", f"{game.hands:,} in {result.seconds:.1f} s: {game.hands_per_s:,.1f} a second"
    yield (
        "actions" if game else "commands",
        f"{result.commands:,} in {result.seconds:.1f} s: {result.commands_per_s:,.1f} a second{asked}",
    )
    if result.unanswered:
        yield "unanswered", f"{result.unanswered:,}, counted below with the time that they had waited"
    if result.latency_ms.max is not None:
        yield "to the reply", _percentiles(result.latency_ms)
        yield "to the last seat", _percentiles(result.latency_ms.last_seat)
    if game and game.next_turn_ms.max is not None:
        yield "to the next turn", _percentiles(game.next_turn_ms)
    if result.cuts or result.late_cuts:
        yield "cuts", f"{result.cuts:,} in time, {result.late_cuts:,} too late for their shuffle"
    breaks = result.interruptions
    if breaks.away_ms.max is not None:
        yield (
            "connections",
            f"{breaks.dropped:,} dropped on purpose, {breaks.broken:,} broken, {breaks.not_back:,} not back",
        )
        yield "interrupted for", _percentiles(breaks.away_ms)
    yield "refusals", counted(result.errors)
    yield "violations", counted(result.violations_by_kind)
    for each in result.violation_details[:SHOWN_VIOLATIONS]:
        yield "", f"{each.kind} at table {each.table}, place {each.place}, seq {each.seq}: {each.detail}"
    if neighbour := result.neighbour:
        kind = f"{neighbour.kind}, spread" if neighbour.spread else neighbour.kind
        address = neighbour.address or "the same address"
        yield (
            "neighbour",
            f"{kind}, from {address}; connections: {neighbour.connections:,}, {neighbour.dropped:,} dropped",
        )
        yield "it got done", counted(neighbour.done)
        yield "it was refused", counted(neighbour.errors)
    yield from _costs(result)


def text(result: LoadResult) -> str:
    lines = [title(result), "", *(f"  {label:<17} {figures}" for label, figures in rows(result))]
    if result.warnings:
        lines += ["", *(f"note: {warning}" for warning in result.warnings)]
    return "\n".join(map(sanitize, lines))


def _costs(result: LoadResult) -> Iterator[tuple[str, str]]:
    server, generator = result.server, result.generator
    unit = "an action" if result.game else "a command"
    each = "" if server.cpu_us_per_command is None else f", {server.cpu_us_per_command:,.0f} µs {unit}"
    yield "server CPU", "not available" if server.cpu_s is None else f"{server.cpu_percent:.0f}% of a core{each}"
    others = f"{mebibytes(server.memory_before_bytes)} before, {mebibytes(server.memory_peak_bytes)} at most"
    yield "server memory", f"{mebibytes(server.memory_bytes)} ({others})" if server.memory_bytes else "not available"
    busiest = f" in the busiest of {generator.processes} processes" if generator.processes > 1 else ""
    yield (
        "generator",
        f"{generator.cpu_percent:.0f}% of a core{busiest}, {milliseconds(generator.lag_p99_ms)} ms late at p99",
    )


def _percentiles(times: Percentiles) -> str:
    figures = {"p50": times.p50, "p99": times.p99, "p99.9": times.p999, "max": times.max}
    return "  ".join(f"{name} {milliseconds(value):<6}" for name, value in figures.items()).rstrip() + " ms"


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"
