"""Stores each turn of a game as what has changed since the turn before.

Such an entry holds the game's whole state, which differs little from the last one. So it is compressed with the entry
before it as zlib's dictionary. That works for any game, and runs none of its code. These entries form a chain, which is
read from its first link. Other entries are stored plainly, and may lie between the links.

A link is: the CRC-32 of the plain entry; a byte that msgpack never uses; how many seqs back its chain begins, or 0 in
the first link; and raw deflate data.
"""

import struct
import zlib

from msgspec import Struct

from cutcard_server.store import Damaged

MOST_LINKS = 64
"""Reading from the middle of a chain first unpacks the links before, so chains are kept short."""

MOST_LINK_BYTES = 16_000
"""A larger entry is stored plainly. The whole of the entry before has to fit in zlib's window."""

_HEADER = struct.Struct(">IBI")
_LINK = 0xC1
_RAW_DEFLATE_16_KIB = -14
_LEVEL, _MEMORY_LEVEL = 3, 4  # The quickest for entries of a kilobyte or two: setting up is much of the time.


class Chain(Struct, gc=False):
    """The end of a table's latest chain. `began` is the seq before its first link."""

    last: bytes = b""
    began: int = 0
    links: int = 0

    def pack(self, plain: bytes, seq_before: int, seq: int) -> bytes:
        """The next link, for an entry that takes the table from one seq to a later one."""
        if self.links % MOST_LINKS:
            back = seq - self.began
        else:
            self.last, self.began, back = b"", seq_before, 0
        packer = zlib.compressobj(_LEVEL, zlib.DEFLATED, _RAW_DEFLATE_16_KIB, _MEMORY_LEVEL, 0, self.last)
        self.last, self.links = plain, self.links + 1
        return _HEADER.pack(zlib.crc32(plain), _LINK, back) + packer.compress(plain) + packer.flush()

    def unpack(self, link: bytes) -> bytes:
        """The plain entry of the next link. Its checksum also shows if a link before it is missing."""
        checksum, _, back = _HEADER.unpack_from(link)
        unpacker = zlib.decompressobj(_RAW_DEFLATE_16_KIB, self.last if back else b"")
        try:
            self.last = unpacker.decompress(link[_HEADER.size :], MOST_LINK_BYTES)
        except zlib.error:
            self.last = b""
        if not self.last or zlib.crc32(self.last) != checksum:
            raise Damaged("a table's stored bytes do not match their checksum")
        return self.last


def seqs_back(data: bytes) -> int | None:
    """How far before this entry's seq its chain begins, which is 0 for a first link. None if it is stored plainly."""
    if isinstance(data, bytes) and len(data) > _HEADER.size and data[4] == _LINK:
        return int(_HEADER.unpack_from(data)[2])
    return None
