"""Refereed games. A game, or a program that plays one without a server, may rely on these names.

Each package in this folder is one game, which it exports as `GAME`.
"""

from cutcard.display import name_of
from cutcard.turns import codes_of
from cutcard.wording import counted
from cutcard_server.games.interface import Felt, Game, Options
from cutcard_server.games.local import LocalTable
from cutcard_server.games.local_felt import RealTableWarning
from cutcard_server.games.ranking import SUITS, Ranking
from cutcard_server.games.registry import find_game, game_names
from cutcard_server.games.schedule import Schedule
from cutcard_server.games.scoring import ScoredGame, clockwise_from, hands_in_dealing_order, left_of
from cutcard_server.games.trick_sense import TrickSense
from cutcard_server.games.tricks import TrickGame, cards_of
from cutcard_server.games.wording import announce

__all__ = [
    "SUITS",
    "Felt",
    "Game",
    "LocalTable",
    "Options",
    "Ranking",
    "RealTableWarning",
    "Schedule",
    "ScoredGame",
    "TrickGame",
    "TrickSense",
    "announce",
    "cards_of",
    "clockwise_from",
    "codes_of",
    "counted",
    "find_game",
    "game_names",
    "hands_in_dealing_order",
    "left_of",
    "name_of",
]
