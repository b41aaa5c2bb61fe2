"""A session's life: its states, and the one table of transitions between them.

A session ends from two sides. The network says when its connection is gone, and the dealer may close it at any time.
Either can come first. Once the connection is gone and no command is left, the dealer marks its member away.
"""

from enum import Enum, auto


class State(Enum):
    """Each state says whether frames can reach the client, and whether its commands are carried out."""

    OPEN = "open", True, True
    DRAINING = "the connection is gone, and the commands that it had sent are being finished", False, True
    CLOSING = "the dealer has closed it, and the connection has yet to go", True, False
    CLOSED = "the dealer has closed it, and the connection is gone", False, False
    FINISHED = "its member is marked away, and nothing more happens", False, False

    def __init__(self, meaning: str, connected: bool, served: bool) -> None:
        self.connected = connected
        self.served = served


class Change(Enum):
    DISCONNECT = auto()
    CLOSE = auto()
    FINISH = auto()


TRANSITIONS = {
    (State.OPEN, Change.DISCONNECT): State.DRAINING,
    (State.OPEN, Change.CLOSE): State.CLOSING,
    (State.DRAINING, Change.CLOSE): State.CLOSED,
    (State.DRAINING, Change.FINISH): State.FINISHED,
    (State.CLOSING, Change.DISCONNECT): State.CLOSED,
    (State.CLOSING, Change.CLOSE): State.CLOSING,
    (State.CLOSED, Change.CLOSE): State.CLOSED,
    (State.CLOSED, Change.FINISH): State.FINISHED,
    (State.FINISHED, Change.CLOSE): State.FINISHED,
}
"""Any other change is a bug."""
