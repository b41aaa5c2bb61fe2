"""Many nodes on one database. A table lives at its owner, and any other node relays its clients there."""

from cutcard_server.cluster.lease import Lease
from cutcard_server.cluster.node import Node

__all__ = ["Lease", "Node"]
