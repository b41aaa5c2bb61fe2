"""Guesses deals until one agrees with all that a seat has seen."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from cutcard.errors import CannotSample
from cutcard.turns import Turn
from cutcard_server.engine.facts import Moved, Shuffled
from cutcard_server.engine.piles import DECK
from cutcard_server.engine.plugin.interface import Likelihood
from cutcard_server.engine.sampling.bans import bans_at
from cutcard_server.engine.sampling.deals import Deal, Lessons, guessed_deal
from cutcard_server.engine.sampling.replay import difference
from cutcard_server.engine.sampling.seen import Seen
from cutcard_server.engine.sampling.weighing import weigh

if TYPE_CHECKING:
    from cutcard_server.engine.local_table import LocalTable

T = TypeVar("T", bound="LocalTable")

WEIGHED_GUESSES = 10
"""After so many fail in a row, the likelihood is left out, as it takes time and may be what spoils them."""

FRESH_GUESSES = 30
"""After so many fail in a row, most guesses are small changes to the one that has come furthest."""

FORGET_AFTER = 1_000
"""After so many fail in a row, the lessons and the furthest guess are dropped, as they may lead nowhere."""

MOST_GUESSES = 20_000


class Sampler(Generic[T]):
    """`opening` is a table as it was before the hand. What is learnt for one table speeds up the next."""

    def __init__(self, opening: T, turn: Turn[Any], rng: Random, likelihood: Likelihood | None) -> None:
        assert turn.history
        self._likelihood = likelihood
        self._opening, self._seen, self._rng = opening, Seen(turn, turn.history), rng
        self._pack = opening.felt.table.codes
        self._bit = {code: 1 << number for number, code in enumerate(dict.fromkeys(self._pack))}
        self._lessons = Lessons()
        self._furthest: tuple[float, Deal] | None = None
        self._failures = 0
        self._cause = "no deal fits the cards that were seen"

    def guess(self) -> T | None:
        """A table, or None if this guess fails. Raises `CannotSample` once too many have failed in a row."""
        self._failures += 1
        if self._failures > MOST_GUESSES:
            raise CannotSample(
                f"the hand cannot be played again from what the seat saw: {self._cause}. If the game carries a field "
                "from hand to hand, `public` must give it under its own name, or `recall` must set it"
            )
        if self._failures % FORGET_AFTER == 0:
            self._lessons = Lessons()
            self._furthest = self._furthest if self._furthest and self._furthest[0] == float("inf") else None
        if self._furthest and self._failures > FRESH_GUESSES and self._failures % 4:
            deal: Deal | None = self._furthest[1].with_swaps(self._rng, self._bit)
        else:
            deal = guessed_deal(self._seen, self._pack, self._bit, self._lessons, self._rng)
            if deal and self._likelihood and self._failures <= WEIGHED_GUESSES:
                weigh(deal, self._likelihood, self._bit, self._rng)
        return self._played(deal) if deal else None

    def _played(self, deal: Deal) -> T | None:
        table, agreed = self._replay(deal, len(self._seen.moments))
        if agreed == len(self._seen.moments):
            self._failures, self._furthest = 0, (float("inf"), deal)
            table.felt.chips[:] = self._seen.turn.chips
            return table
        if agreed and agreed not in self._lessons.bans:
            before, _ = self._replay(deal, agreed)
            self._lessons.bans[agreed] = bans_at(self._seen.moments[agreed], before, self._seen, deal, self._bit)
        reached = agreed + self._steps_as_guessed(table, deal) * len(self._seen.moments)
        if not self._furthest or reached >= self._furthest[0]:
            self._furthest = reached, deal
        return None

    def _replay(self, deal: Deal, moments: int) -> tuple[T, int]:
        """The table, and how many moments agreed. It stops after the first that does not."""
        table, seen = self._opening.twin(), self._seen
        table.felt.stacked = deal.codes
        for number, moment in enumerate(seen.moments[:moments]):
            if cause := difference(table, seen, moment, deal.cards_of(seen, moment, deal.codes), self._pack):
                self._cause = f"{cause} {f'after action {number}' if number else 'in the deal'}"
                return table, number
        return table, moments

    def _steps_as_guessed(self, table: T, deal: Deal) -> int:
        """For how many steps the game took the cards that the guess meant. It may pick its own, such as the best."""
        deck = next((fact.deck for fact in table.felt.facts if type(fact) is Shuffled), [])
        numbers = (number for number, step in enumerate(self._seen.steps) if step.source != DECK)
        taken = (fact.card_moves[0].cards for fact in table.felt.facts if type(fact) is Moved)
        number = 0
        for number, cards in zip(numbers, taken, strict=False):
            if sorted(deal.codes[place] for place in deal.moved[number]) != sorted(self._pack[card] for card in cards):
                self._lessons.picks[number] = [deck.index(card) for card in cards]
                return number
        return number + 1
