"""For a game's author: `check_game`, one call for a test."""

from cutcard_server.testing.checking import Checked, check_game

__all__ = ["Checked", "check_game"]
