"""Which saved seats belong to a bot, so that it finds its own again and never another bot's."""

import os

from cutcard_tools.bots.specs import bot_name, files_of, split_spec
from cutcard_tools.terminal.play.saved_seats import SavedSeats

MOST_COPIES = 12
"""So many copies of one bot can sit at one table, and each finds its own seat again."""


def default_name(spec: str) -> str:
    return split_spec(spec)[1] or (bot_name(spec) if files_of(spec) else f"{spec} bot")


def seats_of(server: str, spec: str, name: str, copy: int) -> SavedSeats:
    """A bot is known by its name and its file's full path, since two authors may both call their files bot.py."""
    for file in files_of(spec):
        spec = spec.replace(file, os.path.realpath(file), 1)
    # No person's name holds a newline, so a bot never gets the seat of a person with its name.
    return SavedSeats(server, f"{name}\nbot {copy}\n{spec}", watching=False)
