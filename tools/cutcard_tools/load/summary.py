"""A result in words, for the terminal and the page alike."""

from collections.abc import Iterator

from cutcard.text import sanitize
from cutcard_tools.load.plan import Limit, Scenario
from cutcard_tools.load.result import Attempt, Figures, LoadResult, Percentiles, Search
from cutcard_tools.output.flow import tabulated

SHOWN_VIOLATIONS = 5

_MAY_HOLD_MORE = "not the dealer's latency, so it may hold more"
ENDINGS = {
    Limit.LATENCY: "the dealer's latency",
    Limit.REFUSALS: "commands that the dealer refused",
    Limit.DEALER_LIMIT: f"a limit of the dealer's on connections or tables, {_MAY_HOLD_MORE}",
    Limit.GENERATOR: f"the generator, {_MAY_HOLD_MORE}",
    Limit.OPEN_FILES: f"this machine's open-file limit (ulimit -n), {_MAY_HOLD_MORE}",
    Limit.PORTS: f"the ports of this machine's one source address, {_MAY_HOLD_MORE}",
    Limit.SEATING: f"tables that could not be seated, {_MAY_HOLD_MORE}",
    Limit.TABLES: "too few --tables, each of which makes one move at a time, so the dealer may hold more",
    Limit.RANGE: f"the search's own bounds, {_MAY_HOLD_MORE}",
    Limit.NO_ANSWER: "a dealer that stopped answering",
    Limit.STOPPED: "an interruption",
}

Grid = list[list[str]]
"""A row of headings, and rows of figures."""


def milliseconds(value: float | None) -> str:
    return "-" if value is None else f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def mebibytes(size: int | None) -> str:
    return "-" if size is None else f"{size / 2**20:,.1f} MiB"


def title(result: LoadResult) -> str:
    watchers = f" and {result.watchers:,} watching" if result.watchers else ""
    sizes = " or ".join(map(str, sorted({game.seats for game in result.games} or {result.seats})))
    most = "up to " if result.stages and not result.rate else ""
    tables = f"{most}{result.tables:,} {'table' if result.tables == 1 else 'tables'} of {sizes}{watchers}"
    what = result.scenario
    if result.game:
        what = result.game.name if result.scenario == Scenario.DEAL else f"{result.game.name}, {result.scenario}"
    return f"{what}: {tables}, {result.connections:,} connections, {result.codec}, {' '.join(result.urls)}"


def tried(attempt: Attempt) -> str:
    return f"{attempt.rate:,.0f} a second" if attempt.rate else f"{attempt.people:,} people"


def rows(result: LoadResult) -> Iterator[tuple[str, str]]:
    """Labels and their figures."""
    if result.search:
        yield from _search(result.search, is_for_rate=bool(result.rate))
    if result.think_s:
        yield "people", f"{result.people:,}, who think for {result.think_s:g} s on average"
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
    if result.proofs:
        yield "proofs", f"{result.proofs:,} read"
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


def grids(result: LoadResult) -> Iterator[Grid]:
    """The figures of each game of a mix, and of each stage."""
    shared = ["actions/s" if result.game else "commands/s", "p50 ms", "p99 ms", "max ms", "failed"]
    if len(result.games) > 1:
        yield [
            ["game", "tables", "seats", "hands", *shared],
            *(
                [each.name, f"{each.tables:,}", f"{each.seats}", f"{each.hands:,}", *_cells(each)]
                for each in result.games
            ),
        ]
    if result.stages:
        grid = [["stage", "seconds", "planned/s" if result.rate else "planned", "people", *shared, "server CPU"]]
        for number, stage in enumerate(result.stages, 1):
            planned = " to ".join(f"{level:,.10g}" for level in dict.fromkeys((stage.first, stage.last)))
            people = "-" if stage.people is None else f"{stage.people:,}"
            cpu = "-" if stage.server_cpu_percent is None else f"{stage.server_cpu_percent:.0f}%"
            grid.append([f"{number}", f"{stage.seconds:,.10g}", planned, people, *_cells(stage), cpu])
        yield grid


def text(result: LoadResult) -> str:
    lines = [title(result), "", *(f"  {label:<17} {figures}" for label, figures in rows(result))]
    for grid in grids(result):
        lines += ["", *(f"  {line}" for line in tabulated(grid, "  "))]
    if result.warnings:
        lines += ["", *(f"note: {warning}" for warning in result.warnings)]
    return "\n".join(map(sanitize, lines))


def _cells(figures: Figures) -> list[str]:
    latency = figures.latency_ms
    times = map(milliseconds, (latency.p50, latency.p99, latency.max))
    return [f"{figures.commands_per_s:,.1f}", *times, f"{figures.refused + figures.unanswered:,}"]


def _search(search: Search, *, is_for_rate: bool) -> Iterator[tuple[str, str]]:
    for attempt in search.attempts:
        cpu = "" if attempt.server_cpu_percent is None else f", server CPU {attempt.server_cpu_percent:.0f}%"
        yield (
            "tried",
            f"{tried(attempt)}: p99 {milliseconds(attempt.p99_ms)} ms{cpu}, {'held' if attempt.held else 'failed'}",
        )
    if is_for_rate:
        yield "highest rate", f"{search.rate:,.0f} a second" if search.rate else "none held"
    elif search.people:
        yield "most people", f"the dealer held {search.people:,} people with p99 within {search.max_p99_ms:g} ms"
    else:
        yield "most people", "none held"
    yield "search ended by", ENDINGS[search.ended_by]


def _costs(result: LoadResult) -> Iterator[tuple[str, str]]:
    server, generator = result.server, result.generator
    unit = "an action" if result.game else "a command"
    each = "" if server.cpu_us_per_command is None else f", {server.cpu_us_per_command:,.0f} µs {unit}"
    yield "server CPU", "not available" if server.cpu_s is None else f"{server.cpu_percent:.0f}% of a core{each}"
    others = f"{mebibytes(server.memory_before_bytes)} before, {mebibytes(server.memory_peak_bytes)} at most"
    yield "server memory", f"{mebibytes(server.memory_bytes)} ({others})" if server.memory_bytes else "not available"
    busiest = f" in the busiest of {generator.processes} processes" if generator.processes > 1 else ""
    late = "" if generator.lag_p99_ms is None else f", {milliseconds(generator.lag_p99_ms)} ms late at p99"
    yield "generator", f"{generator.cpu_percent:.0f}% of a core{busiest}{late}"


def _percentiles(times: Percentiles) -> str:
    figures = {"p50": times.p50, "p99": times.p99, "p99.9": times.p999, "max": times.max}
    return "  ".join(f"{name} {milliseconds(value):<6}" for name, value in figures.items()).rstrip() + " ms"


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"
