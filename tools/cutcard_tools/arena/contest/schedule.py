"""Who plays whom: every possible table if there are few, or else random tables that are balanced."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import combinations, count, permutations
from math import comb
from operator import or_
from random import Random

MEETINGS = 2
"""How often two entrants should meet at random tables, on average."""
FEWEST_TABLES = 24
"""For each entrant, if there are so many. With fewer, the luck of the draw hides all but large differences."""
MOST_SWAPS = 100_000
SWAPS_IN_VAIN = 10
"""For each seat. The balancing ends when so many in a row have gained nothing."""
TRIES = 20
"""To find a table that has played less often."""

Tables = list[list[int]]


def schedule(entrants: int, size: int, matches_each: int | None, rng: Random) -> Tables:
    """The entrants of each match. All play equally often, and the early matches are spread among them too."""
    each = next(number for number in count(matches_each or _usual(entrants, size)) if number * entrants % size == 0)
    rounds, rest = divmod(each, comb(entrants - 1, size - 1))
    tables = [list(table) for _ in range(rounds) for table in combinations(range(entrants), size)]
    return _spread(tables + _balanced(entrants, size, rest, rng))


def _usual(entrants: int, size: int) -> int:
    """The number of matches for each entrant."""
    return min(max(FEWEST_TABLES, MEETINGS * -(-(entrants - 1) // (size - 1))), comb(entrants - 1, size - 1))


def completed(played: Tables, entrants: int, size: int, matches_each: int | None, rng: Random) -> Tables:
    """The further tables with which each entrant has at least so many matches, or else the usual number."""
    each, known = matches_each or _usual(entrants, size), Counter(map(frozenset, played))
    tables = [
        list(table)
        for repeat in range(each // comb(entrants - 1, size - 1))
        for table in combinations(range(entrants), size)
        if known[frozenset(table)] <= repeat
    ]
    while True:
        had = Counter(entrant for table in played + tables for entrant in table)
        lacking = [max(0, each - had[entrant]) for entrant in range(entrants)]
        if not any(lacking):
            return _spread(tables)
        tables += extended(played + tables, lacking, size, -(-sum(lacking) // size), rng)


def extended(
    played: Tables, needs: Sequence[float], size: int, matches: int, rng: Random, *, fair_draw: bool = False
) -> Tables:
    """So many further tables, at which each entrant sits about as often as it needs. New tables come before repeats.

    In a fair draw, opponents are not chosen by their needs until every table has played. Otherwise an entrant whose
    place is sure would be shunned, and nobody would learn who does unusually well against it.
    """
    known, tables, seats_per_need = Counter(map(frozenset, played)), [], matches * size / sum(needs)
    owed, possible = [need * seats_per_need for need in needs], comb(len(needs), size)

    def drawn() -> frozenset[int]:
        """The entrant that is owed most, and others at random."""
        by_need = not fair_draw or len(known) == possible
        table, weights = [owed.index(max(owed))], [max(each * by_need, 1 / len(owed)) for each in owed]
        while len(table) < size:
            weights[table[-1]] = 0
            table += rng.choices(range(len(owed)), weights)
        return frozenset(table)

    for _ in range(matches):
        table = drawn()
        for _ in range(TRIES):
            if known[table] <= len(played) // possible:
                break
            table = min(table, drawn(), key=known.__getitem__)
        known[table] += 1
        tables.append(sorted(table))
        for entrant in table:
            owed[entrant] -= 1
    return _spread(tables)


def _balanced(entrants: int, size: int, each: int, rng: Random) -> Tables:
    """Fill the tables in turn, then swap entrants between two unless that repeats tables or upsets the balance."""
    seats = rng.sample(range(entrants), entrants) * each
    tables = [frozenset(seats[first : first + size]) for first in range(0, len(seats), size)]
    known, met = Counter(tables), [[0] * entrants for _ in range(entrants)]
    for one, other in (pair for table in tables for pair in permutations(table, 2)):
        met[one][other] += 1
    in_vain = 0
    for _ in range(MOST_SWAPS):
        if (in_vain := in_vain + 1) > SWAPS_IN_VAIN * len(seats):
            break
        here, there = rng.choices(range(len(tables)), k=2)
        ours, theirs = sorted(tables[here] - tables[there]), sorted(tables[there] - tables[here])
        if len(ours) < 2:
            continue
        one, other = ours.pop(rng.randrange(len(ours))), theirs.pop(rng.randrange(len(theirs)))
        parted = [*((one, other, stays) for stays in ours), *((other, one, stays) for stays in theirs)]
        swapped = tables[here] ^ {one, other}, tables[there] ^ {one, other}
        repeats = known[swapped[0]] + known[swapped[1]] - known[tables[here]] - known[tables[there]] + 2
        # Each term is half of the change in a sum of squares: of the pairs' meetings, and of the tables' repeats.
        change = sum(met[comes][stays] - met[goes][stays] + 1 for goes, comes, stays in parted) + size * repeats
        if change > 0:
            continue
        in_vain *= not change
        known.subtract((tables[here], tables[there]))
        known.update(swapped)
        tables[here], tables[there] = swapped
        for goes, comes, stays in parted:
            met[goes][stays] = met[stays][goes] = met[goes][stays] - 1
            met[comes][stays] = met[stays][comes] = met[comes][stays] + 1
    return [sorted(table) for table in tables]


def _spread(tables: Tables) -> Tables:
    """Put the tables in rounds in which nobody plays twice, so that standings in mid-contest mean something."""
    rounds = defaultdict[int, int](int)
    """For each entrant, a bit for each round in which it plays."""

    def round_of(table: list[int]) -> int:
        taken = reduce(or_, (rounds[entrant] for entrant in table))
        first_free = ~taken & (taken + 1)
        for entrant in table:
            rounds[entrant] |= first_free
        return first_free.bit_length()

    return sorted(tables, key=round_of)
