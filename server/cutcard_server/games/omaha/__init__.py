"""Omaha."""

from typing import ClassVar

from cutcard.about import About
from cutcard_server.games.poker import Evaluator, Limit, Poker, PokerOptions


class OmahaOptions(PokerOptions, frozen=True, kw_only=True):
    limit: Limit = "pot"


class Omaha(Poker, kw_only=True):
    title: ClassVar[str] = "Omaha"
    hole_cards: ClassVar[int] = 4
    evaluator: ClassVar[Evaluator] = Evaluator(from_hole=2)
    about: ClassVar[About] = About(
        summary="Pot-limit poker with four cards each",
        rules=[
            "Everyone gets four cards face down. Your hand is exactly two of those with exactly three from the board. "
            "So one heart in your hand makes no flush, even with four on the board."
        ],
        cards=["Ad", "Kd", "As", "Ks"],
    )

    options: OmahaOptions


GAME = Omaha
