"""The cutcard dealer. These names are its public interface; the modules beneath are not."""

from cutcard.limits import Limits
from cutcard_server.server import Server, serve
from cutcard_server.store import StoreError
from cutcard_server.store.memory import MemoryStore
from cutcard_server.store.sqlite import SqliteStore

__all__ = ["Limits", "MemoryStore", "Server", "SqliteStore", "StoreError", "serve"]
