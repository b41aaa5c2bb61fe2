"""Adds up one match as it is played, into what the contest keeps of it, and says which matches count."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import asdict

from cutcard.text import sanitize
from cutcard_tools.arena.match.benching import BENCHINGS
from cutcard_tools.arena.match.estimates import Samples
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.score import Score, Standing
from cutcard_tools.arena.match.updates import PartOfDeal, PlayedDeal, Update

MOST_FORFEITED = 0.1
"""A bot that forfeits more than this share of its turns is ranked last."""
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

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(bot.name for bot in self.bots)


class Verdicts:
    """Which entrants are ranked by their winnings. Only the matches among those count."""

    def __init__(self, names: Iterable[str], played: Sequence[PlayedMatch], *, to_play_on: bool = False) -> None:
        """With `to_play_on`, an entrant none of whose matches count stays in, so that it gets some that do."""
        self.unranked = {name: error for match in played for name, error in match.missed_by.items()}
        self.ranked, self.failing = set(names) - self.unranked.keys(), dict[str, float]()
        """`failing` has the share of its turns that each such entrant has forfeited."""
        shares = _forfeited(played)
        # The worst is taken out first, so that nobody is ranked last for its forfeits in a match that does not count.
        while True:
            self.counted = [match for match in played if self.ranked.issuperset(match.names)]
            # An entrant with no match left keeps the share that it last had.
            shares = ({} if to_play_on else shares) | _forfeited(self.counted)
            worst = max(sorted(self.ranked & shares.keys()), key=shares.__getitem__, default=None)
            if worst is None or shares[worst] <= MOST_FORFEITED:
                break
            self.failing[worst] = shares[worst]
            self.ranked.remove(worst)
        self.counted = [match for match in self.counted if len(match.bots) == len(self.counted[-1].bots)]


def _forfeited(played: Sequence[PlayedMatch]) -> dict[str, float]:
    turns, forfeits = Counter[str](), Counter[str]()
    for bot in (bot for match in played for bot in match.bots):
        turns[bot.name] += bot.turns
        forfeits[bot.name] += bot.forfeits
    return {name: forfeits[name] / turns[name] for name in turns if turns[name]}


class Tally(Score):
    def __init__(self, plan: MatchPlan) -> None:
        super().__init__(plan)
        self._curves: list[list[int]] = [[] for _ in plan.specs]
        self.errors: list[list[str]] = [[] for _ in plan.specs]
        """The lines of each bot's own file of errors."""
        self._missed_by: dict[str, str] = {}
        self.hands_played = 0
        """Those of unfinished deals too."""

    def add(self, update: Update) -> None:
        plan = self._plan
        if isinstance(update, PartOfDeal):
            self.hands_played += 1
            return
        if isinstance(update, PlayedDeal):
            super().add(update)
            self.hands_played += 1 if plan.in_turn else len(plan.specs)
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
