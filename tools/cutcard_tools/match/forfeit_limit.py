"""When a bot that keeps hanging or exiting is no longer asked, so that the match ends."""

STALLS_IN_A_ROW = 3
STALLS = 10
"""Or this many, once they are more than `STALLED_SHARE` of its turns."""
STALLED_SHARE = 0.02

BENCHED = "benched for hanging or exiting too often, so no longer asked"


class ForfeitLimit:
    """One bot's record, over all its seats. A stall is a turn that cost the whole time limit, or a process."""

    def __init__(self) -> None:
        self.benched = False
        self._turns = self._stalls = self._in_a_row = 0

    def count(self, *, stalled: bool) -> None:
        self._turns += 1
        if not stalled:
            self._in_a_row = 0
            return
        self._stalls += 1
        self._in_a_row += 1
        often = self._stalls >= STALLS and self._stalls > STALLED_SHARE * self._turns
        self.benched = often or self._in_a_row >= STALLS_IN_A_ROW


def too_slow(timeout: float) -> str:
    return f"no answer within {timeout:g} s"
