"""Texas hold'em."""

from typing import ClassVar

from cutcard.about import About
from cutcard_server.games.poker import HoldemPublic, Poker

__all__ = ["GAME", "Holdem", "HoldemPublic"]


class Holdem(Poker, kw_only=True):
    title: ClassVar[str] = "Texas hold'em"
    about: ClassVar[About] = About(
        featured=True,
        summary="Poker, as a cash game or a tournament",
        rules=["Everyone gets two cards face down. Your hand is the best five of those and the five on the board."],
        cards=["Ah", "As"],
    )


GAME = Holdem
