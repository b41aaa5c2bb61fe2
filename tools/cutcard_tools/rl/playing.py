"""Seeded play, with which an environment learns about its game before training begins."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

from cutcard.errors import IllegalAction
from cutcard.turns import random_bot
from cutcard_server.games import LocalTable

SURVEY_TURNS = 3_000
LONGEST_RANDOM_HAND = 300
"""In turns. The house bot finishes a hand that random play does not."""
LONGEST_HAND = 3_000
"""In turns. A hand that goes on for longer is given up."""
OPENINGS = 120
MOST_TURNS_FOR_OPENINGS = 8_000
"""A game of long hands has fewer openings."""

NewTable = Callable[[int], LocalTable]
"""Makes a table from a seed."""


def positions(new_table: NewTable) -> Iterator[LocalTable]:
    """A table at each turn of some hands, and at the end of each. They mix random play with the house bot."""
    table, rng, turns = new_table(0), Random(0), 0
    while turns < SURVEY_TURNS:
        if table.over:
            table = new_table(turns)
        for _ in _hand(table, rng, house_share=rng.choice([0, 0.5, 1])):
            yield table
            turns += 1
        yield table
        turns += 1


def openings(new_table: NewTable) -> list[LocalTable]:
    """A table before each hand of a long sitting of house bots, in which each seat has the button equally often."""
    table, rng, turns = new_table(0), Random(0), 0
    found: list[LocalTable] = []
    while len(found) % table.felt.seats or (len(found) < OPENINGS and turns < MOST_TURNS_FOR_OPENINGS):
        if table.over:
            table = new_table(len(found))
        found.append(table.copy())
        turns += sum(1 for _ in _hand(table, rng, house_share=1))
    return found


def ask_from(table: LocalTable, first: int) -> None:
    """Of the seats that act at once, ask the next from this one. A table would always ask them in the same order."""
    waiting = [seat for seat, answer in table.at_once.items() if answer is None]
    table.ask(min(waiting, key=lambda seat: (seat - first) % table.felt.seats))


def _hand(table: LocalTable, rng: Random, house_share: float) -> Iterator[None]:
    """Play a new hand, and stop before each turn."""
    table.begin()
    for number in range(LONGEST_HAND):
        if table.game.to_act is None:
            return
        if table.at_once:
            ask_from(table, rng.randrange(table.felt.seats))
        yield
        by_house = rng.random() < house_share or number > LONGEST_RANDOM_HAND
        try:
            table.act((table.game.bot if by_house else random_bot)(table.turn()))
        except IllegalAction:
            with suppress(IllegalAction):  # The game's own `act` may refuse this too.
                table.act(table.turn().default)
