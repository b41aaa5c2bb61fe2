"""The report's plots, as SVG."""

from collections.abc import Iterator, Sequence

from cutcard_tools.arena.contest.standings import Rank
from cutcard_tools.arena.contest.tally import PlayedMatch, Verdicts
from cutcard_tools.output.page import COLOURS, LineChart, text, ticks

LABEL_HEIGHT, LABEL_CHARS = 15, 18
MOST_CURVES = 18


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
    own: dict[str, list[list[float]]] = {each.name: [] for each in standings if each.places}
    played = Verdicts((each.name for each in standings), played).counted
    for match in played:
        for position, name in enumerate(match.names):
            own[name].append([total * len(match.bots) / match.seats for total in match.curves[position]])
    curves = {
        name: [0, *(sum(point) / len(each) for point in zip(*each, strict=True))]
        for name, each in list(own.items())[:MOST_CURVES]
        if each
    }
    hands = played[0].hands
    chart = LineChart(hands, [value for each in curves.values() for value in each], height=340, right=150)
    yield from chart.opening("Winnings through a match", "hands", min(hands, 6))
    heights, end = _apart([chart.y(curve[-1]) for curve in curves.values()], chart.bottom), chart.x(hands)
    for number, ((name, curve), height) in enumerate(zip(curves.items(), heights, strict=True)):
        label = name if len(name) <= LABEL_CHARS else f"{name[: LABEL_CHARS - 1]}…"
        yield f'<g style="color:var(--c{number % COLOURS})"><title>{text(name)}</title>'
        yield chart.line((hands * at / (len(curve) - 1), value) for at, value in enumerate(curve))
        yield f'<line x1="{end + 3}" y1="{chart.y(curve[-1])}" x2="{end + 15}" y2="{height}"/>'
        yield f'<text x="{end + 18}" y="{height + 4}">{text(label)}</text></g>'
    yield "</svg>"


def _apart(heights: list[float], lowest: float) -> list[float]:
    """Move labels, which are in order from the top, so that none covers another or leaves the plot."""
    for at in range(1, len(heights)):
        heights[at] = max(heights[at], heights[at - 1] + LABEL_HEIGHT)
    for at in reversed(range(len(heights))):
        heights[at] = round(min(heights[at], lowest), 1)
        lowest = heights[at] - LABEL_HEIGHT
    return heights
