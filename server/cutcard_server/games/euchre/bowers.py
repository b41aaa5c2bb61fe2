"""How the cards of euchre rank."""

from functools import cache

from cutcard_server.games import SUITS, Ranking

RANKS = "9TJQKA"

_SAME_COLOUR = {"clubs": "s", "spades": "c", "diamonds": "h", "hearts": "d"}


@cache
def ranking_with(trump: str) -> Ranking:
    """The jack of trump is highest, and the other jack of its colour is a trump just below it."""
    return Ranking(trump, RANKS, (f"J{_SAME_COLOUR[trump]}", f"J{SUITS[trump]}") if trump else ())
