"""A bot in any language: a program that is sent JSON lines, and answers each with one."""

import os
import random
import select
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from time import monotonic
from typing import IO, Any, TextIO

import msgspec

from cutcard.hand_result import HandResult
from cutcard.turns import Action, Turn
from cutcard_tools.bots.faults import BadBot, ProgramEnded, ProgramFault
from cutcard_tools.bots.messages import LOAD_S, Message, StartMessage, TurnMessage, encode
from cutcard_tools.child_process import how_it_ended

LINE_BYTES = 2**20
EXIT_S = 0.5
"""The time that a program has to end by itself once its input is closed."""
_READ_BYTES = 65_536


class ProgramBot:
    """Called like any other bot. After the program has ended or been interrupted, the next call starts it again."""

    def __init__(self, spec: str, command: list[str], game: str) -> None:
        self._spec, self._command, self._game = spec, command, game
        self._output: TextIO = sys.stderr
        self._process: subprocess.Popen[bytes] | None = None
        self._unread = b""
        self.start()

    @property
    def running(self) -> bool:
        return self._process is not None

    def start(self) -> None:
        """Raises `BadBot`."""
        try:
            process = subprocess.Popen(
                self._command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if self._output is sys.__stderr__ else subprocess.PIPE,
                env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"},
            )
        except OSError as error:
            raise BadBot(f"cannot run {self._spec}: {_why_not(error, self._command[0])}") from None
        if process.stderr:
            threading.Thread(target=_copy, args=(process.stderr, self._output), daemon=True).start()
        self._process, self._unread = process, b""
        self._end = weakref.finalize(self, _end, process)
        try:
            self._exchange(StartMessage(self._game, random.getrandbits(31)), deadline=monotonic() + LOAD_S)
        except ProgramFault as fault:
            self.close()
            raise BadBot(f"cannot load {self._spec}: {fault}") from None

    def close(self) -> None:
        """End the program."""
        if self._process:
            self._process = None
            self._end()

    def __call__(self, turn: Turn[Any]) -> Action:
        answer = self._exchange(TurnMessage.of_turn(turn))
        if not isinstance(action := answer.get("action"), str):
            raise ProgramFault('illegal answer: it needs the name of an action, as in {"action": "pass"}')
        return Action(action, answer.get("amount"), answer.get("cards"), answer.get("choice"))

    def hand_over(self, result: HandResult) -> None:
        self._exchange(result)

    def _exchange(self, message: Message, deadline: float | None = None) -> dict[str, Any]:
        if not self._process:
            try:
                self.start()
            except BadBot as error:
                raise ProgramEnded(str(error)) from None
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            self._pass_on_unasked(process.stdout)
            unsent = encode(message) + b"\n"
            with suppress(OSError):  # The program has ended, which the read will find.
                while unsent:
                    unsent = unsent[process.stdin.write(unsent) :]
            answer = self._answer(process.stdout, deadline)
        except EOFError:
            self.close()
            raise ProgramEnded(f"its process {how_it_ended(process.returncode)}") from None
        except BaseException:  # Such as a timeout. A late answer must not be taken for the answer to a later message.
            process.kill()
            self.close()
            raise
        if reported := answer.get("error"):
            raise ProgramFault(str(reported))
        return answer

    def _answer(self, pipe: IO[bytes], deadline: float | None) -> dict[str, Any]:
        """The next line that holds a JSON object. Any other line is something that the bot printed."""
        while True:
            line, found, rest = self._unread.partition(b"\n")
            if found:
                self._unread = rest
                with suppress(ValueError, RecursionError):
                    return msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any])
                self._output.write(line.decode(errors="replace") + "\n")
            elif len(line) > LINE_BYTES:
                raise ProgramEnded(f"it wrote a line of more than {LINE_BYTES:,} bytes")
            elif deadline and sys.platform != "win32" and not _readable(pipe, deadline - monotonic()):
                raise ProgramEnded(f"it did not answer the start line within {LOAD_S} s; write {{}} and flush")
            elif more := pipe.read(_READ_BYTES):
                self._unread += more
            else:
                raise EOFError

    def _pass_on_unasked(self, pipe: IO[bytes]) -> None:
        """What came after the last answer is no answer to the next message."""
        if sys.platform != "win32" and _readable(pipe, 0):
            self._unread += pipe.read(_READ_BYTES)
        if self._unread:
            self._output.write(self._unread.decode(errors="replace"))
            self._unread = b""


def _readable(pipe: IO[bytes], seconds: float) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return seconds >= 0 and bool(poll.poll(seconds * 1000))


def _why_not(error: OSError, program: str) -> str:
    if isinstance(error, FileNotFoundError):
        if os.path.isfile(program):
            return "the interpreter in its first line was not found; if it has Windows line ends, save it with LF"
        return f"{program} is not installed"
    return f'{error.strerror}; make it executable, or give its whole command in quotes, such as "java -jar bot.jar"'


def _copy(pipe: IO[bytes], output: TextIO) -> None:
    with pipe, suppress(OSError, ValueError):
        while printed := pipe.read(_READ_BYTES):
            output.write(printed.decode(errors="replace"))


def _end(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin and process.stdout
    process.stdin.close()
    try:
        process.wait(EXIT_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    process.stdout.close()
