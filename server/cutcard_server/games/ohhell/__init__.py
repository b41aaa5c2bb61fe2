"""Oh hell for three to seven seats."""

from cutcard_server.games.ohhell.game import OhHell

GAME = OhHell
