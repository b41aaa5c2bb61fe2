"""No-limit Texas hold'em."""

from cutcard_server.games.holdem.game import Holdem, HoldemOptions
from cutcard_server.games.holdem.public import HoldemPublic

GAME = Holdem

__all__ = ["GAME", "Holdem", "HoldemOptions", "HoldemPublic"]
