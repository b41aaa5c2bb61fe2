"""A contest's result: the standings, which places are really apart, and the cross table."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct
from msgspec.structs import asdict

from cutcard_tools.arena.contest.plan import Entrant, Settings
from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.arena.match.error_groups import distinct, grouped
from cutcard_tools.arena.match.estimates import Estimate, estimate, real_differences
from cutcard_tools.arena.match.score import ERRORS_KEPT, Standing


class Rank(Standing, kw_only=True):
    place: int | None
    unranked: str | None
    """The error that made it miss a match. It then comes last, with no place and no figures."""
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
    notes: list[str]
    standings: list[Rank]
    cross_table: dict[str, dict[str, Meeting]]
    folder: str = ""
    report: str = ""


Seats = dict[int, int]
"""For one entrant: its position among the bots of each match that it has played, by the match's number."""


def rank(settings: Settings, entrants: Sequence[Entrant], played: Sequence[PlayedMatch], matches: int) -> ContestResult:
    seats: dict[str, Seats] = {entrant.name: {} for entrant in entrants}
    unranked = {name: error for match in played for name, error in match.missed_by.items()}
    ranked = seats.keys() - unranked.keys()
    for number, match in enumerate(played):
        for name, position in match.counts_for(ranked).items():
            seats[name][number] = position
    means = {name: _mean(played, own) for name, own in seats.items() if own}
    order = sorted(
        seats,
        key=lambda name: (name in unranked, name not in means, -round(means[name].mean, 9) if name in means else 0),
    )
    pairs = list(combinations([name for name in order if name in means], 2))
    apart = real_differences({(one, other): _difference(played, seats[one], seats[other]) for one, other in pairs})

    results: dict[str, list[Standing]] = {name: [] for name in seats}
    for bot in (bot for match in played for bot in match.bots):
        results[bot.name].append(bot)

    by_name, standings, group = {entrant.name: entrant for entrant in entrants}, list[Rank](), 1
    for at, name in enumerate(order):
        own, mean = [played[number].bots[position] for number, position in seats[name].items()], means.get(name)
        per_hand = round(mean.mean, 9) + 0.0 if mean else None
        ahead_of = [other for other in order if (name, other) in apart]
        lower = order[at : len(ranked)]
        if at and lower and all((above, below) in apart for above in order[:at] for below in lower):
            group += 1
        place = standings[-1].place if at and standings[-1].per_hand == per_hand else at + 1
        places = 1 + sum((other, name) in apart for other in order), len(ranked) - len(ahead_of)
        every = results[name]
        errors = sorted(grouped(fault for each in every for fault in each.errors), key=lambda fault: -fault.turns)
        standings.append(
            Rank(
                place=None if name in unranked else place,
                name=name,
                unranked=unranked.get(name),
                bot=writable(by_name[name].spec),
                remote=by_name[name].remote,
                per_hand=per_hand,
                interval=mean.interval if mean else None,
                places=None if name in unranked else places,
                ahead_of=ahead_of,
                group=group,
                winnings=sum(each.winnings for each in own),
                matches=len(own),
                hands=sum(played[number].hands for number in seats[name]),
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
        notes=list(_notes(settings, standings, played, matches)),
        standings=standings,
        cross_table={name: _meetings(played, name, order, seats) for name in order},
    )


def _mean(played: Sequence[PlayedMatch], seats: Seats) -> Estimate:
    return estimate((played[number], {position: 1 / len(seats)}) for number, position in seats.items())


def _difference(played: Sequence[PlayedMatch], one: Seats, other: Seats) -> Estimate:
    weights = {number: {position: 1 / len(one)} for number, position in one.items()}
    for number, position in other.items():
        weights.setdefault(number, {})[position] = -1 / len(other)
    return estimate((played[number], each) for number, each in weights.items())


def _meetings(
    played: Sequence[PlayedMatch], name: str, order: list[str], seats: dict[str, Seats]
) -> dict[str, Meeting]:
    meetings = {}
    for other in order:
        if other != name and (shared := {number: at for number, at in seats[name].items() if number in seats[other]}):
            mean = _mean(played, shared)
            meetings[other] = Meeting(mean.mean, mean.interval, len(shared))
    return meetings


def _notes(settings: Settings, standings: list[Rank], played: Sequence[PlayedMatch], matches: int) -> Iterator[str]:
    if len(played) < matches:
        yield "Not every match has been played, so the entrants have not yet met the same opponents."
    if remote := sorted(each.name for each in standings if each.remote):
        yield (
            f"Matches with a remote entrant ({', '.join(remote)}) use independent deals, because a remote bot could "
            "remember the other side of a duplicate deal. Their intervals are wider, and the seed does not repeat them."
        )
    if again := sum(settings.local and not (match.local or match.independent) for match in played):
        yield (
            f"{again} of the matches had to be played again with a process for each bot, "
            "because a bot ended or blocked the process that they shared."
        )
    if any(each.unranked for each in standings):
        yield (
            "Matches against an unranked entrant count in nobody's figures."
            if settings.table_size == 2
            else "A table with an unranked entrant counts for the others there, if they are two or more. "
            "Their figures include what they won or lost against its default actions."
        )
    if forfeited := [each.name for each in standings if each.forfeits and not each.unranked]:
        yield (
            f"Default actions were played for the turns forfeited by {', '.join(forfeited)}, "
            "and count in the ranking as if the bot had chosen them."
        )
