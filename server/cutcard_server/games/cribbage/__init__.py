"""Six-card cribbage for two seats."""

from cutcard_server.games.cribbage.game import Cribbage

GAME = Cribbage
