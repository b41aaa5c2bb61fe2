"""The dealer: messages in, a commit, messages out. It knows sessions and a store, and nothing of sockets."""

from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.session import WINDOW_BYTES, Session, Transport

__all__ = ["WINDOW_BYTES", "Dealer", "Session", "Transport"]
