"""The checks of one place that are the same at any table: the order of events, and what a resumed place is told."""

from abc import ABC, abstractmethod

from cutcard_tools.load.generator.messages import Message, View
from cutcard_tools.load.generator.table_audit import TableAudit

MOST_SKIPPED = 1_000_000
"""The most events that are marked as skipped at once, however far a seq jumps."""


class PlaceChecker(ABC):
    """Follows one place's events, replies and views."""

    def __init__(self, audit: TableAudit, place: int, seq: int) -> None:
        self._audit = audit
        self._place = place
        self._own = f"hand:{place}"
        self._skipped_to = self._acknowledged = self._round = 0
        self._now = 0.0
        self.seq = seq

    def fault(self, kind: str, detail: str) -> None:
        self._audit.stats.violation(kind, self._audit.number, self._place, self.seq, detail)

    def event(self, event: Message, now: float) -> None:
        seq, kind, self._now = event.seq, event.type, now
        if seq != self.seq + 1:
            self.fault("seq", f"{kind} has seq {seq} after {self.seq}")
            if seq <= self.seq:
                return
            self._skip(seq - 1, now)
        self.seq = seq
        if (shared := self._check_event(event)) is not None and not self._audit.agrees(seq, shared):
            self._disagrees(event)
        if not self._audit.heard(seq, kind, self._round, now):
            self.fault("seq", f"{kind} here, and another event at another place")

    def acknowledged(self, id: int, seq: int, kind: str | None) -> None:
        self._acknowledged = id
        if kind is not None:
            self._check_reply(id, seq, kind)

    def all_answered(self) -> None:  # noqa: B027
        """Every command has had its reply."""

    def resumed(self, reply: Message, view: View, now: float) -> bool:
        """Check the reply to a resuming `join`. False if the dealer has forgotten something."""
        if reply.seq < self.seq or reply.last_id < self._acknowledged:
            before = f"seq {self.seq} and command {self._acknowledged} were acknowledged"
            self.fault("lost", f"resumed at seq {reply.seq} with last_id {reply.last_id}, but {before}")
            return False
        if reply.missed is None or reply.missed != reply.seq - self.seq:
            if reply.missed is not None:
                self.fault("seq", f"missed is {reply.missed}, from seq {self.seq} to {reply.seq}")
            self._skip(reply.seq, now)
            self._adopt(view)
        return True

    def view(self, seq: int, view: View, kind: str) -> None:
        """Compare the dealer's view with the one folded from its events. A difference is a violation of this `kind`."""
        self._check_view(view)
        if seq != self.seq:
            self.fault("seq", f"the table is at seq {seq}, but the last event was {self.seq}")
        else:
            self._compare(view, kind)
        self._adopt(view)

    def _skip(self, seq: int, now: float) -> None:
        for skipped in range(self.seq + 1, seq + 1)[:MOST_SKIPPED]:
            self._audit.heard(skipped, "", self._round, now)
        self.seq = self._skipped_to = seq
        self._now = now

    def _disagrees(self, event: Message) -> None:
        self.fault("seq", f"{event.type} differs from what another place received")

    @abstractmethod
    def _check_event(self, event: Message) -> object:
        """Returns the part of the event that must be the same at every place, or None."""

    @abstractmethod
    def _check_reply(self, id: int, seq: int, kind: str) -> None: ...
    @abstractmethod
    def _check_view(self, view: View) -> None: ...
    @abstractmethod
    def _compare(self, view: View, kind: str) -> None: ...
    @abstractmethod
    def _adopt(self, view: View) -> None: ...
