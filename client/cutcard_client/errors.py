"""The ways in which a client loses its dealer or its place. The dealer's refusals are in `cutcard.errors`."""

from cutcard.errors import CutcardError


class Disconnected(CutcardError):
    """The client has lost its dealer or its place. A command that awaited its reply may or may not have happened."""


class Unreachable(Disconnected):
    """No dealer answers at that address, or it did not come back in time."""


class TakenOver(Disconnected):
    """Another connection took this place over with its token or its player's secret, or moved it to a new token."""


class TableGone(Disconnected):
    """The dealer came back without this table."""


class Kicked(Disconnected):
    """The host removed this client from its place."""
