"""Checks across a whole table: which cards have left the deck, and when each event reached its last place."""

from collections import defaultdict

from msgspec import Struct

from cutcard_tools.load.generator.stats import Tally, WorkerStats, micros

ANSWERED = frozenset(["shuffled", "dealt", "moved"])
"""The types of the events that end the generator's commands. The reply to such a command carries the event's seq."""


class _Entry(Struct, gc=False):
    """An event that has not yet reached every place, or whose command has not yet been answered."""

    kind: str
    waiting: int
    due: float = 0
    heard: float = 0
    shared: object = None


class TableAudit:
    answered_kinds = ANSWERED

    def __init__(self, stats: WorkerStats, number: int, kind: int) -> None:
        self.stats = stats
        self.number, self.kind, self.plan = number, kind, stats.plan.kinds[kind]
        self.opened_at: int | None = None
        """The seq at which the last player joined. Events up to it do not reach everyone."""
        self._places = self.plan.seats + stats.plan.watchers
        self._entries: dict[int, _Entry] = {}
        self._all_heard_at = 0.0
        self.out: defaultdict[int, set[str | None]] = defaultdict(set)
        """By round, the cards that have left the deck. A seat that resumes may be rounds behind the others."""

    def tally(self, moment: float) -> Tally:
        return self.stats.tally(self.kind, moment)

    def sat(self, now: float) -> None:
        """A place has joined or resumed."""

    def agrees(self, seq: int, shared: object) -> bool:
        """Whether a part of an event is what the first place received. Call this before `heard`."""
        if self.opened_at is None or seq <= self.opened_at:
            return True
        if (entry := self._entries.get(seq)) is None:
            entry = self._entries[seq] = _Entry("", self._places)
        if entry.shared is None:
            entry.shared = shared
        return entry.shared == shared

    def heard(self, seq: int, kind: str, round: int, now: float) -> bool:
        """Record that one more place has an event, and return whether its type matches what the others received.

        `kind` is empty for an event that the place skipped.
        """
        if self.opened_at is None or seq <= self.opened_at:
            return True
        entry = self._entries.get(seq)
        if entry is None:
            entry = self._entries[seq] = _Entry(kind, self._places)
        elif not entry.kind:
            entry.kind = kind
        entry.waiting -= 1
        if not entry.waiting:
            if entry.due:
                self._told(entry.due, now)
            if entry.due or entry.kind not in self.answered_kinds:
                del self._entries[seq]
            entry.heard = self._all_heard_at = now
            if kind == "gathered":
                for past in [each for each in self.out if each < round]:
                    del self.out[past]
        return kind == entry.kind or not kind

    def answered(self, seq: int, due: float) -> None:
        if entry := self._entries.get(seq):
            entry.due = due
            if entry.waiting <= 0:
                self._told(due, entry.heard)
                del self._entries[seq]

    @property
    def all_told(self) -> bool:
        return not any(entry.due for entry in self._entries.values())

    def count_unanswered(self, now: float) -> None:
        for entry in self._entries.values():
            if entry.due:
                self.tally(entry.due).untold.append(micros(now - entry.due))
            entry.due = 0

    def _told(self, due: float, now: float) -> None:
        self.tally(due).told.append(micros(now - due))
