"""What refusals call people and piles. Players read them, and a program's seat 0 is a player's seat 1."""

from collections.abc import Iterable

from cutcard.wording import listed
from cutcard_server.engine.piles import owner
from cutcard_server.engine.state import Table

SAT_OUT = "is sat out for taking too long"


def name_at(table: Table, place: int) -> str:
    member = table.members.get(place)
    return member.name if member else "an empty seat"


def names_at(table: Table, places: Iterable[int]) -> str:
    """Such as "ada, bo and cy"."""
    return listed([name_at(table, place) for place in places])


def pile_words(table: Table, pile: str) -> str:
    """Such as "the deck" or "bo's hand"."""
    seat = owner(pile)
    return f"the {pile}" if seat is None else f"{name_at(table, seat)}'s {pile.partition(':')[0]}"
