"""Plays blackjack and deals pinochle by the games' own code, and compares the figures with the published ones.

A figure misses if it is more than three standard errors out. Honest code does that once in 370 figures.
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cutcard.card import SUITS
from cutcard_server.engine.local_table import LocalTable, practice_felt
from cutcard_server.engine.plugin.interface import Options
from cutcard_server.games.blackjack import Blackjack, BlackjackOptions
from cutcard_server.games.blackjack.counting import Count
from cutcard_server.games.blackjack.house import House
from cutcard_server.games.pinochle import Pinochle
from cutcard_server.games.pinochle.game import HAND_CARDS
from cutcard_server.games.pinochle.meld import melds

HANDS = 5_000_000
FEWEST_HANDS = 1_000
MOST_ERRORS = 3

# All figures are percentages. Blackjack's are for six decks, and the edges are the Wizard of Odds'.
NATURAL = 4.749
BUSTS = {False: 28.19, True: 28.58}
"""By whether the dealer hits soft 17."""
BUSTS_SHOWING = {11: 11.55, 2: 35.35, 3: 37.42, 4: 39.58, 5: 41.84, 6: 42.28, 7: 26.19, 8: 24.37, 9: 22.92, 10: 21.25}
MELDS = {"aces around": 2.7624, "run": 3.8300, "pinochle": 18.5708, "double pinochle": 0.2544}


@dataclass(frozen=True)
class Figure:
    """A measured percentage, beside the published one."""

    name: str
    measured: float
    published: float
    error: float
    """The standard error."""

    @property
    def errors_out(self) -> float:
        return (self.measured - self.published) / self.error

    @property
    def missed(self) -> bool:
        return abs(self.errors_out) > MOST_ERRORS

    def __str__(self) -> str:
        return (
            f"  {self.name:<24}{self.measured:8.4f}% ± {self.error:.4f}  published {self.published:7.4f}%"
            f"  {self.errors_out:+.2f} standard errors{'  MISSED' if self.missed else ''}"
        )


def share(name: str, count: int, among: int, published: float) -> Figure:
    return Figure(name, 100 * count / among, published, math.sqrt(published * (100 - published) / among))


def house_edge(options: Mapping[str, object], published: float, hands: int, seed: int) -> Iterator[Figure]:
    """One seat, topped up so that it can always afford to double and split."""
    table = LocalTable(Blackjack, 1, {"top_up": True, **options}, seed=seed)
    game, bots = table.game, [Blackjack.bot]
    assert isinstance(game, Blackjack)
    total = squares = naturals = 0
    for _ in range(hands):
        (won,) = table.play(bots)
        total += won
        squares += won * won
        naturals += game.spots[0].natural
    percent = 100 / game.options.min_bet
    variance = (squares - total * total / hands) / (hands - 1)
    yield Figure("house edge", -percent * total / hands, published, percent * math.sqrt(variance / hands))
    if not game.options.penetration:  # The published chance is a fresh shoe's.
        yield share("a natural", naturals, hands, NATURAL)


def dealer_busts(hit_soft_17: bool, hands: int, seed: int) -> Iterator[Figure]:
    """Measure the house's hand alone. It plays out every hand from a fresh shoe. Naturals are counted."""
    options = BlackjackOptions(penetration=0, hit_soft_17=hit_soft_17)
    felt, house = practice_felt(Blackjack(options=options), 1, seed), House(Count())
    shown: Counter[int] = Counter()
    busts: Counter[int] = Counter()
    for _ in range(hands):
        felt.facts.clear()
        house.clear(felt, [], options)
        house.deal(felt, [])
        up = house.dealer.total
        house.play(felt, options)
        shown[up] += 1
        busts[up] += house.dealer.total > 21
    yield share("dealer busts", busts.total(), hands, BUSTS[hit_soft_17])
    if not hit_soft_17:
        for up, published in BUSTS_SHOWING.items():
            yield share(f"showing {'A' if up == 11 else up}", busts[up], shown[up], published)


def meld_frequencies(hands: int, seed: int) -> Iterator[Figure]:
    """One hand from each shuffle, since the four of a deal depend on one another."""
    felt = practice_felt(Pinochle(options=Options()), 4, seed)
    holding: Counter[str] = Counter()
    for _ in range(hands):
        felt.facts.clear()
        felt.shuffle()
        felt.deal(HAND_CARDS, ["hand:0"], packet=HAND_CARDS)
        hand = felt.cards("hand:0")
        codes = "".join([card.code for card in hand])
        # Of these melds only the run depends on trump, and it needs five of a suit.
        trumps = [name for name, letter in SUITS.items() if codes.count(letter) >= 5] or ["spades"]
        names = " ".join([meld["name"] for trump in trumps for meld in melds(hand, trump)])
        for name in MELDS:
            holding[name] += name in names  # So a double counts as holding the single too.
    for name, published in MELDS.items():
        yield share(name, holding[name], hands, published)


CHECKS: dict[str, Callable[[int, int], Iterator[Figure]]] = {
    "edge": partial(house_edge, {}, 0.426),
    "busts": partial(dealer_busts, False),
    "meld": meld_frequencies,
    "edge-fresh-shoe": partial(house_edge, {"penetration": 0}, 0.406),
    "edge-hit-soft-17": partial(house_edge, {"hit_soft_17": True}, 0.639),
    "edge-surrender": partial(house_edge, {"surrender": True}, 0.354),
    "edge-six-to-five": partial(house_edge, {"six_to_five": True}, 0.426 + 1.36),
    "busts-hit-soft-17": partial(dealer_busts, True),
}
USUAL = ["edge", "busts", "meld"]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.odds", description=__doc__)
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=USUAL, help=f"default: {' '.join(USUAL)}")
    parser.add_argument("--hands", type=int, default=HANDS, help="for each check (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    asked = parser.parse_args(arguments)
    if asked.hands < FEWEST_HANDS:
        parser.error(f"--hands must be at least {FEWEST_HANDS}")
    missed = []
    for check in asked.checks:
        print(f"{check}: {asked.hands:,} hands, seed {asked.seed}", flush=True)
        for figure in CHECKS[check](asked.hands, asked.seed):
            print(figure, flush=True)
            missed += [f"{figure.name} ({check})"] if figure.missed else []
    if missed:
        raise SystemExit(f"more than {MOST_ERRORS} standard errors out: {', '.join(missed)}")


if __name__ == "__main__":
    main()
