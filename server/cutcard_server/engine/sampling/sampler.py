"""Guesses deals until one agrees with all that a seat has seen."""

from __future__ import annotations

from math import inf
from random import Random
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from cutcard.errors import CannotSample
from cutcard.turns import Turn
from cutcard_server.engine.facts import Moved, Shuffled
from cutcard_server.engine.piles import DECK, HOLDER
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
FRESH_EVERY = 8

FORGET_AFTER = 600
"""After so many bring no progress, the lessons and the furthest guess are dropped, as they may lead nowhere."""

MOST_GUESSES = 20_000


class _Attempt(NamedTuple):
    reached: tuple[float, int]
    """How many steps took the cards that were meant, and how many moments agreed."""
    deal: Deal
    suspects: list[int]
    """The places that were in hidden hands when it failed."""


class Sampler(Generic[T]):
    """`opening` is a table as it was before the hand. What is learnt for one table speeds up the next."""

    def __init__(self, opening: T, turn: Turn[Any], rng: Random, likelihood: Likelihood | None) -> None:
        assert turn.history
        self._opening, self._seen, self._rng, self._likelihood = opening, Seen(turn, turn.history), rng, likelihood
        self._pack = opening.felt.table.codes
        self._bit = {code: 1 << number for number, code in enumerate(dict.fromkeys(self._pack))}
        self._lessons = Lessons()
        self._furthest: _Attempt | None = None
        self._failures = self._without_progress = 0
        self._cause = "no deal fits the cards that were seen"

    def guess(self) -> T | None:
        """A table, or None if this guess fails. Raises `CannotSample` once too many have failed in a row."""
        self._failures += 1
        self._without_progress += 1
        if self._failures > MOST_GUESSES:
            raise CannotSample(
                f"none of {MOST_GUESSES} guesses fits what the seat saw; in the best, {self._cause}. Either very few "
                "deals fit, or the game carries a field into this hand that neither `public` nor `recall` gives"
            )
        if self._without_progress % FORGET_AFTER == 0 and not (self._furthest and self._furthest.reached[0] == inf):
            self._lessons, self._furthest = Lessons(), None
        if self._furthest and self._failures > FRESH_GUESSES and self._failures % FRESH_EVERY:
            deal: Deal | None = self._furthest.deal.with_swaps(self._furthest.suspects, self._rng, self._bit)
        else:
            deal = guessed_deal(self._seen, self._pack, self._bit, self._lessons, self._rng)
            if deal and self._likelihood and self._failures <= WEIGHED_GUESSES:
                weigh(deal, self._likelihood, self._bit, self._rng)
        return self._played(deal) if deal else None

    def _played(self, deal: Deal) -> T | None:
        table, agreed, cause = self._replay(deal, len(self._seen.moments))
        if cause is None:
            self._failures, self._furthest = 0, _Attempt((inf, agreed), deal, [])
            table.felt.chips[:] = self._seen.turn.chips
            return table
        if agreed and agreed not in self._lessons.bans:
            before, _, _ = self._replay(deal, agreed)
            self._lessons.bans[agreed] = bans_at(self._seen.moments[agreed], before, self._seen, deal, self._bit)
        deck = next((fact.deck for fact in table.felt.facts if type(fact) is Shuffled), [])
        reached = self._steps_as_guessed(table, deal, deck), agreed
        if not self._furthest or reached >= self._furthest.reached:
            if not self._furthest or reached > self._furthest.reached:
                self._without_progress = 0
            hands = (pile for name, pile in table.felt.table.piles.items() if HOLDER.get(name, -1) != self._seen.seat)
            in_play = {card for pile in hands for card in pile} - table.felt.table.up - {*table.felt.table.piles[DECK]}
            self._furthest = _Attempt(reached, deal, [place for place, card in enumerate(deck) if card in in_play])
            self._cause = f"{cause} {f'at action {agreed}' if agreed else 'in the deal'}"
        return None

    def _replay(self, deal: Deal, moments: int) -> tuple[T, int, str | None]:
        """The table, how many moments agreed, and what differed in the next, after which it stops."""
        table, seen = self._opening.twin(), self._seen
        table.felt.stacked = deal.codes
        for number, moment in enumerate(seen.moments[:moments]):
            if cause := difference(table, seen, moment, deal.cards_of(seen, moment, deal.codes), self._pack):
                return table, number, cause
        return table, moments, None

    def _steps_as_guessed(self, table: T, deal: Deal, deck: list[int]) -> int:
        """For how many steps the game took the cards that the guess meant. It may pick its own, such as the best."""
        numbers = (number for number, step in enumerate(self._seen.steps) if step.source != DECK)
        taken = (fact.card_moves[0].cards for fact in table.felt.facts if type(fact) is Moved)
        number = -1
        for number, cards in zip(numbers, taken, strict=False):
            if sorted(deal.cards_in(self._seen, number, deal.codes)) != sorted(self._pack[card] for card in cards):
                self._lessons.picks[number] = [deck.index(card) for card in cards]
                return number
        return number + 1
