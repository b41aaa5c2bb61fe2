"""A result as one page that needs no script, font or other file."""

from collections.abc import Callable, Iterator
from itertools import groupby
from math import inf
from operator import attrgetter

from cutcard_tools.load import summary
from cutcard_tools.load.result import LoadResult, Point, StageResult
from cutcard_tools.output.page import TOP, LineChart, document, text

Curve = list[tuple[float, float | None]]
"""Times and their values."""

PLANNED = "planned"

_STYLE = """
.good { color: var(--c2) } .bad, .good { font-weight: 600 } h2 span { font-weight: 400; margin-left: 1em }
th, td { text-align: left; padding: .25rem 0; border-top: 1px solid var(--rule) }
th { width: 9.5rem; color: var(--soft) } td { white-space: pre-wrap; overflow-wrap: anywhere }
table { width: 100%; margin-top: 1rem } rect { fill: var(--rule); opacity: .45 }
.figures { overflow-x: auto } .figures :is(th, td) { width: auto; white-space: nowrap }
.figures :is(th, td):not(:first-child) { text-align: right; padding-left: 1em }
.stage { stroke: var(--soft); stroke-dasharray: 3 3 } .planned path { stroke-dasharray: 5 6 }
"""


def page(result: LoadResult) -> str:
    def curve(figure: Callable[[Point], float | None]) -> Curve:
        return [(point.t, figure(point)) for point in result.series]

    memory = curve(lambda point: point.server_memory_bytes and point.server_memory_bytes / 2**20)
    latency = {
        "p50": curve(attrgetter("p50_ms")),
        "p99": curve(attrgetter("p99_ms")),
        "max": curve(attrgetter("max_ms")),
    }
    # Tables hurry while they sit down, and that peak would flatten the rest.
    top = max((point.commands_per_s for point in result.series if point.measured), default=inf)
    rates, people = {"": curve(lambda point: point.commands_per_s if point.commands_per_s <= top else None)}, {}
    planned = _corners(result.stages) or curve(attrgetter("planned"))
    if result.rate:
        rates = {"answered": rates[""], PLANNED: planned}
    elif result.stages or result.search:
        people = {"seated": curve(attrgetter("people")), PLANNED: planned}
    parts = [
        f'<p class="soft">{text(summary.title(result))}</p>',
        *(f'<p class="bad">Failed: {text(failure)}</p>' for failure in result.failures),
        "" if result.failures else '<p class="good">Passed</p>',
        *(f"<p>Note: {text(warning)}</p>" for warning in result.warnings),
        "<table>",
        *(f"<tr><th>{label}</th><td>{text(figures)}</td></tr>" for label, figures in summary.rows(result)),
        "</table>",
        *(line for grid in summary.grids(result) for line in _grid(grid)),
        *_chart("People", result, people),
        *_chart("Actions a second" if result.game else "Commands a second", result, rates),
        *_chart("Milliseconds to the reply", result, latency, logarithmic=True),
        *_chart("Server memory, MiB", result, {"": memory}),
        *_chart("Connections", result, {"": curve(attrgetter("connections"))}),
        '<p class="soft">Shaded time was not measured: the tables were sitting down, ramping up or warming up.</p>',
        '<p class="soft">The numbers above each chart are the stages.</p>' if result.stages else "",
    ]
    return document("cutcard load", _STYLE, "\n".join(parts))


def _corners(stages: list[StageResult]) -> Curve:
    return [corner for each in stages for corner in ((each.t, each.first), (each.t + each.seconds, each.last))]


def _grid(grid: summary.Grid) -> Iterator[str]:
    yield '<div class="figures"><table>'
    for number, row in enumerate(grid):
        tag = "td" if number else "th"
        yield f"<tr>{''.join(f'<{tag}>{text(cell)}</{tag}>' for cell in row)}</tr>"
    yield "</table></div>"


def _chart(heading: str, result: LoadResult, curves: dict[str, Curve], *, logarithmic: bool = False) -> Iterator[str]:
    points = result.series
    values = [value for curve in curves.values() for _, value in curve if value]
    if not values:
        return
    chart = LineChart(points[-1].t or 1, values, height=226, right=16, logarithmic=logarithmic)
    key = "".join(f'<span style="color:var(--c{n})">{_key(name)}</span>' for n, name in enumerate(curves) if name)
    yield f"<h2>{heading}{key}</h2>"
    yield from chart.opening(f"{heading}, over time", "seconds", 10)
    since = chart.x(0)
    for measured, stretch in groupby(points, lambda point: point.measured):
        until = chart.x(list(stretch)[-1].t)
        if not measured:
            yield f'<rect x="{since}" y="{TOP}" width="{until - since:.1f}" height="{chart.bottom - TOP}"/>'
        since = until
    for number, stage in enumerate(result.stages, 1):
        x = chart.x(stage.t)
        yield f'<line class="stage" x1="{x}" x2="{x}" y1="{TOP}" y2="{chart.bottom}"/>'
        yield f'<text x="{chart.x(stage.t + stage.seconds / 2)}" y="{TOP - 3}" text-anchor="middle">{number}</text>'
    for number, (name, curve) in reversed(list(enumerate(curves.items()))):
        line = chart.line(iter(curve))
        yield f'<g class="{name}" style="color:var(--c{number})">{line}</g>'
    yield "</svg>"


def _key(name: str) -> str:
    return f"{'╍' if name == PLANNED else '━'} {name}"
