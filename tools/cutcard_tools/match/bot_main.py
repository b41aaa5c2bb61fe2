"""The process that runs one bot's seat, or with --local the whole match."""

import os
import pickle
import random
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import BinaryIO

import msgspec

from cutcard.errors import CutcardError
from cutcard.view import View, turn_of
from cutcard_tools.bots.loading import load_bot
from cutcard_tools.match.ask import ask, writable
from cutcard_tools.match.bot_process import LENGTH_BYTES, PlaySeat, Reply, framed

PARENT_CHECK_S = 0.5


def main() -> None:
    # Move the pipes to other descriptors, so that a bot's output goes to standard error and its input is empty.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()

    def send(reply: Reply) -> None:
        try:
            outgoing.write(framed(msgspec.msgpack.encode(reply)))
            outgoing.flush()
        except OSError:
            os._exit(1)

    messages = _messages(incoming)
    if not (first := next(messages, None)):
        return
    request = pickle.loads(first)
    try:
        if isinstance(request, PlaySeat):
            _sit(request, messages, send)
        else:
            from cutcard_tools.match.simulated import simulate

            simulate(request.plan, request.keep_hands, send)
    except CutcardError as error:
        send(Reply(fault=writable(str(error))))


def _messages(pipe: BinaryIO) -> Iterator[bytes]:
    while length := int.from_bytes(pipe.read(LENGTH_BYTES)):
        yield pipe.read(length)


def _sit(request: PlaySeat, views: Iterator[bytes], send: Callable[[Reply], None]) -> None:
    rng, decoder = random.Random(request.seed), msgspec.msgpack.Decoder(View)
    random.seed(rng.getrandbits(64))
    bot = load_bot(request.spec, request.game)
    send(Reply())
    for view in views:
        turn = turn_of(decoder.decode(view), request.seat, rng)
        assert turn
        answer = ask(bot, turn)
        send(Reply(fault=answer) if isinstance(answer, str) else Reply(action=answer))


def _end_with_parent(parent: int) -> None:
    """Kill this process group once the parent is gone, since a hanging bot would never see its pipe close."""
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_S)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
