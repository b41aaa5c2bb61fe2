"""The reference client. `cutcard_client.sync` is the same without `await`."""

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
    RateLimited,
    Refusal,
    StaleId,
    TableFull,
    Unavailable,
)
from cutcard.turns import Action, Legal, Turn
from cutcard_client import sync
from cutcard_client.client import Client, connect
from cutcard_client.errors import Disconnected, Kicked, TableGone, TakenOver, Unreachable
from cutcard_client.protocol.table_session import Refreshed
from cutcard_client.table import Table

__all__ = [
    "Action",
    "BadMessage",
    "BadToken",
    "Client",
    "Conflict",
    "CutcardError",
    "Disconnected",
    "IllegalAction",
    "Kicked",
    "Legal",
    "LimitReached",
    "NoSuchCard",
    "NoSuchTable",
    "NotAllowed",
    "NotEnoughCards",
    "NotSeated",
    "NotYourTurn",
    "RateLimited",
    "Refreshed",
    "Refusal",
    "StaleId",
    "Table",
    "TableFull",
    "TableGone",
    "TakenOver",
    "Turn",
    "Unavailable",
    "Unreachable",
    "connect",
    "sync",
]
