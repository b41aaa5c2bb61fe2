"""Partnership euchre for four seats."""

from cutcard_server.games.euchre.game import Euchre

GAME = Euchre
