"""A result as one page that needs no script, font or other file."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from math import ceil, floor, log10

from cutcard_tools.load import summary
from cutcard_tools.load.result import LoadResult, Point
from cutcard_tools.output.messages import sanitize

WIDTH, HEIGHT = 860, 210
LEFT, RIGHT, TOP, BOTTOM = 64, 16, 12, 28

Curves = dict[str, Sequence[float | None]]

_STYLE = """
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5d6878; --rule: #dde2e9; --paper: #fff;
        --c0: #0b6bcb; --c1: #c25e00; --c2: #8a94a3; --bad: #c0262d; --good: #18794e }
@media (prefers-color-scheme: dark) { :root { --ink: #e6eaf0; --soft: #9aa5b5; --rule: #2e3642; --paper: #14181f;
        --c0: #5aa9f5; --c1: #f5a14d; --bad: #ff7b80; --good: #56d19a } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
       max-width: 860px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1rem; margin: 1.8rem 0 .2rem }
h2 span { font-weight: 400; margin-left: 1em } p { margin: .4rem 0 } .soft, th { color: var(--soft) }
.bad { color: var(--bad); font-weight: 600 } .good { color: var(--good); font-weight: 600 }
table { border-collapse: collapse; width: 100%; margin-top: 1rem; font-variant-numeric: tabular-nums }
th, td { text-align: left; font-weight: 400; padding: .25rem 0; border-top: 1px solid var(--rule) }
th { width: 9.5rem } td { white-space: pre-wrap } svg { width: 100%; height: auto }
text { font-size: 12px; fill: var(--soft) } line { stroke: var(--rule) } rect { fill: var(--rule); opacity: .45 }
path { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round }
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
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
        f"<title>cutcard load</title><style>{_STYLE}</style><h1>cutcard load</h1>",
        f'<p class="soft">{_text(summary.title(result))}</p>',
        *(f'<p class="bad">Failed: {_text(failure)}</p>' for failure in result.failures),
        "" if result.failures else '<p class="good">Passed</p>',
        *(f"<p>Note: {_text(warning)}</p>" for warning in result.warnings),
        "<table>",
        *(f"<tr><th>{label}</th><td>{_text(figures)}</td></tr>" for label, figures in summary.rows(result)),
        "</table>",
        *_chart("Commands a second", points, {"": [point.commands_per_s for point in points]}),
        *_chart("Milliseconds to the reply", points, latency, logarithmic=True),
        *_chart("Server memory, MiB", points, {"": memory}),
        *_chart("Connections", points, {"": [point.connections for point in points]}),
        '<p class="soft">Shaded time was not measured: the tables were sitting down or ramping up.</p></html>',
    ]
    return "\n".join(parts) + "\n"


def _text(words: str) -> str:
    return escape(sanitize(words))


def _ticks(most: float, count: int) -> list[float]:
    """Round numbers from 0 to at least `most`."""
    unit = 10.0 ** floor(log10(most / count))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * count >= most)
    return [step * index for index in range(ceil(most / step) + 1)]


def _chart(heading: str, points: list[Point], curves: Curves, *, logarithmic: bool = False) -> Iterator[str]:
    values = [value for curve in curves.values() for value in curve if value]
    if not values:
        return
    if logarithmic:
        ticks = [10.0**power for power in range(floor(log10(min(values))), floor(log10(max(values))) + 2)]
    else:
        ticks = _ticks(max(values), 5)
    duration = points[-1].t or 1

    def x(t: float) -> float:
        return round(LEFT + t / duration * (WIDTH - LEFT - RIGHT), 1)

    def y(value: float) -> float:
        low, high = ticks[0], ticks[-1]
        part = log10(max(value, low) / low) / log10(high / low) if logarithmic else value / high
        return round(HEIGHT - BOTTOM - part * (HEIGHT - TOP - BOTTOM), 1)

    key = "".join(f'<span style="color:var(--c{n})">━ {name}</span>' for n, name in enumerate(curves) if name)
    yield f'<h2>{heading}{key}</h2><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{heading}, over time">'
    since = 0.0
    for measured, stretch in groupby(points, lambda point: point.measured):
        until = list(stretch)[-1].t
        if not measured:
            yield f'<rect x="{x(since)}" y="{TOP}" width="{x(until) - x(since):.1f}" height="{y(ticks[0]) - TOP}"/>'
        since = until
    for tick in ticks:
        yield f'<line x1="{LEFT}" x2="{WIDTH - RIGHT}" y1="{y(tick)}" y2="{y(tick)}"/>'
        yield f'<text x="{LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{tick:,.10g}</text>'
    for tick in _ticks(duration, 10):
        if tick <= duration:
            yield f'<text x="{x(tick)}" y="{HEIGHT - 8}" text-anchor="middle">{tick:,.10g} s</text>'
    for number, curve in reversed(list(enumerate(curves.values()))):
        path, joined = [], False
        for point, value in zip(points, curve, strict=True):
            if value is not None:  # A missing value breaks the line, and "h0" keeps a lone point visible.
                path.append(f"L{x(point.t)} {y(value)}" if joined else f"M{x(point.t)} {y(value)}h0")
            joined = value is not None
        yield f'<path style="color:var(--c{number})" d="{"".join(path)}"/>'
    yield "</svg>"
