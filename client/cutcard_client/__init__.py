"""The reference client. Start with `connect`; `cutcard_client.sync` is the same without `await`.

To write a client of your own, read these in order. They connect, send commands, fold events and resume:

1. `protocol/table_session.py` keeps one place's view up to date, with `cutcard.view.fold`.
2. `protocol/channel.py` connects, reads frames, and reconnects and resumes after a break.
3. `protocol/call_queue.py` numbers the commands, matches the replies, and decides what to send again.

The rest is optional, and those three files import none of it except the exceptions in `errors.py`:

- `client.py`, `table.py`, `finished_hands.py`, `record.py` and `turn_clock.py` are for convenience.
- `sync.py` and `loop_thread.py` are the wrapper without `await`.
- `network/` opens the websocket, with proxies and keepalive.
- `fairness/` cuts each shuffle, and keeps the evidence for checking it.
"""

from cutcard.errors import (
    BadMessage,
    BadToken,
    Conflict,
    CutcardError,
    IllegalAction,
    LimitReached,
    NoSuchCard,
    NoSuchTable,
    NotAllowed,
    NotEnoughCards,
    NotSeated,
    NotYourTurn,
    PlaceMoved,
    RateLimited,
    Refusal,
    StaleId,
    TableFull,
    Unavailable,
)
from cutcard_client import sync
from cutcard_client.client import Client, connect
from cutcard_client.errors import Disconnected, Kicked, TableGone, TakenOver, Unreachable
from cutcard_client.protocol.table_session import Refreshed
from cutcard_client.table import Ledger, Table

__all__ = [
    "BadMessage",
    "BadToken",
    "Client",
    "Conflict",
    "CutcardError",
    "Disconnected",
    "IllegalAction",
    "Kicked",
    "Ledger",
    "LimitReached",
    "NoSuchCard",
    "NoSuchTable",
    "NotAllowed",
    "NotEnoughCards",
    "NotSeated",
    "NotYourTurn",
    "PlaceMoved",
    "RateLimited",
    "Refreshed",
    "Refusal",
    "StaleId",
    "Table",
    "TableFull",
    "TableGone",
    "TakenOver",
    "Unavailable",
    "Unreachable",
    "connect",
    "sync",
]
