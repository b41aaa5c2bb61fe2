"""The dealer: frames in, a commit, frames out. It knows sessions and a store, and no sockets."""

from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.session import Session, Transport

__all__ = ["Dealer", "Session", "Transport"]
