"""A report as one HTML page that needs no other file, and the frame of its line charts."""

from collections.abc import Iterator
from html import escape
from math import ceil, floor, log10

from cutcard.text import sanitize

COLOURS = 8
"""For a chart's lines: `--c0` and up."""

WIDTH, LEFT, TOP, BOTTOM = 860, 78, 12, 44

_STYLE = """
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5d6878; --rule: #dde2e9; --paper: #fff; --bad: #c0262d;
  --c0: #0b6bcb; --c1: #c25e00; --c2: #18794e; --c3: #b0268f; --c4: #6b4fd8; --c5: #8a6d00; --c6: #00808a;
  --c7: #c0262d }
@media (prefers-color-scheme: dark) { :root { --ink: #e6eaf0; --soft: #9aa5b5; --rule: #2e3642; --paper: #14181f;
  --bad: #ff7b80; --c0: #5aa9f5; --c1: #f5a14d; --c2: #56d19a; --c3: #f07ad6; --c4: #ad9bff; --c5: #d9c04a;
  --c6: #4fd0da; --c7: #ff7b80 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 900px;
  margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem; margin: 0 } h2 { font-size: 1.1rem; margin: 2rem 0 .3rem }
p { margin: .4rem 0; overflow-wrap: anywhere } .soft { color: var(--soft) } .bad { color: var(--bad) }
table { border-collapse: collapse; font-variant-numeric: tabular-nums } th { font-weight: 400 }
svg { display: block; width: 100% } text { font-size: 12px; fill: var(--soft) }
.grid { stroke: var(--rule) } .zero { stroke: var(--soft) }
path { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round }
"""


def text(words: str) -> str:
    return escape(sanitize(words))


def document(title: str, style: str, body: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">\n'
        f"<title>{text(title)}</title><style>{_STYLE}{style}</style><h1>{text(title)}</h1>\n{body}</html>\n"
    )


def ticks(low: float, high: float, count: int) -> list[float]:
    """About `count` round numbers that reach from `low` to `high`."""
    span = (high - low) or 1
    unit = 10.0 ** floor(log10(span / count))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * count >= span)
    first = floor(low / step)
    return [step * index for index in range(first, max(ceil(high / step), first + 1) + 1)]


class LineChart:
    """It runs across from 0 to `end`, and up through all the `values`. `right` is a margin for the lines' names."""

    def __init__(self, end: float, values: list[float], height: int, right: int, *, logarithmic: bool = False) -> None:
        self._end, self._height, self._right, self._logarithmic = end, height, right, logarithmic
        if logarithmic:
            self._levels = [10.0**power for power in range(floor(log10(min(values))), floor(log10(max(values))) + 2)]
        else:
            self._levels = ticks(min(0, *values), max(values), 6)
        self.bottom = height - BOTTOM

    def x(self, at: float) -> float:
        return round(LEFT + at / self._end * (WIDTH - LEFT - self._right), 1)

    def y(self, value: float) -> float:
        low, high = self._levels[0], self._levels[-1]
        part = log10(max(value, low) / low) / log10(high / low) if self._logarithmic else (value - low) / (high - low)
        return round(self.bottom - part * (self.bottom - TOP), 1)

    def opening(self, label: str, unit: str, count: int) -> Iterator[str]:
        """The start of the SVG, with its grid and about `count` ticks across."""
        yield f'<svg class="plot" viewBox="0 0 {WIDTH} {self._height}" role="img" aria-label="{label}">'
        for level in self._levels:
            y, kind = self.y(level), "grid" if level else "zero"
            yield f'<line class="{kind}" x1="{LEFT}" x2="{self.x(self._end)}" y1="{y}" y2="{y}"/>'
            yield f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{level:,.10g}</text>'
        for tick in ticks(0, self._end, count):
            if tick <= self._end:
                yield f'<text x="{self.x(tick)}" y="{self.bottom + 20}" text-anchor="middle">{tick:,.10g}</text>'
        yield f'<text x="{self.x(self._end / 2)}" y="{self._height - 4}" text-anchor="middle">{unit}</text>'

    def line(self, points: Iterator[tuple[float, float | None]]) -> str:
        """A missing value breaks the line, and "h0" keeps a lone point visible."""
        path, joined = [], False
        for at, value in points:
            if value is not None:
                path.append(f"L{self.x(at)} {self.y(value)}" if joined else f"M{self.x(at)} {self.y(value)}h0")
            joined = value is not None
        return f'<path d="{"".join(path)}"/>'
