"""What signals, and the end of its input, do to `cutcard serve`."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cutcard.errors import CutcardError
from cutcard_tools.cli.certificate import serving_context

if TYPE_CHECKING:  # Commands that only connect do not load the server.
    from cutcard_server import Server

log = logging.getLogger("cutcard")

TERMINAL_S = 2
"""How often the dealer looks whether its terminal has closed."""


def stop_when_asked(stop: Callable[[], object], until_eof: bool) -> None:
    def stop_at_eof() -> None:
        with suppress(OSError):
            while os.read(0, 4096):
                pass
        with suppress(RuntimeError):  # The loop has already closed.
            loop.call_soon_threadsafe(stop)

    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            loop.add_signal_handler(number, stop)
    if until_eof:
        threading.Thread(target=stop_at_eof, daemon=True).start()


class Hangups:
    """SIGHUP loads the certificate again. A terminal that closes sends it too, and then the dealer stops.

    Make this first, so that a SIGHUP during a long start does not kill the process.
    """

    def __init__(self, cert: Path | None, key: Path | None) -> None:
        self._cert, self._key, self._came_early = cert, key, False
        if sys.platform != "win32":
            under_nohup = signal.signal(signal.SIGHUP, self._note) == signal.SIG_IGN
            self._terminals = [] if under_nohup else [stream for stream in range(3) if os.isatty(stream)]

    def _note(self, *_: object) -> None:
        self._came_early = True

    def pass_on_to(self, server: "Server") -> None:
        if sys.platform != "win32":
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self._hung_up, server)
            if self._came_early:
                self._hung_up(server)
            if self._terminals:
                self._watch_the_terminal(had_closed=False)

    def _watch_the_terminal(self, *, had_closed: bool) -> None:
        """A job in the background can outlive its terminal without a SIGHUP. A later one then has another meaning."""
        if had_closed:
            self._terminals = []
        else:
            again = partial(self._watch_the_terminal, had_closed=not all(map(os.isatty, self._terminals)))
            asyncio.get_running_loop().call_later(TERMINAL_S, again)

    def _hung_up(self, server: "Server") -> None:
        if not all(map(os.isatty, self._terminals)):
            log.warning("SIGHUP: the terminal has closed, so the dealer stops")
            server.stop()
        elif self._cert is None:
            log.info("SIGHUP: there is no --cert to load again")
        else:
            try:
                server.tls = serving_context(self._cert, self._key)
            except CutcardError as error:
                log.error("SIGHUP: %s; the earlier certificate stays in use", error)
            else:
                log.info("SIGHUP: loaded the certificate %s again", self._cert)
