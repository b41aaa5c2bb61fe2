"""What all games of poker with hole cards and a board share. docs/poker-variants.md says how to write one."""

from cutcard_server.games.poker.evaluator import KINDS, Evaluator
from cutcard_server.games.poker.game import Poker
from cutcard_server.games.poker.options import Limit, PokerOptions
from cutcard_server.games.poker.public import HoldemPublic

__all__ = ["KINDS", "Evaluator", "HoldemPublic", "Limit", "Poker", "PokerOptions"]
