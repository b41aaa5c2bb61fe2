"""Gin rummy for two seats."""

from cutcard_server.games.gin.game import Gin

GAME = Gin
