"""Where a `ChildProcess` begins, and its end of the pipes to its parent. Each message follows its length."""

import os
import pickle
import signal
import sys
import threading
import time

LENGTH_BYTES = 4
PARENT_CHECK_S = 0.5


def framed(body: bytes) -> bytes:
    return len(body).to_bytes(LENGTH_BYTES) + body


class Parent:
    """Takes over standard input and output. A bot's output then goes to standard error, and its input is empty."""

    def __init__(self) -> None:
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def receive(self) -> bytes:
        """Empty once the parent has closed the pipe."""
        return self._incoming.read(int.from_bytes(self._incoming.read(LENGTH_BYTES)))

    def send(self, body: bytes) -> None:
        try:
            self._outgoing.write(framed(body))
            self._outgoing.flush()
        except OSError:  # The parent has gone. On Windows that is no `BrokenPipeError`.
            os._exit(1)


def _end_with_parent(parent: int) -> None:
    """Kill this process group once the parent is gone, since a hanging bot would never see its pipe close."""
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_S)
    os.killpg(os.getpid(), signal.SIGKILL)


def call_main(parent: Parent) -> None:
    if call := parent.receive():
        pickle.loads(call)(parent)


if __name__ == "__main__":
    if sys.platform != "win32":
        threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    call_main(Parent())
