"""Checks and times across a whole table that has a game."""

from time import perf_counter

from cutcard_tools.load.generator.messages import State
from cutcard_tools.load.generator.stats import WorkerStats, micros
from cutcard_tools.load.generator.table_audit import TableAudit


class GameAudit(TableAudit):
    # The reply to an `act` carries the seq of a `state_changed`, and the dealer's timers cause those too.
    answered_kinds = frozenset()

    def __init__(self, stats: WorkerStats, number: int, kind: int) -> None:
        super().__init__(stats, number, kind)
        self._acted: tuple[int, float] | None = None
        """The turn of the latest action and when it was due, until the next turn reaches its seat."""
        self._finished_hand = 0
        self._paused_at = 0.0
        """When the pause before the next hand began."""
        self.latest = State()
        self.is_offered = False
        """Whether a seat has been offered the latest turn."""

    def answered(self, seq: int, due: float) -> None:
        if seq in self._entries:
            super().answered(seq, due)
        else:  # Its sender was the last place to hear it.
            self._told(due, self._all_heard_at)

    def acted(self, turn: int, due: float) -> None:
        self._acted = turn, due

    def sat(self, now: float) -> None:
        """The dealer may begin a pause anew when a place joins or resumes."""
        if self.plan.options["pause_s"]:
            self._paused_at = now

    def saw(self, state: State, now: float) -> None:
        """Follow a state that has reached one of the places. Some may be behind the others."""
        if state.turn < self.latest.turn:
            return
        self.is_offered = bool(state.legal) or (self.is_offered and state.turn == self.latest.turn)
        self.latest = state
        if state.to_act is None and state.hand > self._finished_hand:
            # The wait for the next hand is the table's pause, so an action that ends a hand is not timed.
            self._finished_hand, self._paused_at, self._acted = state.hand, now, None
            self.tally(now).count("hands")
        elif state.legal and self._acted and state.turn > self._acted[0]:
            self.tally(self._acted[1]).next_turns.append(micros(now - self._acted[1]))
            self._acted = None

    @property
    def is_waiting(self) -> bool:
        """Whether the dealer owes the table a turn, or a hand."""
        if self.latest.to_act is not None:
            return not self.is_offered
        pause_s: float = self.plan.options["pause_s"] and self.plan.options["pause_s"] + self.latest.reading_ms / 1000
        return self._paused_at + pause_s < min(perf_counter(), self.stats.end)

    @property
    def all_told(self) -> bool:
        return super().all_told and not self.is_waiting

    def count_unanswered(self, now: float) -> None:
        super().count_unanswered(now)
        if self.is_waiting:
            self.tally(now).count("stalled")
