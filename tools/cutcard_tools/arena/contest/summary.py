"""A contest's result, for a terminal. The report shares its words."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from rich.cells import cell_len

from cutcard.text import sanitize
from cutcard_tools.arena.contest.standings import ContestResult, Rank
from cutcard_tools.arena.contest.tally import MOST_FORFEITED
from cutcard_tools.arena.match.summary import counted, forfeit_lines, interval, signed
from cutcard_tools.output.flow import tabulated

WIDEST_CROSS_TABLE = 16
"""With more entrants than this, only the report has the cross table."""
ERRORS_SHOWN = 3
WIDTH = 80

_COULD_BE = '"Could be" gives the places that the results cannot rule out.'


def summary(result: ContestResult) -> Iterator[str]:
    yield f"{result.game}: {what_was_played(result)}, seed {result.seed}{'' if result.complete else ', stopped early'}"
    if not result.matches_played:
        return
    yield ""
    standings = result.standings
    header, *lines = _aligned(
        [("", "bot", "a hand", "95% interval", "could be", "forfeits")]
        + [
            (str(each.place or "-"), each.name, per_hand(each), interval(each), places(each), f"{each.forfeits:,}")
            for each in standings
        ]
    )
    yield header
    for at, line in enumerate(lines):
        if at and standings[at].group != standings[at - 1].group:
            yield "-" * cell_len(header)
        yield line
    yield ""
    yield from wrap(how_far_apart(result), WIDTH)
    yield ""
    yield from wrap(result.conditions, WIDTH)
    if 2 < len(compared(result)) <= WIDEST_CROSS_TABLE:
        yield from ("", f"{cross_table_title(result)}:")
        yield from _cross_table(result)
    remarks = [
        *(why_last(each) for each in standings if each.unranked or each.failing),
        *(line for note in result.notes for line in wrap(note, WIDTH)),
        *(line for each in standings for line in _errors(each)),
    ]
    yield from [""] * bool(remarks)
    yield from map(sanitize, remarks)
    yield ""
    yield sanitize(f"The report is {result.report}, and each entrant's own files are beside it.")


def what_was_played(result: ContestResult) -> str:
    played = "" if result.complete else f"{result.matches_played:,} of "
    tables = f" at tables of {result.table_size}" if result.table_size > 2 else ""
    matches = counted(result.matches, "match", "matches")
    return f"{len(result.standings)} bots, {played}{matches} of {counted(result.hands, 'hand')}{tables}"


def compared(result: ContestResult) -> list[str]:
    """The entrants of the cross table."""
    return [each.name for each in result.standings if each.places]


def why_last(rank: Rank) -> str:
    if rank.failing:
        return f"{rank.name} is ranked last, because it forfeited more than {MOST_FORFEITED:.0%} of its turns."
    return f"{rank.name} is unranked, because it missed a match: {rank.unranked}"


def how_far_apart(result: ContestResult) -> str:
    if not any(each.matches for each in result.standings):
        return "No match was between two ranked bots, so there is nothing to compare."
    if result.standings[-1].group > 1:
        return f"Everyone above a line is ahead of everyone below it by more than luck. {_COULD_BE}"
    if any(each.ahead_of for each in result.standings):
        return f"No line can be drawn between two places, though some bots are ahead of others. {_COULD_BE}"
    return "No bot is ahead of another by more than luck. More hands or matches might tell them apart."


def cross_table_title(result: ContestResult) -> str:
    return f"What each row won a hand {'against' if result.table_size == 2 else 'at tables with'} each column"


def per_hand(rank: Rank) -> str:
    return "unranked" if rank.unranked else "failing" if rank.failing else signed(rank.per_hand)


def places(rank: Rank) -> str:
    if not rank.places:
        return "-"
    best, worst = rank.places
    return str(best) if best == worst else f"{best} to {worst}"


def brief(amount: float) -> str:
    """About three digits, for a cell of the cross table."""
    return f"{amount:+,.{0 if abs(amount) >= 100 else 1 if abs(amount) >= 1 else 2}f}" if amount else "0"


def _cross_table(result: ContestResult) -> list[str]:
    names = compared(result)
    rows = [("", "", *(str(number) for number in range(1, len(names) + 1)))]
    for number, name in enumerate(names, 1):
        met = result.cross_table[name]
        rows.append((str(number), name, *(brief(met[other].per_hand) if other in met else "." for other in names)))
    return _aligned(rows, gap="  ")


def _errors(rank: Rank) -> Iterator[str]:
    others = [error for error in rank.other_errors if error != rank.unranked]
    for error in others[:ERRORS_SHOWN]:
        yield f"{rank.name}: {error}"
    if others[ERRORS_SHOWN:]:
        yield f"{rank.name} had more errors that cost no turn; see its errors.txt files"
    yield from forfeit_lines(rank.name, rank.forfeits, rank.errors[:ERRORS_SHOWN])


def _aligned(rows: Sequence[Sequence[str]], gap: str = "   ") -> list[str]:
    """The second column holds names, and is the only one that is aligned to the left."""
    return tabulated([[sanitize(text) for text in row] for row in rows], gap, names_at=1)
