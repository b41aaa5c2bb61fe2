"""What a neighbour is asked to do, and what it reports."""

from msgspec import Struct

from cutcard_tools.load.plan import MIX


class NeighbourPlan(Struct, frozen=True, kw_only=True):
    url: str
    kind: str = MIX
    spread: bool = False
    """Run as many copies of the kind as one address has connections for."""
    seconds: float
    """How long the neighbour must work. It stops by itself soon afterwards."""
    set_up_s: float
    """Setting up comes first, and is cut short after this long."""
    source: str | None = None
    """The address to connect from."""
    spare_connections: int = 0
    """The connections of that address to leave for others."""
    create_url: str | None = None
    """Another node of the cluster. Tables are created there, so that the node at `url` has to relay."""
    create_key: str | None = None
    leave_s: float = 0
    """While it gives up its places at the end, how long to wait for the next to go. With 0 it keeps them."""
    decks: int = 20


class NeighbourReport(Struct, kw_only=True):
    """What the neighbour did. `connections` is the most that it held, and docs/load-testing.md explains the rest."""

    kind: str
    spread: bool
    address: str | None
    connections: int
    done: dict[str, int]
    errors: dict[str, int]
    dropped: int
    not_left: int
