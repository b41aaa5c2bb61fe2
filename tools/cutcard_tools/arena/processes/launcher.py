"""Starts the processes of matches and bots: on Linux from a fork server, which is quick, and elsewhere afresh."""

import asyncio
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from msgspec import Struct

from cutcard.errors import CutcardError
from cutcard_tools.arena.processes.sandbox import Sandbox, environment
from cutcard_tools.child_process import EXIT_S, PRINTING, SAME_SETS, ChildProcess, OnOutput

INHERITED_FD = 3
"""Where a child that may start others has the socket of the fork server."""

_OF_PYTHON = "PYTHONUTF8", "PYTHONPYCACHEPREFIX", "PYTHONUSERBASE", "PYTHONDONTWRITEBYTECODE"


class Request(Struct, frozen=True):
    environment: dict[str, str]
    cores: Collection[int]
    sandbox: Sandbox | None


class Launcher:
    def __init__(self, server: socket.socket | None = None) -> None:
        self._server = server

    @classmethod
    @contextmanager
    def open(cls, game: str, module: str) -> Iterator["Launcher"]:
        """Its children begin with the game and the module loaded."""
        if sys.platform != "linux":
            yield cls()
            return
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # The home folder stays, as packages may be installed there.
        known = (
            environment()
            | SAME_SETS
            | PRINTING
            | {name: os.environ[name] for name in (*_OF_PYTHON, "HOME") if name in os.environ}
        )
        command = [sys.executable, "-P", "-u", "-m", f"{__package__}.fork_server", game, module]
        with theirs:
            server = subprocess.Popen(command, stdin=theirs.fileno(), stdout=2, env=known, start_new_session=True)
        with server, ours:
            try:
                yield cls(ours)
            finally:
                ours.shutdown(socket.SHUT_RDWR)

    @classmethod
    def inherited(cls) -> "Launcher":
        """For a child that was started as one that `launches`."""
        return cls(socket.socket(fileno=INHERITED_FD) if sys.platform == "linux" else None)

    async def start(
        self,
        name: str,
        main: partial[None],
        output: OnOutput | None = None,
        *,
        sandbox: Sandbox | None = None,
        cores: Collection[int] = (),
        launches: bool = False,
    ) -> ChildProcess:
        """Like `ChildProcess.start`. Without `cores`, the child has those of this process."""
        if sys.platform != "linux" or not self._server:
            assert not sandbox
            return await ChildProcess.start(name, main, output)
        known = (environment() if sandbox else os.environ) | SAME_SETS
        request = Request(known, cores or os.sched_getaffinity(0), sandbox)
        process = _ForkedProcess(name, output)
        try:
            await process.connect(self._server, request, launches)
        except asyncio.CancelledError:
            process.abandon()
            raise
        process.send(pickle.dumps(main))
        return process


class _ForkedProcess(ChildProcess):
    async def connect(self, server: socket.socket, request: Request, launches: bool) -> None:
        self._control, control = socket.socketpair()
        self._said, self._paused = b"", False
        self._transports: list[asyncio.BaseTransport] = []
        pipes = [os.pipe() for _ in range(3 if self._output else 2)]
        theirs = [pipes[0][0], *(writing for _, writing in pipes[1:])]
        with control, ExitStack() as stack:
            for descriptor in theirs:
                stack.callback(os.close, descriptor)
            others = [2] * (not self._output) + [server.fileno()] * launches
            try:
                socket.send_fds(server, [b"+"], [control.fileno(), *theirs, *others])
            except OSError as error:
                raise CutcardError(f"the process that starts the bots has ended: {error.strerror}") from None
        self._control.sendall(pickle.dumps(request))
        self._loop.add_reader(self._control, self._hear)
        self._input, _ = await self._loop.connect_write_pipe(asyncio.Protocol, os.fdopen(pipes[0][1], "wb", 0))
        for number, (reading, _) in enumerate(pipes[1:], 1):
            pipe = _Pipe(partial(self.pipe_data_received, number), partial(self.pipe_connection_lost, number))
            self._transports.append((await self._loop.connect_read_pipe(pipe, os.fdopen(reading, "rb", 0)))[0])

    def abandon(self) -> None:
        """With its `control` closed, the supervisor ends the child."""
        self._loop.remove_reader(self._control)
        self._control.close()

    def _hear(self) -> None:
        with suppress(OSError):
            if more := self._control.recv(4096):
                self._said += more
                return
        self._loop.remove_reader(self._control)
        self.process_exited()

    def pause(self, paused: bool) -> None:
        pid, known, ending = self._said.partition(b"\n")
        if paused != self._paused and known and not ending:
            self._paused = paused
            with suppress(ProcessLookupError):
                os.killpg(int(pid), signal.SIGSTOP if paused else signal.SIGCONT)

    async def stop(self, seconds: float = EXIT_S) -> str:
        self.pause(False)
        return await super().stop(seconds)

    def _kill(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)

    def _close(self) -> str:
        self._control.close()
        for transport in self._transports:
            transport.close()
        if not self._input.is_closing() or self._input.get_write_buffer_size():
            self._input.abort()
        return self._said.partition(b"\n")[2].decode(errors="replace") or "could not be started"


class _Pipe(asyncio.Protocol):
    """It is its own factory."""

    def __init__(self, received: Callable[[bytes], None], lost: Callable[[Exception | None], None]) -> None:
        self.data_received, self.connection_lost = received, lost  # type: ignore[assignment, method-assign]

    def __call__(self) -> "_Pipe":
        return self
