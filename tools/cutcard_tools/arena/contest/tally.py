"""Adds up one match as it is played, into what the contest keeps of it."""

from collections.abc import Container

from msgspec import Struct

from cutcard_tools.arena.match.forfeit_limit import BENCHINGS
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.score import Score, Standing
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal
from cutcard_tools.output.messages import sanitize

CURVE_POINTS = 50
ERROR_LINES = 500
"""How many of a bot's errors in one match are written down with their hand."""


class PlayedMatch(Struct, kw_only=True):
    """A finished match. Lists are in the order of `bots`. One sample is a bot's total over one deal."""

    bots: list[Standing]
    deals: int
    seats: int
    sums: list[int]
    products: list[list[int]]
    """For each two bots, the sum over the deals of the product of their samples."""
    curves: list[list[int]]
    """Each bot's total so far, at even steps through the match."""
    independent: bool
    """Whether each hand had a deal of its own."""
    local: bool
    missed_by: dict[str, str] = {}
    """The error of each bot that could not be loaded or was absent, by name. Default actions were played for it."""

    @property
    def hands(self) -> int:
        return self.deals * len(self.bots)

    def counts_for(self, ranked: Container[str]) -> dict[str, int]:
        """The position of each bot in whose figures this match counts. It takes two ranked bots to compare."""
        positions = {bot.name: position for position, bot in enumerate(self.bots) if bot.name in ranked}
        return positions if len(positions) > 1 else {}


class Tally:
    def __init__(self, plan: MatchPlan) -> None:
        self._plan, self._score = plan, Score(plan)
        self._products = [[0] * len(plan.specs) for _ in plan.specs]
        self._curves: list[list[int]] = [[] for _ in plan.specs]
        self._points = min(CURVE_POINTS, plan.deals)
        self.errors: list[list[str]] = [[] for _ in plan.specs]
        """The lines of each bot's own file of errors."""
        self._missed_by: dict[str, str] = {}

    @property
    def hands(self) -> int:
        return self._score.deals * len(self._score.sums)

    def add(self, update: PlayedDeal | Forfeit) -> None:
        if isinstance(update, Forfeit):
            if update.at_start:
                self._missed_by.setdefault(self._plan.names[update.bot], update.error)
            is_new, lines = self._score.note(update), self.errors[update.bot]
            if is_new or (update.error not in BENCHINGS and len(lines) < ERROR_LINES):
                where = f"table {update.rotation + 1}, hand {update.deal}: " if update.deal else ""
                lines.append(where + sanitize(update.error))
            return
        won = self._score.add(update)
        for bot, amount in enumerate(won):
            self._products[bot] = [
                total + amount * other for total, other in zip(self._products[bot], won, strict=True)
            ]
        if self._score.deals * self._points // self._plan.deals > len(self._curves[0]):
            for curve, total in zip(self._curves, self._score.sums, strict=True):
                curve.append(total)

    def played(self) -> PlayedMatch:
        plan = self._plan
        return PlayedMatch(
            bots=self._score.result().bots,
            deals=self._score.deals,
            seats=plan.seats,
            sums=self._score.sums,
            products=self._products,
            curves=self._curves,
            independent=plan.independent,
            local=plan.local,
            missed_by=self._missed_by,
        )
