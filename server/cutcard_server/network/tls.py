"""TLS for one connection, as steps that its reader and writer call.

An event loop's own TLS finishes the handshake before the connection can be admitted, decrypts all that arrives, and
keeps 256 KiB for each connection. So nothing that it does could be limited by address.
"""

import asyncio
import ssl
from contextlib import suppress

UNSENT_BYTES = 131_072
"""A peer that makes TLS itself answer, and has left this much unread, is dropped."""


class Tls:
    """`has_more` says that `decrypt` stopped early, and should be called again without new input."""

    __slots__ = ("_incoming", "_outgoing", "_ssl", "_transport", "has_more")

    def __init__(self, context: ssl.SSLContext, transport: asyncio.Transport, *, server_side: bool = True) -> None:
        self._transport = transport
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._ssl = context.wrap_bio(self._incoming, self._outgoing, server_side=server_side)
        self.has_more = False

    @property
    def established(self) -> bool:
        return self._ssl.version() is not None

    def decrypt(self, data: bytes, most: int) -> bytes:
        """Take input, and return up to `most` bytes of what it holds. This also carries out the handshake."""
        self._incoming.write(data)
        plain, ended, failed = b"", False, False
        try:
            while len(plain) < most and not ended:
                plain += (piece := self._ssl.read(most - len(plain)))
                ended = not piece
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError:
            failed = True
        # What came before the peer's close alert is answered first. The next call finds the alert again.
        self.has_more = len(plain) == most or (ended and bool(plain))
        if self._outgoing.pending:
            self._flush()
            if self._transport.get_write_buffer_size() > UNSENT_BYTES:
                self._transport.abort()
        if failed or (ended and not plain):
            self._transport.close()
        return plain

    def write(self, data: bytes) -> None:
        """Nothing can be written before the handshake, or after a failure."""
        with suppress(ssl.SSLError):
            self._ssl.write(data)
        self._flush()

    def finish(self) -> None:
        """Tell the peer that nothing more follows, without waiting for its answer."""
        with suppress(ssl.SSLError):
            self._ssl.unwrap()
        self._flush()

    def _flush(self) -> None:
        if (data := self._outgoing.read()) and not self._transport.is_closing():
            self._transport.write(data)
