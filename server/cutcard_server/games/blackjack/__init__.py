"""Blackjack for one to seven seats against the house."""

from cutcard_server.games.blackjack.game import Blackjack
from cutcard_server.games.blackjack.house import BlackjackOptions
from cutcard_server.games.blackjack.public import BlackjackPublic

GAME = Blackjack

__all__ = ["GAME", "Blackjack", "BlackjackOptions", "BlackjackPublic"]
