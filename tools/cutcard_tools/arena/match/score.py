"""Each bot's winnings with their interval, and its forfeits."""

from typing import Any

from msgspec import Struct

from cutcard_tools.arena.match.error_groups import Fault, cause_of
from cutcard_tools.arena.match.forfeit_limit import BENCHINGS
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.student import interval
from cutcard_tools.arena.match.updates import Forfeit, PlayedDeal

ERRORS_KEPT = 10
"""How many groups of errors are kept for each bot. Further ones are only counted."""


class Standing(Struct, kw_only=True):
    name: str
    bot: str
    winnings: int | float
    per_hand: float | None
    interval: tuple[float, float] | None
    """The 95% interval of `per_hand`. It is None with fewer than two deals."""
    forfeits: int
    benched: bool
    errors: list[Fault]
    other_errors: list[str] = []
    """Those that cost no turn by themselves: in loading, or in `hand_over`."""


class MatchResult(Struct, kw_only=True):
    game: str
    seed: int
    hands: int
    deals: int
    rotations: int
    local: bool
    complete: bool
    options: dict[str, Any]
    bots: list[Standing]


class Score:
    """Adds up the winnings. A deal's replays share their cards, so one sample is a bot's total over a whole deal."""

    def __init__(self, plan: MatchPlan) -> None:
        self._plan = plan
        self._lineups = [plan.lineup(rotation) for rotation in plan.rotations]
        self.deals = 0
        # Whole numbers, so that a long match loses nothing to rounding and a tie is exactly zero.
        self.sums, self._squares = [0] * len(plan.specs), [0] * len(plan.specs)
        self._forfeits = [0] * len(plan.specs)
        self._errors: list[dict[str, Fault]] = [{} for _ in plan.specs]
        self._other_errors: list[dict[str, str]] = [{} for _ in plan.specs]

    def add(self, deal: PlayedDeal) -> list[int]:
        """Returns each bot's total over the deal."""
        won = [0] * len(self.sums)
        for lineup, winnings in zip(self._lineups, deal.winnings, strict=True):
            for bot, amount in zip(lineup, winnings, strict=True):
                won[bot] += amount
        for bot, amount in enumerate(won):
            self.sums[bot] += amount
            self._squares[bot] += amount * amount
        self.deals += 1
        return won

    def note(self, forfeit: Forfeit) -> bool:
        """Count a forfeit, and say whether its error is a new one to be listed."""
        cause = cause_of(forfeit.error)
        if not forfeit.of_turn:
            others = self._other_errors[forfeit.bot]
            if is_new := cause not in others and len(others) < ERRORS_KEPT:
                others[cause] = forfeit.error
            return is_new
        errors = self._errors[forfeit.bot]
        self._forfeits[forfeit.bot] += 1
        if cause in errors:
            errors[cause].add(Fault(forfeit.error, 1))
            return False
        if is_listed := len(errors) < ERRORS_KEPT or forfeit.error in BENCHINGS:
            errors[cause] = Fault(forfeit.error, 1)
        return is_listed

    def result(self) -> MatchResult:
        plan = self._plan
        return MatchResult(
            game=plan.game,
            seed=plan.seed,
            hands=self.deals * len(plan.rotations),
            deals=self.deals,
            rotations=len(plan.rotations),
            local=plan.local,
            complete=self.deals == plan.deals,
            options=plan.options,
            bots=[self._standing(bot) for bot in range(len(plan.specs))],
        )

    def _standing(self, bot: int) -> Standing:
        plan, deals, total = self._plan, self.deals, self.sums[bot]
        held = plan.seats // len(plan.specs)  # A bot with several seats is credited with their average.
        mean = total / (deals * plan.seats) if deals else None  # In one deal a bot has each seat once.
        variance = (deals * self._squares[bot] - total * total) / (deals * deals * (deals - 1)) if deals > 1 else 0
        return Standing(
            name=plan.names[bot],
            bot=plan.specs[bot],
            winnings=total / held if total % held else total // held,
            per_hand=mean,
            interval=interval(mean or 0, variance / plan.seats**2, deals - 1) if deals > 1 else None,
            forfeits=self._forfeits[bot],
            benched=any(fault.error in BENCHINGS for fault in self._errors[bot].values()),
            errors=list(self._errors[bot].values()),
            other_errors=list(self._other_errors[bot].values()),
        )
