"""Reads the lines with which a host changes a game's options, or says who may be at the table."""

import re

from cutcard import commands
from cutcard.commands import NoteValue
from cutcard_tools.terminal.play.arguments import CommandArguments, UsageError, chips, value_of


def blinds(arguments: CommandArguments) -> commands.Configure:
    amounts = [chips(word) for word in arguments.text.replace("/", " ").split()]
    if len(amounts) not in (2, 3):
        raise UsageError("Give both blinds, as in `blinds 10/20`.")
    return commands.Configure(options=dict(zip(("small_blind", "big_blind", "ante"), amounts, strict=False)))


def clock(arguments: CommandArguments) -> commands.Configure:
    seconds = value_of(re.sub(r" ?s$", "", arguments.subject) or ("0" if arguments.has("off") else ""))
    if isinstance(seconds, str | bool):
        raise UsageError("Say how many seconds a turn may take.")
    return commands.Configure(options={"clock_s": seconds})


def options(arguments: CommandArguments) -> commands.Configure:
    changes: dict[str, NoteValue | None] = {}
    for pair in re.sub(r"\s*=\s*", "=", arguments.text).split() or [""]:
        name, _, value = pair.partition("=")
        if not name or not value:
            raise UsageError("Name an option and its value, as in `set max_buy_in=2000`.")
        changes[name] = value_of(value)
    return commands.Configure(options=changes)


def kick(arguments: CommandArguments, *, ban: bool = False) -> commands.Kick:
    person = arguments.person(arguments.subject)
    watcher = person.place if person.seat is None else None
    return commands.Kick(seat=person.seat, watcher=watcher, keep_hand=arguments.has("keep"), ban=ban)
