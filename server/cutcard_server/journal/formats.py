"""Finds the writer of a format in which a game can give its record."""

from collections.abc import Callable
from importlib import import_module
from typing import Protocol, TypeVar

from cutcard.codecs import Entry
from cutcard.errors import BadMessage, Unavailable, quoted
from cutcard_server.engine.play.options import game_class
from cutcard_server.engine.plugin.description import described
from cutcard_server.engine.plugin.faults import GameFault, guarded
from cutcard_server.engine.plugin.registry import package_of
from cutcard_server.engine.state import Table

T = TypeVar("T")


class RecordWriter(Protocol):
    """Made with the game's name. It follows a record from a `start`, without proofs, and returns each hand's text."""

    hands_left_out: list[int]

    @property
    def in_mid_hand(self) -> bool: ...
    def follow(self, entry: Entry) -> str: ...


def writer_for(table: Table, format: str) -> RecordWriter:
    if not table.game or format not in refusing_faults(lambda: described(game_class(table)).formats):
        raise BadMessage(f"this table's record has no format {quoted(format)}; `games` lists each game's formats")
    package = package_of(game_class(table))
    writer: RecordWriter = refusing_faults(lambda: import_module(f".{format}", package).WRITER(table.game))
    return writer


def refusing_faults(call: Callable[[], T]) -> T:
    try:
        return guarded(call)
    except GameFault as fault:
        raise Unavailable(f"the game cannot write its record: {fault.cause}") from None
