"""Bots: one function from a turn to an action, found by name and seated at a table."""

from cutcard_tools.bots.faults import BadBot
from cutcard_tools.bots.loading import load_bot
from cutcard_tools.bots.running import run_bot
from cutcard_tools.bots.specs import bot_name

__all__ = ["BadBot", "bot_name", "load_bot", "run_bot"]
