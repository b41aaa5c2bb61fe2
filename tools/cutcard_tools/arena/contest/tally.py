"""Adds up one match as it is played, into what the contest keeps of it."""

from collections.abc import Container

from msgspec.structs import asdict

from cutcard.text import sanitize
from cutcard_tools.arena.match.estimates import Samples
from cutcard_tools.arena.match.forfeit_limit import BENCHINGS
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.score import Score, Standing
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal

CURVE_POINTS = 50
ERROR_LINES = 500
"""How many of a bot's errors in one match are written down with their hand."""


class PlayedMatch(Samples, kw_only=True):
    """A finished match. Lists are in the order of `bots`."""

    bots: list[Standing]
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


class Tally(Score):
    def __init__(self, plan: MatchPlan) -> None:
        super().__init__(plan)
        self._curves: list[list[int]] = [[] for _ in plan.specs]
        self.errors: list[list[str]] = [[] for _ in plan.specs]
        """The lines of each bot's own file of errors."""
        self._missed_by: dict[str, str] = {}

    def add(self, update: PlayedDeal | Forfeit) -> None:
        plan = self._plan
        if isinstance(update, PlayedDeal):
            super().add(update)
            if self.samples.deals * min(CURVE_POINTS, plan.deals) // plan.deals > len(self._curves[0]):
                for curve, total in zip(self._curves, self.samples.sums, strict=True):
                    curve.append(total)
            return
        if not (update.of_turn or update.deal):  # The bot could not be started for the match.
            self._missed_by.setdefault(plan.names[update.bot], update.error)
        is_new, lines = self.note(update), self.errors[update.bot]
        if is_new or (update.error not in BENCHINGS and len(lines) < ERROR_LINES):
            where = f"table {update.rotation + 1}, hand {update.deal}: " if update.deal else ""
            lines.append(where + sanitize(update.error))

    def played(self) -> PlayedMatch:
        return PlayedMatch(
            **asdict(self.samples),
            bots=self.result().bots,
            curves=self._curves,
            independent=self._plan.independent,
            local=self._plan.local,
            missed_by=self._missed_by,
        )
