"""Chooses an action by trying each on deals that fit what the seat has seen, with the house bot playing on.

All candidates meet the same deals, so only their differences count. Those that fall behind are dropped, and the house
bot's own action is kept unless another looks better by more than luck.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice, takewhile
from math import inf, sqrt
from random import Random
from typing import Any

from cutcard.errors import BadMessage, CannotSample, IllegalAction
from cutcard.turns import Action, Turn, checked
from cutcard_server.engine.local_table import LocalTable, game_of
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.search.candidates import candidates

SECONDS = 0.3
LEAST_SAMPLES = 8
"""No candidate is dropped on fewer."""
DROP_BEHIND = 1.6
DOUBT = 1.05
"""In standard errors: how far behind the best a candidate is dropped, and how much of a lead is put down to luck.

A lead that comes of one lucky sample is exactly one standard error.
"""
FIRST_GUESSES, GUESSES_A_SAMPLE = 2_000, 100
"""A budget in samples has to end where deals that fit are rare."""
SAME_AFTER = 30
"""A candidate that has always done the same as an earlier one is dropped after so many samples."""


class Search:
    """A bot with a budget for each turn, in `seconds` or in `samples`. With `samples`, `turn.rng` fixes its choice."""

    def __init__(
        self, seconds: float | None = None, *, samples: int | None = None, game: type[Game] | None = None
    ) -> None:
        """`game` is needed only if it is not installed under the name that a dealer's turn gives."""
        budgets = [each for each in (seconds, samples) if each is not None]
        if len(budgets) > 1 or not all(0 < each < inf for each in budgets):
            raise BadMessage("give search a budget above 0, either in seconds or in samples")
        self.seconds, self.samples, self._game = seconds if budgets else SECONDS, samples, game

    def __call__(self, turn: Turn[Any]) -> Action:
        return self.choice(turn)[0]

    def choice(self, turn: Turn[Any]) -> tuple[Action, bool]:
        """The action, and whether it is only the house bot's for want of a sample."""
        actions, results = self._try(turn, drops=True)
        house = _first(results)
        best = max(results, key=lambda number: _lead(results[number], house, DOUBT))
        return actions[best], len(actions) > 1 and not house

    def values(self, turn: Turn[Any]) -> list[tuple[Action, float]]:
        """Each candidate with its mean winnings, the house bot's first. Raises `CannotSample` if there is none."""
        actions, results = self._try(turn, drops=False)
        if not _first(results):
            raise CannotSample("no deal that fits this turn was found within the budget")
        return [(actions[number], sum(won) / len(won)) for number, won in results.items()]

    def _try(self, turn: Turn[Any], *, drops: bool) -> tuple[list[Action], dict[int, list[int]]]:
        """The candidates, and by the number of each that is left, what it won in each sample."""
        until, rng = time.perf_counter() + (self.seconds or inf), Random(turn.rng.getrandbits(64))
        game = self._game or game_of(turn)
        actions = candidates(turn.legal, _house_action(game, turn), rng)
        results: dict[int, list[int]] = {number: [] for number in range(len(actions))}

        def has_time() -> bool:
            return time.perf_counter() < until

        guesses = range(FIRST_GUESSES + GUESSES_A_SAMPLE * self.samples) if self.samples else count()
        tables = islice(_tables(game, turn, rng, takewhile(lambda _: has_time(), guesses)), self.samples)
        while (len(results) > 1 or not drops) and (table := next(tables, None)):
            seed, won = rng.getrandbits(64), {}
            for number in results:
                if not has_time():
                    return actions, results
                won[number] = _played_out(table, actions[number], turn.seat, Random(seed))
            results = {number: [*results[number], amount] for number, amount in won.items() if amount is not None}
            if not results:
                return [turn.default], {0: []}
            if drops and len(_first(results)) >= LEAST_SAMPLES:
                results = _still_in(results)
        return actions, results


def _house_action(game: type[Game], turn: Turn[Any]) -> Action:
    try:
        return checked(game.bot(turn), turn.legal)
    except IllegalAction:
        return checked(turn.default, turn.legal)


def _tables(game: type[Game], turn: Turn[Any], rng: Random, guesses: Iterable[int]) -> Iterator[LocalTable]:
    with suppress(CannotSample):
        sampler = LocalTable.sampler(turn, rng, game, game.likelihood(turn))
        for _ in guesses:
            if table := sampler.guess():
                yield table


def _played_out(table: LocalTable, action: Action, seat: int, rng: Random) -> int | None:
    """The seat's winnings, or None if the game refuses the action."""
    try:
        (trial := table.twin()).advance(action)
    except IllegalAction:
        return None
    return trial.play_out(rng)[seat]


def _first(results: dict[int, list[int]]) -> list[int]:
    """Those of the house bot's action, or if the game refuses that, of the next."""
    return next(iter(results.values()))


def _lead(won: list[int], other: list[int], errors: float) -> float:
    """The mean of the differences, less so many of its standard errors."""
    samples, differences = len(won), [ours - theirs for ours, theirs in zip(won, other, strict=True)]
    if samples < 2:
        return 0
    mean = sum(differences) / samples
    variance = max(0, sum([each * each for each in differences]) / samples - mean * mean)
    return mean - errors * sqrt(variance / (samples - 1))


def _still_in(results: dict[int, list[int]]) -> dict[int, list[int]]:
    """The house bot's action always stays, as the others are measured against it."""
    best, kept = max(results.values(), key=sum), dict([*results.items()][:1])
    for number, won in results.items():
        if _lead(best, won, DROP_BEHIND) <= 0 and (len(won) < SAME_AFTER or won not in kept.values()):
            kept[number] = won
    return kept
