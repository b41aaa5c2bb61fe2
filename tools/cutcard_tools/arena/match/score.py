"""Each bot's winnings with their interval, and its forfeits."""

from typing import Any

from msgspec import Struct

from cutcard_tools.arena.match.benching import BENCHINGS
from cutcard_tools.arena.match.error_groups import Fault, cause_of
from cutcard_tools.arena.match.estimates import Samples, estimate
from cutcard_tools.arena.match.plan import MatchPlan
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
    turns: int
    forfeits: int
    benched: bool | int
    """In a contest, in how many matches."""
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
    clock: float | None
    complete: bool
    options: dict[str, Any]
    bots: list[Standing]


class Score:
    """Adds up the winnings and the forfeits."""

    def __init__(self, plan: MatchPlan) -> None:
        self._plan, bots = plan, len(plan.specs)
        products = [[0] * bots for _ in plan.specs]
        self.samples = Samples(seats=plan.seats, deals=0, sums=[0] * bots, products=products, largest=plan.stake)
        self._turns, self._forfeits = [0] * bots, [0] * bots
        self._errors: list[dict[str, Fault]] = [{} for _ in plan.specs]
        self._other_errors: list[dict[str, Fault]] = [{} for _ in plan.specs]

    @property
    def hands(self) -> int:
        return self.samples.deals * len(self._plan.specs)

    def add(self, deal: PlayedDeal) -> None:
        samples, won = self.samples, deal.won
        samples.largest = max(samples.largest, *map(abs, won))
        for bot, amount in enumerate(won):
            self._turns[bot] += deal.turns[bot]
            samples.sums[bot] += amount
            for other, theirs in enumerate(won):
                samples.products[bot][other] += amount * theirs
        samples.deals += 1

    def note(self, forfeit: Forfeit) -> bool:
        """Count a forfeit, and say whether its error is a new one to be listed."""
        errors = (self._errors if forfeit.of_turn else self._other_errors)[forfeit.bot]
        self._forfeits[forfeit.bot] += forfeit.of_turn
        if (cause := cause_of(forfeit.error)) in errors:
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
            hands=self.hands,
            deals=self.samples.deals,
            rotations=len(plan.rotations),
            local=plan.local,
            clock=plan.clock,
            complete=self.samples.deals == plan.deals,
            options=plan.options,
            bots=[self._standing(bot) for bot in range(len(plan.specs))],
        )

    def _standing(self, bot: int) -> Standing:
        plan, total = self._plan, self.samples.sums[bot]
        held = plan.seats // len(plan.specs)  # A bot with several seats is credited with their average.
        mean = estimate([(self.samples, {bot: 1})]) if self.hands else None
        return Standing(
            name=plan.names[bot],
            bot=plan.specs[bot],
            winnings=total / held if total % held else total // held,
            per_hand=mean.mean if mean else None,
            interval=mean.interval if mean else None,
            turns=self._turns[bot],
            forfeits=self._forfeits[bot],
            benched=any(fault.error in BENCHINGS for fault in self._errors[bot].values()),
            errors=list(self._errors[bot].values()),
            other_errors=[fault.error for fault in self._other_errors[bot].values()],
        )
