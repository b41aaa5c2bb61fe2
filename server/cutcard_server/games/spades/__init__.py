"""Partnership spades for four seats."""

from cutcard_server.games.spades.game import Spades

GAME = Spades
