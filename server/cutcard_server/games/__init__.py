"""Refereed games. A game, or a program that plays one without a server, may rely on these names.

Each package in this folder is one game, which it exports as `GAME`.
"""

from cutcard.card import SUITS
from cutcard.display import name_of
from cutcard.errors import CannotSample
from cutcard.turns import codes_of
from cutcard.wording import counted
from cutcard_server.engine.local_table import LocalTable
from cutcard_server.engine.plugin.interface import Felt, Game, Options, Schedule
from cutcard_server.engine.plugin.registry import find_game, game_names
from cutcard_server.games.kit.ranking import Ranking
from cutcard_server.games.kit.scoring import ScoredGame, clockwise_from, hands_in_dealing_order, left_of
from cutcard_server.games.kit.trick_sense import TrickSense
from cutcard_server.games.kit.tricks import TrickGame, cards_of
from cutcard_server.games.kit.wording import announce

__all__ = [
    "SUITS",
    "CannotSample",
    "Felt",
    "Game",
    "LocalTable",
    "Options",
    "Ranking",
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
