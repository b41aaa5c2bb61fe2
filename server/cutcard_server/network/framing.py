"""A message as a whole websocket frame.

A server's frames are not masked, and these are not compressed, so the same bytes serve every reader of an event.
"""

import struct

from cutcard.codecs import Codec

_SHORT = [[bytes((first, length)) for length in range(126)] for first in (0x82, 0x81)]
_MEDIUM = struct.Struct("!BBH").pack
_LONG = struct.Struct("!BBQ").pack


def framed(message: object, codec: Codec) -> bytes:
    payload = codec.encode(message)
    length = len(payload)
    if length < 126:
        return _SHORT[codec.text][length] + payload
    if length < 65536:
        return _MEDIUM(0x82 - codec.text, 126, length) + payload
    return _LONG(0x82 - codec.text, 127, length) + payload
