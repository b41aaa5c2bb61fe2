"""Who plays whom: every possible table if there are few, or else random tables that are balanced."""

from collections import defaultdict
from itertools import combinations, count
from math import comb
from random import Random

MEETINGS = 2
"""How often two entrants should meet at random tables, on average."""
SWAPS_PER_SEAT, MOST_SWAPS = 200, 200_000


def schedule(entrants: int, size: int, matches_each: int | None, rng: Random) -> list[list[int]]:
    """The entrants of each match. All play equally often, and the early matches are spread among them too."""
    each = matches_each or MEETINGS * -(-(entrants - 1) // (size - 1))
    each = next(number for number in count(each) if number * entrants % size == 0)
    if matches_each is None and comb(entrants, size) <= entrants * each // size:
        tables = [list(table) for table in combinations(range(entrants), size)]
    else:
        tables = _balanced(entrants, size, each, rng)
    if size > 2:  # A match rotates its bots, but keeps who sits beside whom.
        for table in tables:
            rng.shuffle(table)
    return _spread(tables)


def _balanced(entrants: int, size: int, each: int, rng: Random) -> list[list[int]]:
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


def _spread(tables: list[list[int]]) -> list[list[int]]:
    """Put the tables in rounds in which nobody plays twice, so that standings in mid-contest mean something."""
    rounds: defaultdict[int, set[int]] = defaultdict(set)

    def round_of(table: list[int]) -> int:
        number = next(number for number in count() if rounds[number].isdisjoint(table))
        rounds[number].update(table)
        return number

    return sorted(tables, key=round_of)
