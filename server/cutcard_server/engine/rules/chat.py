"""The rules for `note` and `say`."""

from cutcard.commands import Note, Say
from cutcard.errors import BadMessage, LimitReached
from cutcard_server.engine.context import Context, require_seat
from cutcard_server.engine.facts import Fact, Noted, Said
from cutcard_server.engine.state import Table
from cutcard_server.text import check_text


def note(table: Table, place: int, command: Note, context: Context) -> list[Fact]:
    if place != table.host:
        require_seat(table, place, "write notes")
    limits = context.limits
    check_text(command.key, "the key", "name_chars", limits)
    if isinstance(command.value, str):
        check_text(command.value, "the value", "note_chars", limits, blank=True)
    if command.value is not None and command.key not in table.notes and len(table.notes) >= limits.notes:
        raise LimitReached(f"there is no room for more notes; remove one first (the limit notes is {limits.notes})")
    return [Noted(place, command.key, command.value)]


def say(table: Table, place: int, command: Say, context: Context) -> list[Fact]:
    check_text(command.text, "the text", "chat_chars", context.limits)
    for listener in command.to or ():
        if listener not in table.members:
            raise BadMessage(f"to names place {listener}, which nobody holds")
    return [Said(place, command.text, command.to and sorted(set(command.to)))]
