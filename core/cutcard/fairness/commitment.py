"""The arithmetic of the checkable shuffle, as the protocol specifies it."""

import os
import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any

from cutcard.shuffling import Stream, permutation

try:  # Python 3.11's own SHA-256 is a quarter quicker than OpenSSL's on a few bytes. Later ones are not.
    from _sha256 import sha256 as _short_sha256  # type: ignore[import-not-found]
except ImportError:
    _short_sha256 = sha256

SECRET_BYTES = 32
SALT_BYTES = 16
CUT_BYTES = 16

_SECRET = b"cutcard.v1.secret"
_POSITION = b"cutcard.v1.position"
_ROOT = b"cutcard.v1.root"
_CUTS = b"cutcard.v1.cuts"
_PLEDGE = b"cutcard.v1.pledge"
_FINGERPRINT = b"cutcard.v1.fingerprint"


@lru_cache(maxsize=8)
def _layout(size: int) -> tuple[struct.Struct, list[Any]]:
    return struct.Struct(f"{SALT_BYTES}s" * size), [
        _short_sha256(_POSITION + index.to_bytes(2)) for index in range(size)
    ]


def expand(secret: bytes, size: int) -> tuple[list[int], tuple[bytes, ...], list[bytes]]:
    """Derive a commitment from a secret. Returns the index, the salt and the hash of each position.

    Stores keep only the secret, so this derivation is part of the stored format.

    This is most of a shuffle's cost. For speed it unpacks all the salts in one call, and copies hash objects that
    already hold their prefix instead of calling `position_hash`. See benchmarks/shuffle.py.
    """
    salts_of, prefix_hashes = _layout(size)
    stream = Stream(_SECRET + secret, 4 * size + salts_of.size)
    indexes = permutation(size, stream)
    salts = salts_of.unpack(stream(salts_of.size))
    hashes = [prefix_hashes[index].copy() for index in indexes]
    kind = type(hashes[0])
    list(map(kind.update, hashes, salts))
    return indexes, salts, list(map(kind.digest, hashes))


def position_hash(index: int, salt: bytes) -> bytes:
    """The hash that hides one position's index until the position is opened."""
    return sha256(_POSITION + index.to_bytes(2) + salt).digest()


def root_of(hashes: Sequence[bytes]) -> bytes:
    """The one hash that the dealer publishes ahead of a shuffle."""
    return sha256(_ROOT + b"".join(hashes)).digest()


def pledge_of(cut: bytes) -> bytes:
    """The hash that binds a seat to a cut without giving it away."""
    return sha256(_PLEDGE + cut).digest()


def _public(root: bytes, cuts: Iterable[tuple[int, bytes]]) -> bytes:
    return root + b"".join([bytes((seat,)) + cut for seat, cut in cuts])


def cut_order(root: bytes, cuts: Iterable[tuple[int, bytes]], size: int) -> list[int]:
    """The order in which the positions are read. It depends on the root and the cuts, sorted by seat."""
    return permutation(size, Stream(_CUTS + _public(root, cuts)))


def fingerprint(root: bytes, cuts: Iterable[tuple[int, bytes]]) -> str:
    """A short name for a root and its cuts, for players to compare aloud."""
    return sha256(_FINGERPRINT + _public(root, cuts)).digest()[:10].hex("-", 2)


class SecretCut:
    """It is never stored, so it cannot be revealed in one place and count as secret in another."""

    def __init__(self) -> None:
        cut = os.urandom(CUT_BYTES)
        self.cut, self.pledge = cut.hex(), pledge_of(cut).hex()
