"""Plans a contest's matches in stages, each from the results of those before."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import comb
from pathlib import Path
from random import Random
from statistics import NormalDist, fmean

from msgspec.structs import replace

from cutcard_tools.arena.contest import schedule
from cutcard_tools.arena.contest.entrants import Entrant, digest
from cutcard_tools.arena.contest.field import Field
from cutcard_tools.arena.contest.plan import Fixture, Settings, table_sizes
from cutcard_tools.arena.contest.tally import PlayedMatch, Verdicts
from cutcard_tools.arena.match.plan import MatchPlan

ADAPTIVE_MATCHES = 24
ADAPTIVE_ROUNDS = 3
"""They share what is left after the balanced stage."""
LEAST_DOUBT = 0.2
"""Of the mean. An entrant whose place is sure is still needed as an opponent."""
MATCH_FOLDER_CHARS = 80


class Planner:
    def __init__(
        self,
        settings: Settings,
        template: Callable[[int], MatchPlan],
        entrants: Iterable[Entrant],
        folder: Path,
        matches_each: int | None = None,
        adaptive: bool = False,
    ) -> None:
        """`template` gives the plan of a match for so many bots."""
        self._settings, self._template, self._folder = settings, template, folder
        # The order on the command line does not matter.
        self._entrants = {each.name: each for each in sorted(entrants, key=lambda entrant: entrant.name)}
        self._rng, self._repeats = Random(f"tables {settings.seed}"), Counter[tuple[str, ...]]()
        self._field, self._size = list(self._entrants), settings.table_size
        budget = matches_each or ADAPTIVE_MATCHES
        self._each = _balanced_part(budget, comb(len(self._field) - 1, self._size - 1)) if adaptive else matches_each
        self.fixtures: list[Fixture] = []
        self._add(schedule.schedule(len(self._field), self._size, self._each, self._rng))
        self._rounds_left = ADAPTIVE_ROUNDS * adaptive
        self._matches_left = max(0, budget * len(self._field) // self._size - len(self.fixtures)) * adaptive

    @property
    def matches(self) -> int:
        """How many there will be, as far as is known."""
        return len(self.fixtures) + self._matches_left

    def plan_more(self, played: Sequence[PlayedMatch]) -> bool:
        """Call it when all the fixtures are played. Returns whether it has added any."""
        verdicts, before = Verdicts(self._entrants, played, to_play_on=True), len(self.fixtures)
        field = [name for name in self._entrants if name in verdicts.ranked]
        sizes = [size for size in table_sizes(self._settings.game) if size <= min(self._size, len(field))]
        if not sizes:
            self._matches_left = 0
            return False
        tables = [[field.index(name) for name in match.names] for match in verdicts.counted]
        if field != self._field:  # The others make up for their matches with a bot that has dropped out.
            self._field, self._size = field, sizes[-1]
            self._add(schedule.completed(tables, len(field), self._size, self._each, self._rng))
        if len(self.fixtures) == before and self._matches_left:
            count = -(-self._matches_left // self._rounds_left)
            self._matches_left, self._rounds_left = self._matches_left - count, self._rounds_left - 1
            doubts = _doubts(Field(verdicts.counted), field)
            self._add(schedule.extended(tables, doubts, self._size, count, self._rng, fair_draw=True))
        return len(self.fixtures) > before

    def _add(self, tables: Iterable[Iterable[int]]) -> None:
        settings, template = self._settings, self._template(self._size)
        for table in tables:
            names = [self._field[each] for each in sorted(table)]
            playing = [self._entrants[name] for name in names]
            self._repeats[tuple(names)] += 1
            repeat, remote = self._repeats[tuple(names)], any(each.remote for each in playing)
            # A changed bot gets new deals, as its author has the logs of the old ones.
            deals = digest(settings.seed, [(each.name, each.version) for each in playing], repeat)
            plan = replace(
                template,
                specs=[each.spec for each in playing],
                names=names,
                # A remote bot has the time to search for a seed that a person chose, or that it can be told.
                seed=secrets.randbits(128) if remote else int(deals[:15], 16),
                timeout=settings.timeout,
                clock=settings.clock,
                local=settings.local and not remote,
                folders=[str(self._folder / each.folder / _match_folder(each, playing, repeat)) for each in playing],
                keeps_logs=settings.logs,
                launches=[each.launch for each in playing],
                independent=remote,
            )
            self.fixtures.append(Fixture(digest(settings, plan.specs, deals)[:24], playing, plan))


def _balanced_part(matches: int, possible_tables: int) -> int:
    """Half of an entrant's matches. If they could cover half of its tables, they first cover as many as they can.

    Otherwise two entrants whose places look sure would seldom meet, and their narrow intervals would hide an upset.
    """
    return max(-(-matches // 2), min(matches, possible_tables) if possible_tables <= 2 * matches else 0)


def _doubts(field: Field, names: Sequence[str]) -> list[float]:
    """For each entrant, how many others it is likely to be wrongly ordered with, through its own luck."""
    doubts, own = dict.fromkeys(names, 0.0), field.estimates
    for one, other in combinations(names, 2):
        if not (one in own and other in own and (variance := own[one].variance + own[other].variance)):
            continue
        chance = NormalDist().cdf(-abs(own[one].mean - own[other].mean) / variance**0.5)
        for name in (one, other):
            doubts[name] += chance * own[name].variance / variance
    least = LEAST_DOUBT * fmean(doubts.values()) or 1
    return [doubt + least for doubt in doubts.values()]


def _match_folder(entrant: Entrant, playing: list[Entrant], repeat: int) -> str:
    name = "vs-" + "+".join(sorted(each.folder for each in playing if each is not entrant))
    if len(name.encode()) > MATCH_FOLDER_CHARS:
        name = f"{name[: MATCH_FOLDER_CHARS // 2]}-{digest(name)[:8]}"
    return name if repeat == 1 else f"{name}+{repeat}"
