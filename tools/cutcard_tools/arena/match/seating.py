"""The order in which bots sit at each deal. It matters who acts after whom, so every order comes equally often."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from math import factorial
from random import Random


def orders(names: Sequence[str], teams: int, deals: int, rng: Random) -> Iterator[list[int]]:
    """For each deal, the bots as they sit round the table. No order comes again before all the others have come.

    Bot N is of team N modulo `teams`, and partners stay opposite. Apart from that, the bots' numbers do not matter.
    """
    if len(names) < 3:
        yield from repeat(list(range(len(names))))
    teams = min(teams, len(names)) or len(names)
    size = len(names) // teams
    possible = factorial(teams) * factorial(size) ** teams // len(names)
    by_name = sorted(range(len(names)), key=names.__getitem__)
    while True:
        for number in rng.sample(range(possible), min(possible, deals)):
            yield _order(number, by_name, teams)


def _order(number: int, bots: list[int], teams: int) -> list[int]:
    """The digits of the number say who takes each next place. The first place is fixed, as the rotations change it."""
    order = bots[:1]
    for place in range(1, len(bots)):
        if place < teams:
            free = [bot for bot in bots if all((bot - seated) % teams for seated in order)]
        else:
            free = [bot for bot in bots if bot not in order and (bot - order[-teams]) % teams == 0]
        number, choice = divmod(number, len(free))
        order.append(free[choice])
    return order


def lineup(order: Sequence[int], rotation: int, seats: int) -> list[int]:
    """The bot in each seat. With more seats than bots they alternate, which puts partners opposite."""
    return [order[(seat - rotation) % len(order)] for seat in range(seats)]


def moves(before: Sequence[int], after: Sequence[int]) -> list[int]:
    """For each seat of one lineup, the seat that its bot takes in the next."""
    bots = len(set(before))
    return [after.index(bot) + seat // bots * bots for seat, bot in enumerate(before)]
