"""Remembers the replies to a place's latest commands, so that a command which is sent again is applied only once."""

import struct
from hashlib import blake2s

from msgspec import Raw, Struct, field, msgpack

from cutcard.codecs import MSGPACK
from cutcard.commands import Command
from cutcard.errors import BadMessage, StaleId
from cutcard.limits import RETRY_WINDOW
from cutcard.replies import Ok
from cutcard_server.engine.progress import Stored

_ROW = struct.Struct(">q8sq")
_unpack_cards = msgpack.Decoder(list[str | None]).decode


class Receipt(Stored, frozen=True):
    """One applied command: who sent it, what it was, and the cards in its reply."""

    place: int
    id: int
    digest: bytes
    cards: list[str | None] | None


def digest(command: Command) -> bytes:
    """A hash of the command's content. It does not depend on the codec, or on which defaults were spelled out."""
    return blake2s(MSGPACK.encode(command)).digest()[:8]


class Receipts(Struct, array_like=True):
    """The last `RETRY_WINDOW` receipts. They are packed, since every busy seat holds a full window."""

    last_id: int = -1
    rows: bytearray = field(default_factory=bytearray)
    cards: dict[int, Raw] = {}
    """The cards of each reply that had any, in msgpack, so that a snapshot need not encode them again."""

    def __post_init__(self) -> None:
        # A decoded `Raw` is a view that would keep the whole snapshot in memory.
        for id, packed in self.cards.items():
            self.cards[id] = packed.copy()

    def add(self, receipt: Receipt, seq: int) -> None:
        self.last_id = receipt.id
        self.rows += _ROW.pack(receipt.id, receipt.digest, seq)
        if receipt.cards is not None:
            # The encoder leaves spare room in its result, which the copy drops.
            self.cards[receipt.id] = Raw(bytes(memoryview(MSGPACK.encode(receipt.cards))))
        if len(self.rows) > RETRY_WINDOW * _ROW.size:
            if self.cards:
                self.cards.pop(_ROW.unpack_from(self.rows)[0], None)
            del self.rows[: _ROW.size]

    def first_reply(self, command: Command) -> Ok:
        """The reply that a command with an old id got, or a refusal if it is none of those remembered."""
        for id, content, seq in _ROW.iter_unpack(bytes(self.rows)):
            if id == command.id:
                if content != digest(command):
                    raise BadMessage(f"id {id} was used for another command; the next id is {self.last_id + 1} or more")
                packed = self.cards.get(id)
                return Ok(id=id, seq=seq, cards=None if packed is None else _unpack_cards(packed))
        raise StaleId(
            f"id {command.id} is old and is none of the last {RETRY_WINDOW} commands applied; "
            f"the next id is {self.last_id + 1} or more"
        )
