"""A result as one page that needs no script, font or other file."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cutcard_tools.load import summary
from cutcard_tools.load.result import LoadResult, Point
from cutcard_tools.output.page import TOP, LineChart, document, text

Curves = dict[str, Sequence[float | None]]

_STYLE = """
.good { color: var(--c2) } .bad, .good { font-weight: 600 } h2 span { font-weight: 400; margin-left: 1em }
th, td { text-align: left; padding: .25rem 0; border-top: 1px solid var(--rule) }
th { width: 9.5rem; color: var(--soft) } td { white-space: pre-wrap; overflow-wrap: anywhere }
table { width: 100%; margin-top: 1rem } rect { fill: var(--rule); opacity: .45 }
"""


def page(result: LoadResult) -> str:
    points = result.series
    memory = [point.server_memory_bytes and point.server_memory_bytes / 2**20 for point in points]
    latency: Curves = {
        "p50": [point.p50_ms for point in points],
        "p99": [point.p99_ms for point in points],
        "max": [point.max_ms for point in points],
    }
    parts = [
        f'<p class="soft">{text(summary.title(result))}</p>',
        *(f'<p class="bad">Failed: {text(failure)}</p>' for failure in result.failures),
        "" if result.failures else '<p class="good">Passed</p>',
        *(f"<p>Note: {text(warning)}</p>" for warning in result.warnings),
        "<table>",
        *(f"<tr><th>{label}</th><td>{text(figures)}</td></tr>" for label, figures in summary.rows(result)),
        "</table>",
        *_chart("Commands a second", points, {"": [point.commands_per_s for point in points]}),
        *_chart("Milliseconds to the reply", points, latency, logarithmic=True),
        *_chart("Server memory, MiB", points, {"": memory}),
        *_chart("Connections", points, {"": [point.connections for point in points]}),
        '<p class="soft">Shaded time was not measured: the tables were sitting down or ramping up.</p>',
    ]
    return document("cutcard load", _STYLE, "\n".join(parts))


def _chart(heading: str, points: list[Point], curves: Curves, *, logarithmic: bool = False) -> Iterator[str]:
    values = [value for curve in curves.values() for value in curve if value]
    if not values:
        return
    chart = LineChart(points[-1].t or 1, values, height=226, right=16, logarithmic=logarithmic)
    key = "".join(f'<span style="color:var(--c{n})">━ {name}</span>' for n, name in enumerate(curves) if name)
    yield f"<h2>{heading}{key}</h2>"
    yield from chart.opening(f"{heading}, over time", "seconds", 10)
    since = chart.x(0)
    for measured, stretch in groupby(points, lambda point: point.measured):
        until = chart.x(list(stretch)[-1].t)
        if not measured:
            yield f'<rect x="{since}" y="{TOP}" width="{until - since:.1f}" height="{chart.bottom - TOP}"/>'
        since = until
    for number, curve in reversed(list(enumerate(curves.values()))):
        line = chart.line(zip((point.t for point in points), curve, strict=True))
        yield f'<g style="color:var(--c{number})">{line}</g>'
    yield "</svg>"
