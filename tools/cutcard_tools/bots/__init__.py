"""Bots: one function from a turn to an action, found by name and seated at a table."""

from cutcard_tools.bots.loading import load_bot

__all__ = ["load_bot"]
