"""How often a contest's claims are false, its intervals hold and it finds a true difference, over simulated contests.

With --graded, it compares instead how well --adaptive and balanced tables put bots of graded strength in order.
"""

import argparse
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from benchmarks.measure import exit_on_failure
from benchmarks.resampled import FAILING, Deals, Pools, contest, kind_of
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.output.messages import fail

HANDS = 1_000
SMALL_GAP = 1
"""Chips a hand, which is a tenth of a big blind."""
LETTERS = {"t": "tight", "l": "looser", "c": "caller", "r": "raiser", "k": "lurker", "x": "random", "f": FAILING}


class Scenario(NamedTuple):
    bots: str
    """The number of each kind, as in "7t 1c"."""
    size: int
    matches: int | None = None
    hands: int = HANDS
    adaptive: bool = False
    share: float = 1
    """Of the matches, that have been played."""

    @property
    def field(self) -> dict[str, int]:
        return {LETTERS[each[-1]]: int(each[:-1]) for each in self.bots.split()}

    @property
    def flags(self) -> str:
        flags = [
            f"--matches {self.matches}" * bool(self.matches),
            f"--hands {self.hands}" * (self.hands != HANDS),
            "--adaptive" * self.adaptive,
            f"({self.share:.0%} played)" * (self.share < 1),
        ]
        return " ".join(filter(None, flags))


SCENARIOS = [
    Scenario("2x", 2),
    Scenario("6x", 2),
    Scenario("1t 1k", 2),
    Scenario("2t 2l 2k 1c 1r", 2),
    Scenario("3x 2t 1l", 2),
    Scenario("5t 4l 3k 2c 2r", 2, 6),
    Scenario("8t 3k 1r", 2, 4),
    Scenario("6x 4t 2c", 2, 8),
    Scenario("6l 5k 3x 2r", 2, 10),
    Scenario("8l 5k 2x 1r", 2, 6),
    Scenario("2t 1r", 3),
    Scenario("3t 2l 1k 1c", 3),
    Scenario("7t 1c", 3, 9),
    Scenario("7t 1c", 3, 9, hands=6_000),
    Scenario("5t 4l 2k 1c", 3),
    Scenario("10x", 3, 6),
    Scenario("5l 4k 2r", 3, 9),
    Scenario("3t 2l 1r", 4),
    Scenario("7t 4l 1r", 4, 8),
    Scenario("5x 4t", 4),
    Scenario("8l 2x 1c", 4, 12),
    Scenario("6x", 6),
    Scenario("4t 2k 1c", 6),
    Scenario("8t 3k 1c", 6, 12),
    Scenario("2t 2l 1k 1c", 2, adaptive=True),
    Scenario("4x 1t", 2, adaptive=True),
    Scenario("5t 4l 2k 1c", 3, 12, adaptive=True),
    Scenario("8l 5k 2x 1r", 2, 12, adaptive=True),
    Scenario("8l 5k 2x 1r", 2, adaptive=True),
    Scenario("12l 8k 4x 3c 3r", 2, adaptive=True),
    Scenario("2x 1f", 3),
    Scenario("7t 2l 1c 1f", 3, 9),
    Scenario("3t 2l 1k 1c", 3, share=0.5),
]


class Figures(NamedTuple):
    """All but `least` are shares. A figure is None if there is nothing to count."""

    false: float
    """The contests with a claim between equals, or in the wrong direction."""
    cover: float | None
    worst_cover: float | None
    """For the kind of bot whose intervals hold least often."""
    power: float | None
    """The true differences that are claimed."""
    least: float | None
    """The smallest true difference that is at least `SMALL_GAP`, if any is."""
    least_power: float | None


def calibrate(scenario: Scenario, pools: Pools, contests: int, seed: int) -> Figures:
    field, rng = scenario.field, np.random.default_rng(Random(f"{seed} {scenario}").getrandbits(64))
    truth = pools.truth(field, scenario.size)
    names = [f"{kind}-{number}" for kind, copies in field.items() for number in range(copies)]
    gaps = {(one, other): truth[one] - truth[other] for one in truth for other in truth if truth[one] > truth[other]}
    false, intervals, held, found = 0, Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for _ in range(contests):
        standings = contest(
            names,
            partial(pools.draw, rng=rng),
            size=scenario.size,
            hands=scenario.hands,
            seed=int(rng.integers(2**53)),
            matches=scenario.matches,
            adaptive=scenario.adaptive,
            share=scenario.share,
        ).standings
        claims = [(kind_of(each.name), kind_of(other)) for each in standings for other in each.ahead_of]
        false += any(claim not in gaps for claim in claims)
        found.update(claims)
        for each in standings:
            if each.interval:
                intervals[kind := kind_of(each.name)] += 1
                held[kind] += each.interval[0] <= truth[kind] <= each.interval[1]
    pairs = {pair: contests * field[pair[0]] * field[pair[1]] for pair in gaps}
    closest = min(gaps, key=lambda pair: (gaps[pair] < SMALL_GAP, gaps[pair]), default=None)
    return Figures(
        false / contests,
        held.total() / intervals.total() if intervals else None,
        min((held[kind] / intervals[kind] for kind in intervals), default=None),
        sum(found[pair] for pair in gaps) / sum(pairs.values()) if gaps else None,
        gaps[closest] if closest else None,
        found[closest] / pairs[closest] if closest else None,
    )


def _print_calibration(scenarios: Sequence[Scenario], pools: Pools, contests: int, seed: int) -> None:
    def percent(share: float | None) -> str:
        return "-" if share is None else f"{share:.1%}"

    print(f"{contests} contests each. Bots:", ", ".join(f"{letter} {kind}" for letter, kind in LETTERS.items()))
    row = "{:15} {:>5}  {:24} {:>6} {:>7} {:>7} {:>7} {:>10} {:>9}".format
    print(row("bots", "table", "flags", "false", "cover", "worst", "power", "small gap", "its power"))
    for scenario in scenarios:
        *shares, least, least_power = calibrate(scenario, pools, contests, seed)
        gap = "-" if least is None else f"{least:.2f}"
        cells = *map(percent, shares), gap, percent(least_power)
        print(row(scenario.bots, scenario.size, scenario.flags, *cells), flush=True)


class Graded(NamedTuple):
    """Bots that win their strength less their opponents' mean, in chips a hand, with normal noise."""

    title: str
    strengths: Sequence[float]
    size: int
    contests: int


GRADED = [
    Graded("100 graded bots", [0.3 * number for number in range(100)], 2, 20),
    Graded("100 graded bots", [0.3 * number for number in range(100)], 4, 10),
    Graded("6 bots, two close", [0, 15, 30, 31.5, 45, 60], 2, 400),
]
NOISES = (30, 60, 120, 480)
"""Each graded bot has one of these standard deviations for a deal."""


def _graded_deals(bots: Mapping[str, tuple[float, float]], rng: np.random.Generator, plan: MatchPlan) -> Deals:
    """What a bot gains, the others lose in equal parts."""
    (strengths, noises), size = np.array([bots[name] for name in plan.names]).T, plan.seats
    gains = np.rint(rng.normal(size * strengths, noises, (plan.deals, size)) / (size - 1)).astype(np.int64)
    return np.asarray(size * gains - gains.sum(axis=1, keepdims=True))


def order_found(graded: Graded, adaptive: bool, seed: int) -> tuple[float, int, int]:
    """The rank correlation with the truth, the number of wrongly ordered pairs, and that of claims."""
    rng, count = np.random.default_rng(seed), len(graded.strengths)
    names = [f"{number:03}" for number in rng.permutation(count)]
    bots = {name: (strength, rng.choice(NOISES)) for name, strength in zip(names, graded.strengths, strict=True)}
    draw = partial(_graded_deals, bots, rng)
    standings = contest(names, draw, size=graded.size, hands=HANDS, seed=seed, matches=24, adaptive=adaptive).standings
    places = [names.index(each.name) for each in reversed(standings)]
    wrong = sum(lower > higher for lower, higher in combinations(places, 2))
    return float(np.corrcoef(places, range(count))[0, 1]), wrong, sum(len(each.ahead_of) for each in standings)


def _print_graded(seed: int) -> None:
    print("24 matches for each bot. Balanced tables, then --adaptive.")
    for graded in GRADED:
        seeds = Random(seed).sample(range(2**53), graded.contests)
        balanced, adaptive = ([order_found(graded, each, number) for number in seeds] for each in (False, True))
        correlation, wrong, claims = (
            " then ".join(f"{fmean(each[at] for each in runs):.{digits}f}" for runs in (balanced, adaptive))
            for at, digits in enumerate((4, 2, 1))
        )
        error = stdev(one[1] - other[1] for one, other in zip(balanced, adaptive, strict=True)) / len(seeds) ** 0.5
        print(
            f"{graded.title}, tables of {graded.size}, {graded.contests} contests: rank correlation {correlation};",
            f"wrong pairs {wrong} (standard error of the change {error:.2f}); claims {claims}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calibration", description=__doc__)
    parser.add_argument("--contests", type=int, default=400, help="contests in each scenario (%(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="of the deals and the tables (%(default)s)")
    parser.add_argument("--pools", type=Path, metavar="FOLDER", help="keep the recorded deals here, for the next run")
    parser.add_argument("--graded", action="store_true", help="compare --adaptive with balanced tables")
    plan = parser.parse_args()
    if not 1 <= plan.contests <= 100_000:
        fail("--contests takes 1 to 100,000", 2)
    with exit_on_failure():
        if plan.graded:
            _print_graded(plan.seed)
        else:
            _print_calibration(SCENARIOS, Pools(plan.seed, plan.pools), plan.contests, plan.seed)


if __name__ == "__main__":
    main()
