"""Refereed games. A game, or a program that plays one without a server, may rely on these names."""

from cutcard_server.games.interface import Felt, Game, Options
from cutcard_server.games.local import LocalTable
from cutcard_server.games.registry import find_game, game_names
from cutcard_server.games.schedule import Schedule

__all__ = ["Felt", "Game", "LocalTable", "Options", "Schedule", "find_game", "game_names"]
