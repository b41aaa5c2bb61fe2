"""Who plays whom: every possible table if there are few, or else random tables that are balanced."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, count
from math import comb
from random import Random

MEETINGS = 2
"""How often two entrants should meet at random tables, on average."""
FEWEST_TABLES = 24
"""For each entrant, if there are so many. With fewer, the luck of the draw hides all but large differences."""
SWAPS_PER_SEAT, MOST_SWAPS = 200, 200_000
TRIES = 20
"""To find a table that has played less often."""
LEAST_DOUBT = 0.2
"""Of the mean. An entrant whose place is sure is still needed as an opponent."""

Tables = list[list[int]]


def schedule(entrants: int, size: int, matches_each: int | None, rng: Random) -> Tables:
    """The entrants of each match. All play equally often, and the early matches are spread among them too."""
    rounds, rest = divmod(_each(entrants, size, matches_each), comb(entrants - 1, size - 1))
    tables = [list(table) for _ in range(rounds) for table in combinations(range(entrants), size)]
    return _spread(tables + _balanced(entrants, size, rest, rng))


def _each(entrants: int, size: int, matches_each: int | None) -> int:
    usual = min(max(FEWEST_TABLES, MEETINGS * -(-(entrants - 1) // (size - 1))), comb(entrants - 1, size - 1))
    return next(number for number in count(matches_each or usual) if number * entrants % size == 0)


def completed(played: Tables, entrants: int, size: int, matches_each: int | None, rng: Random) -> Tables:
    """The further tables with which each entrant has as many matches as in a `schedule`."""
    each, known = _each(entrants, size, matches_each), Counter(map(frozenset, played))
    if each >= comb(entrants - 1, size - 1):
        return [list(table) for table in combinations(range(entrants), size) if frozenset(table) not in known]
    had = Counter(entrant for table in played for entrant in table)
    lacking = [max(0, each - had[entrant]) for entrant in range(entrants)]
    return extended(played, lacking, size, -(-sum(lacking) // size), rng)


def extended(played: Tables, needs: Sequence[float], size: int, matches: int, rng: Random) -> Tables:
    """So many further tables, at which each entrant sits about as often as it needs. New tables come before repeats."""
    floor, known, tables = LEAST_DOUBT * sum(needs) / len(needs) or 1, Counter(map(frozenset, played)), []
    owed = [(need + floor) * matches * size / (sum(needs) + floor * len(needs)) for need in needs]

    def drawn() -> frozenset[int]:
        """The entrant that is owed most, and others at random."""
        table, weights = [owed.index(max(owed))], [max(each, LEAST_DOUBT) for each in owed]
        while len(table) < size:
            weights[table[-1]] = 0
            table += rng.choices(range(len(owed)), weights)
        return frozenset(table)

    for _ in range(matches):
        table = drawn()
        for _ in range(TRIES * bool(known[table])):
            if not known[table := min(table, drawn(), key=known.__getitem__)]:
                break
        known[table] += 1
        tables.append(sorted(table))
        for entrant in table:
            owed[entrant] -= 1
    return _spread(tables)


def _balanced(entrants: int, size: int, each: int, rng: Random) -> Tables:
    """Fill the tables in turn, and then swap entrants between tables unless that makes meetings less even."""
    seats = rng.sample(range(entrants), entrants) * each
    tables = [seats[first : first + size] for first in range(0, len(seats), size)]
    met = [[0] * entrants for _ in range(entrants)]

    def count_meetings(entrant: int, table: list[int], change: int) -> int:
        """Returns the change in the sum of the squared numbers of meetings."""
        total = 0
        for other in table:
            if other != entrant:
                total += 2 * met[entrant][other] * change + 1
                met[entrant][other] = met[other][entrant] = met[entrant][other] + change
        return total

    def swap(one: list[int], at: int, other: list[int], other_at: int) -> int:
        change = count_meetings(one[at], one, -1) + count_meetings(other[other_at], other, -1)
        one[at], other[other_at] = other[other_at], one[at]
        return change + count_meetings(one[at], one, 1) + count_meetings(other[other_at], other, 1)

    for table in tables:
        for at, entrant in enumerate(table):
            count_meetings(entrant, table[:at], 1)
    for _ in range(min(SWAPS_PER_SEAT * len(seats), MOST_SWAPS)):
        one, at, other, other_at = rng.choice(tables), rng.randrange(size), rng.choice(tables), rng.randrange(size)
        if one[at] not in other and other[other_at] not in one and swap(one, at, other, other_at) > 0:
            swap(one, at, other, other_at)
    return tables


def _spread(tables: Tables) -> Tables:
    """Put the tables in rounds in which nobody plays twice, so that standings in mid-contest mean something."""
    rounds: defaultdict[int, set[int]] = defaultdict(set)

    def round_of(table: list[int]) -> int:
        number = next(number for number in count() if rounds[number].isdisjoint(table))
        rounds[number].update(table)
        return number

    return sorted(tables, key=round_of)
