"""Hearts for four seats."""

from cutcard_server.games.hearts.game import Hearts

GAME = Hearts
