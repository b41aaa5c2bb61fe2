"""The report's plots, as SVG."""

from collections.abc import Iterator, Sequence
from html import escape
from math import ceil, floor, log10

from cutcard_tools.arena.contest.standings import Rank
from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.output.messages import sanitize

WIDTH, HEIGHT = 860, 340
LEFT, RIGHT, TOP, BOTTOM = 78, 150, 12, 44
LABEL_HEIGHT, LABEL_CHARS = 15, 18
MOST_CURVES = 18
COLOURS = 8


def text(words: str) -> str:
    return escape(sanitize(words))


def ticks(low: float, high: float, count: int) -> list[float]:
    """About `count` round numbers that reach from `low` to `high`."""
    span = (high - low) or 1
    unit = 10.0 ** floor(log10(span / count))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * count >= span)
    first = floor(low / step)
    return [step * index for index in range(first, max(ceil(high / step), first + 1) + 1)]


class IntervalScale:
    """One scale for a column of small plots, each with one entrant's mean and interval."""

    def __init__(self, standings: Sequence[Rank]) -> None:
        ends = [0.0, *(end for each in standings for end in each.interval or [each.per_hand or 0])]
        self._low, self._span = min(ends), (max(ends) - min(ends)) or 1
        self._ticks = [tick for tick in ticks(min(ends), max(ends), 5) if min(ends) <= tick <= max(ends)]

    def _x(self, value: float) -> str:
        return f"{10 + 80 * (value - self._low) / self._span:.2f}%"

    def axis(self) -> str:
        labels = (
            f'<text class="{"extra" if tick else ""}" x="{self._x(tick)}" y="13">{tick:,.10g}</text>'
            for tick in self._ticks
        )
        return f'<svg height="16" aria-hidden="true">{"".join(labels)}</svg>'

    def plot(self, rank: Rank) -> str:
        parts = [
            f'<line class="{"grid" if tick else "zero"}" x1="{self._x(tick)}" x2="{self._x(tick)}" y2="100%"/>'
            for tick in self._ticks
        ]
        if rank.interval:
            low, high = map(self._x, rank.interval)
            parts.append(f'<line class="interval" x1="{low}" x2="{high}" y1="50%" y2="50%"/>')
        if rank.per_hand is not None:
            parts.append(f'<circle cx="{self._x(rank.per_hand)}" cy="50%" r="4"/>')
        return f'<svg height="34" aria-hidden="true">{"".join(parts)}</svg>'


def winnings_plot(standings: Sequence[Rank], played: Sequence[PlayedMatch]) -> Iterator[str]:
    """Each entrant's winnings through a match, averaged over its matches."""
    own: dict[str, list[list[float]]] = {each.name: [] for each in standings if not each.unranked}
    for match in played:
        for name, position in match.counts_for(own).items():
            own[name].append([total * len(match.bots) / match.seats for total in match.curves[position]])
    curves = {
        name: [0, *(sum(point) / len(each) for point in zip(*each, strict=True))]
        for name, each in list(own.items())[:MOST_CURVES]
        if each
    }
    values, hands = [value for each in curves.values() for value in each], played[0].hands
    levels = ticks(min(values), max(values), 6)

    def x(share: float) -> float:
        return round(LEFT + share * (WIDTH - LEFT - RIGHT), 1)

    def y(value: float) -> float:
        return round(HEIGHT - BOTTOM - (value - levels[0]) / (levels[-1] - levels[0]) * (HEIGHT - TOP - BOTTOM), 1)

    yield f'<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Winnings through a match">'
    for level in levels:
        yield f'<line class="{"grid" if level else "zero"}" x1="{x(0)}" x2="{x(1)}" y1="{y(level)}" y2="{y(level)}"/>'
        yield f'<text x="{LEFT - 8}" y="{y(level) + 4}" text-anchor="end">{level:,.10g}</text>'
    for tick in ticks(0, hands, min(hands, 6)):
        if tick <= hands:
            yield f'<text x="{x(tick / hands)}" y="{HEIGHT - 24}" text-anchor="middle">{tick:,.10g}</text>'
    yield f'<text x="{x(0.5)}" y="{HEIGHT - 4}" text-anchor="middle">hands</text>'
    heights = _apart([y(curve[-1]) for curve in curves.values()])
    for number, ((name, curve), height) in enumerate(zip(curves.items(), heights, strict=True)):
        points = " ".join(f"{x(at / (len(curve) - 1))},{y(value)}" for at, value in enumerate(curve))
        label = name if len(name) <= LABEL_CHARS else f"{name[: LABEL_CHARS - 1]}…"
        yield f'<g style="color:var(--c{number % COLOURS})"><title>{text(name)}</title><polyline points="{points}"/>'
        yield f'<line x1="{x(1) + 3}" y1="{y(curve[-1])}" x2="{x(1) + 15}" y2="{height}"/>'
        yield f'<text x="{x(1) + 18}" y="{height + 4}">{text(label)}</text></g>'
    yield "</svg>"


def _apart(heights: list[float]) -> list[float]:
    """Move labels, which are in order from the top, so that none covers another or leaves the plot."""
    for at in range(1, len(heights)):
        heights[at] = max(heights[at], heights[at - 1] + LABEL_HEIGHT)
    lowest = float(HEIGHT - BOTTOM)
    for at in reversed(range(len(heights))):
        heights[at] = round(min(heights[at], lowest), 1)
        lowest = heights[at] - LABEL_HEIGHT
    return heights
