"""A contest's result: the standings, which places are really apart, and the cross table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec import Struct
from msgspec.structs import asdict

from cutcard_tools.arena.contest.entrants import Entrant
from cutcard_tools.arena.contest.field import Field
from cutcard_tools.arena.contest.notes import conditions, notes
from cutcard_tools.arena.contest.plan import Settings
from cutcard_tools.arena.contest.tally import PlayedMatch, Verdicts
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.arena.match.error_groups import distinct, grouped
from cutcard_tools.arena.match.estimates import estimate, real_differences
from cutcard_tools.arena.match.score import ERRORS_KEPT, Standing

Results = list[tuple[PlayedMatch, int]]
"""One entrant's matches, each with its position among the bots."""


class Rank(Standing, kw_only=True):
    place: int | None
    unranked: str | None
    """The error that made it miss a match. It then comes last, with no place and no figures."""
    failing: bool
    """Whether it forfeited too many turns. It then comes after those that did not, with no figures."""
    remote: bool
    places: tuple[int, int] | None
    """The best and the worst place that the results allow."""
    ahead_of: list[str]
    """The entrants that this one has beaten by more than luck."""
    group: int
    """From 1. Everyone in a group is ahead of everyone in the later ones."""
    matches: int
    """Those that count for its figures."""
    hands: int


class Meeting(Struct):
    """What one entrant won in its matches with another."""

    per_hand: float
    interval: tuple[float, float] | None
    matches: int


class ContestResult(Settings, frozen=True, kw_only=True):
    matches: int
    matches_played: int
    complete: bool
    independent_matches: int
    conditions: str
    notes: list[str]
    standings: list[Rank]
    cross_table: dict[str, dict[str, Meeting]]
    folder: str = ""
    report: str = ""


def rank(settings: Settings, entrants: Sequence[Entrant], played: Sequence[PlayedMatch], matches: int) -> ContestResult:
    by_name = {entrant.name: entrant for entrant in sorted(entrants, key=lambda entrant: entrant.name)}
    verdicts = Verdicts(by_name, played)
    field, unranked, failing, ranked = Field(verdicts.counted), verdicts.unranked, verdicts.failing, verdicts.ranked
    figures = {name: round(each.mean, 9) + 0.0 for name, each in field.estimates.items()}
    order = sorted(
        by_name, key=lambda name: (name in unranked, failing.get(name, 0), name not in figures, -figures.get(name, 0))
    )
    pairs = combinations([name for name in order if name in figures], 2)
    apart = real_differences({pair: field.difference(*pair) for pair in pairs})
    results, counted = _results(by_name, played), _results(by_name, verdicts.counted)

    standings, group = list[Rank](), 1
    for at, name in enumerate(order):
        ahead_of = [other for other in order if (name, other) in apart]
        lower, place = order[at : len(ranked)], at + 1
        if at and lower and all((above, below) in apart for above in order[:at] for below in lower):
            group += 1
        if name in failing:
            place = len(ranked) + 1
        elif at and standings[-1].per_hand == figures.get(name):
            place = standings[-1].place or place
        places = 1 + sum((other, name) in apart for other in order), len(ranked) - len(ahead_of)
        every = [match.bots[position] for match, position in results[name]]
        errors = sorted(grouped(fault for each in every for fault in each.errors), key=lambda fault: -fault.turns)
        standings.append(
            Rank(
                place=None if name in unranked else place,
                name=name,
                unranked=unranked.get(name),
                failing=name in failing,
                bot=writable(by_name[name].spec),
                remote=by_name[name].remote,
                per_hand=figures.get(name),
                interval=field.estimates[name].interval if name in figures else None,
                places=places if name in ranked else None,
                ahead_of=ahead_of,
                group=group,
                winnings=sum(match.bots[position].winnings for match, position in counted[name]),
                matches=len(counted[name]),
                hands=sum(match.hands for match, _ in counted[name]),
                turns=sum(each.turns for each in every),
                forfeits=sum(each.forfeits for each in every),
                benched=sum(each.benched for each in every),
                errors=errors[:ERRORS_KEPT],
                other_errors=distinct(error for each in every for error in each.other_errors)[:ERRORS_KEPT],
            )
        )
    return ContestResult(
        **asdict(settings),
        matches=matches,
        matches_played=len(played),
        complete=len(played) == matches,
        independent_matches=sum(match.independent for match in played),
        conditions=conditions(settings, entrants),
        notes=list(notes(settings, entrants, verdicts, played, matches)),
        standings=standings,
        cross_table={name: _meetings(name, order, counted[name]) for name in order},
    )


def _results(names: Iterable[str], played: Sequence[PlayedMatch]) -> dict[str, Results]:
    results: dict[str, Results] = {name: [] for name in names}
    for match in played:
        for position, name in enumerate(match.names):
            results[name].append((match, position))
    return results


def _meetings(name: str, order: list[str], results: Results) -> dict[str, Meeting]:
    shared = defaultdict[str, Results](list)
    for match, position in results:
        for other in match.names:
            shared[other].append((match, position))
    meetings = {}
    for other in order:
        if other != name and (both := shared[other]):
            mean = estimate((match, {position: 1 / len(both)}) for match, position in both)
            meetings[other] = Meeting(mean.mean, mean.interval, len(both))
    return meetings
