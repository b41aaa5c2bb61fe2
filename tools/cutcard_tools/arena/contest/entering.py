"""`cutcard enter`: runs a bot on this machine for a contest on another."""

import asyncio
import re
import ssl
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from cutcard.codecs import UNREADABLE
from cutcard.errors import BadMessage, CutcardError
from cutcard.system.errors import socket_error_text
from cutcard_client.network.proxies import proxy_for
from cutcard_tools.arena.contest import tls, wire
from cutcard_tools.arena.match.error_groups import cause_of
from cutcard_tools.arena.match.names import folder_names
from cutcard_tools.arena.match.plan import Launch
from cutcard_tools.arena.match.process_link import ProcessLink
from cutcard_tools.arena.match.summary import counted
from cutcard_tools.arena.processes.launcher import Launcher
from cutcard_tools.bots.messages import Reply, StartMessage
from cutcard_tools.output.messages import say

RECONNECT_S = 600
RETRY_S = 1
MOST_COPIES = 64
MOST_FILE_BYTES = 16 * 2**30
"""For all the files that one run is sent."""
ERRORS_SHOWN = 50

_FOLDER_NAME = re.compile(r"vs-[\w#+-]{1,120}")


class EntrantLink(NamedTuple):
    url: str
    key: str
    pinned: bool
    """Whether the certificate is the one made from the key. An https link has one from an authority instead."""


def read_link(link: str) -> EntrantLink:
    """Raises `BadMessage`."""
    with suppress(ValueError):
        text = link.strip().strip("<>\"'")
        parts = urlsplit(text if "://" in text else f"http://{text}")
        has_key = re.fullmatch(r"[\w-]{1,200}", parts.fragment, re.ASCII)
        if parts.scheme in ("http", "https", "ws", "wss") and parts.hostname and parts.port != 0 and has_key:
            pinned = parts.scheme in ("http", "ws")
            port = ":80" if pinned and parts.port is None else ""
            return EntrantLink(f"wss://{parts.netloc}{port}{wire.PATH}", parts.fragment, pinned)
    raise BadMessage("that is no entrant's link; the organiser has one for you that ends in #KEY")


class Entry:
    def __init__(self, link: EntrantLink, spec: str, folder: Path) -> None:
        self._url, self._key, self._spec, self._folder = link.url, link.key, spec, folder
        self._pin: dict[str, Any] = {}
        if link.pinned:
            self._pin = {"ssl": tls.entrant_context(link.key), "server_hostname": tls.server_name(link.key)}
        self._copies: dict[int, ProcessLink] = {}
        self._shown: set[str] = set()
        """The causes of the errors that have been printed."""
        self._failures = 0
        self._file_bytes, self._entered = 0, False

    async def run(self) -> None:
        """Play until the contest is over. Once entered, keep trying for `RECONNECT_S` after each break."""
        deadline = 0.0
        while True:
            try:
                connection = await self._connect()
            except (OSError, EOFError, WebSocketException, ImportError) as error:
                if self._pin and isinstance(error, ssl.SSLCertVerificationError):
                    raise CutcardError("no entrant has this key there, or another server has that address") from None
                refused = isinstance(error, InvalidStatus) and error.response.status_code == 403
                if refused or monotonic() > deadline:
                    cause = socket_error_text(error) if isinstance(error, OSError) else error
                    raise CutcardError(
                        "no entrant has this key" if refused else f"cannot reach a contest at {self._url}: {cause}"
                    ) from None
            else:
                async with connection:
                    if await self._serve(connection):
                        if self._failures > len(self._shown):
                            say(
                                f"Your bot failed {counted(self._failures, 'time')} in all. Only the first error of "
                                f"each kind is above; see the errors.txt files in {self._folder}."
                            )
                        return
                say("The connection broke. Trying again.")
                deadline = monotonic() + RECONNECT_S
            await asyncio.sleep(RETRY_S)

    async def _connect(self) -> ClientConnection:
        return await connect(
            self._url,
            additional_headers={"Authorization": f"Bearer {self._key}"},
            subprotocols=[Subprotocol(wire.SUBPROTOCOL)],
            compression=None,
            max_size=wire.REQUEST_BYTES,
            close_timeout=1,
            proxy=proxy_for(self._url),
            **self._pin,
        )

    async def _serve(self, connection: ClientConnection) -> bool:
        """Returns whether the contest is over."""
        tasks: set[asyncio.Task[None]] = set()
        try:
            while True:
                match request := wire.decode_request(await connection.recv(decode=False)):
                    case wire.Welcome():
                        await self._welcome(request)
                        await connection.send(wire.encode(wire.Answer(0, Reply())), text=True)
                    case wire.Notice():
                        say(request.text)
                    case wire.FilePart():
                        self._save(request)
                    case _:
                        work = self._ask(connection, request) if isinstance(request, wire.Ask) else self._stop(request)
                        tasks.add(task := asyncio.create_task(work))
                        task.add_done_callback(tasks.discard)
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code == wire.REPLACED:
                raise CutcardError("another connection has entered with this key") from None
            return bool(closed.rcvd and closed.rcvd.code == wire.FINISHED)
        except UNREADABLE:
            raise CutcardError("the contest sent what this version of cutcard cannot read") from None
        finally:
            for task in tasks:
                task.cancel()
            copies, self._copies = self._copies.values(), {}
            await asyncio.gather(*tasks, *(copy.stop() for copy in copies), return_exceptions=True)

    def _new_copy(self) -> ProcessLink:
        return ProcessLink(Launcher(), Launch(self._spec))

    async def _welcome(self, welcome: wire.Welcome) -> None:
        """The first time, try the bot, so that one that cannot be loaded forfeits no match."""
        if not self._entered:
            trial = self._new_copy()
            try:
                if fault := (await trial.start(StartMessage(welcome.game, 0))).fault:
                    raise CutcardError(fault)
            finally:
                await trial.stop()
            self._entered = True
            # Each key has a folder of its own, so the only files that get replaced are this entry's, when sent again.
            self._folder /= f"{folder_names([welcome.name])[0]}-{sha256(self._key.encode()).hexdigest()[:8]}"
            say(f"Entered as {welcome.name} in a contest of {welcome.game}. Your logs will be in {self._folder}.")
        else:
            say("Connected again.")

    async def _ask(self, connection: ClientConnection, ask: wire.Ask) -> None:
        if ask.seconds is None and ask.copy not in self._copies and len(self._copies) < MOST_COPIES:
            self._copies[ask.copy] = copy = self._new_copy()
            reply = await copy.start(msgspec.json.decode(ask.message, type=StartMessage))
        elif ask.seconds is not None and ask.copy in self._copies:
            reply = await self._copies[ask.copy].exchange(bytes(ask.message), ask.seconds)
        else:
            reply = Reply(fault="no such copy of the bot is running", stalled=True)
        if reply.fault:
            self._failures += 1
            if (cause := cause_of(reply.fault)) not in self._shown and len(self._shown) < ERRORS_SHOWN:
                self._shown.add(cause)
                say(f"Your bot failed: {reply.fault}")
        with suppress(ConnectionClosed):
            await connection.send(wire.encode(wire.Answer(ask.id, reply)), text=True)

    async def _stop(self, stop: wire.Stop) -> None:
        if copy := self._copies.pop(stop.copy, None):
            await copy.stop(at_once=stop.at_once)

    def _save(self, part: wire.FilePart) -> None:
        self._file_bytes += len(part.data)
        if not (_FOLDER_NAME.fullmatch(part.folder) and wire.LOG_NAME.fullmatch(part.name)):
            return
        if self._file_bytes > MOST_FILE_BYTES:
            raise CutcardError(f"the contest has sent more than {MOST_FILE_BYTES:,} bytes of logs")
        path = self._folder / part.folder / part.name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb" if part.first else "ab") as file:
                file.write(part.data)
        except OSError as error:
            say(f"Cannot write {path}: {error.strerror}. The organiser has a copy.")
