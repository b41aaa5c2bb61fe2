"""What a record holds besides events: where it starts, the proof of each round, and where it ends."""

from msgspec import Struct

from cutcard.events import AnyEvent
from cutcard.view import View


class Start(Struct, frozen=True, tag="start"):
    """The table as the viewer at `place` saw it at `seq`. The public record has no place."""

    table: str
    place: int | None
    seq: int
    view: View


class Opening(Struct, frozen=True, gc=False):
    """What the dealer committed to at one position."""

    position: int
    index: int
    salt: str


class ShuffleProof(Struct, frozen=True):
    """The hash of every position of the shuffle at `seq`, and the positions that this viewer may open."""

    seq: int
    hashes: list[str]
    openings: list[Opening]


class Proof(Struct, frozen=True, omit_defaults=True, tag="proof"):
    """The proof of the round that ended at `seq`, with a `gathered` or with the viewer's own `left`.

    `kept_from` is set if the dealer has dropped the start of the viewer's part of the round. It is the oldest seq that
    the dealer still keeps. Shuffles at or before it are missing from `shuffles`.
    """

    seq: int
    shuffles: list[ShuffleProof]
    kept_from: int | None = None


class End(Struct, frozen=True, tag="end"):
    """The record is complete up to `seq`."""

    seq: int


AnyEntry = Start | Proof | End | AnyEvent
