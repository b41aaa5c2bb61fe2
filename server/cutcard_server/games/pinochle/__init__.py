"""Partnership pinochle for four seats."""

from cutcard_server.games.pinochle.game import Pinochle
from cutcard_server.games.pinochle.public import PinochlePublic

GAME = Pinochle

__all__ = ["GAME", "Pinochle", "PinochlePublic"]
