"""When a bot is no longer asked, and forfeits its remaining turns, so that the match can end."""

STALLS_IN_A_ROW = 3

BENCHED = "benched for hanging or exiting too often, so no longer asked"
OUT_OF_TIME = "benched because its clock ran out"
NOT_LOADED = "benched because it could not be loaded"
ABSENT = "benched because it was not connected when the match began"
BENCHINGS = (BENCHED, OUT_OF_TIME, NOT_LOADED, ABSENT)

NOT_CONNECTED, CONNECTION_BROKE = "it is not connected", "its connection broke"


class Bench:
    """Counts one bot's stalls over all its seats. A stall is a timeout, or the end of its process."""

    def __init__(self) -> None:
        self.reason = ""
        """Why the bot is benched, if it is."""
        self._in_a_row = {True: 0, False: 0}

    def count(self, *, stalled: bool, is_turn: bool = True) -> None:
        """Turns and `hand_over` are counted apart, or a bot could hang in each of the one between two of the other."""
        self._in_a_row[is_turn] = in_a_row = self._in_a_row[is_turn] + 1 if stalled else 0
        if in_a_row >= STALLS_IN_A_ROW:
            self.reason = BENCHED


def too_slow(timeout: float) -> str:
    return f"no answer within {timeout:g} s"
