"""Finds the writer of a format in which a game can give its record."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from cutcard.codecs import Entry
from cutcard.errors import BadMessage, Unavailable, quoted
from cutcard.wording import listed
from cutcard_server.engine.play.options import guarded_or_refused
from cutcard_server.engine.plugin.description import described
from cutcard_server.engine.plugin.faults import GameFault
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.plugin.packages import required_module

T = TypeVar("T")


class RecordWriter(Protocol):
    """Made with the game's class. It follows a record from a `start`, with times and without proofs."""

    @property
    def in_mid_hand(self) -> bool:
        """Whether more may come of the latest hand."""

    def follow(self, entry: Entry) -> str:
        """The text of any hand that this entry shows to be complete."""

    def close(self) -> str:
        """The text of a finished hand that is still held back. No entry follows."""


def writer_for(game: type[Game] | None, format: str) -> RecordWriter:
    formats = refusing_faults(lambda: described(game).formats) if game else []
    if game is None or format not in formats:
        others = f"its formats are {listed(formats)}" if formats else "only a table of poker has hand histories"
        raise BadMessage(f"this table's record cannot be written as {quoted(format)}; {others}")
    writer: RecordWriter = refusing_faults(lambda: required_module(game, format).WRITER(game))
    return writer


def refusing_faults(call: Callable[[], T]) -> T:
    try:
        return guarded_or_refused(call)
    except GameFault as fault:
        raise Unavailable(f"the game cannot write its record: {fault.cause}") from None
