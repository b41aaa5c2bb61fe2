"""Benches a bot that keeps hanging or exiting. It then forfeits its remaining turns, so that the match can end."""

STALLS_IN_A_ROW = 3
STALLS = 10
"""A bot is also benched after this many stalls in all, if they are more than `STALLED_SHARE` of its turns."""
STALLED_SHARE = 0.02

BENCHED = "benched for hanging or exiting too often, so no longer asked"
NOT_LOADED = "benched because it could not be loaded"
ABSENT = "benched because it was not connected when the match began"
BENCHINGS = (BENCHED, NOT_LOADED, ABSENT)

NOT_CONNECTED, CONNECTION_BROKE = "it is not connected", "its connection broke"


class ForfeitLimit:
    """Counts one bot's stalls over all its seats. A stall is a timeout, or the end of its process."""

    def __init__(self) -> None:
        self.benched = ""
        """Why the bot is benched, if it is."""
        self._turns = self._stalls = self._in_a_row = 0

    def count(self, *, stalled: bool) -> None:
        self._turns += 1
        if not stalled:
            self._in_a_row = 0
            return
        self._stalls += 1
        self._in_a_row += 1
        often = self._stalls >= STALLS and self._stalls > STALLED_SHARE * self._turns
        if often or self._in_a_row >= STALLS_IN_A_ROW:
            self.benched = BENCHED


def too_slow(timeout: float) -> str:
    return f"no answer within {timeout:g} s"
