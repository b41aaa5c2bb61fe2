"""The verdicts of a session. Rounds that an earlier run of the program saw or cut are checked from the record."""

from copy import deepcopy
from dataclasses import replace

from cutcard.codecs import Entry
from cutcard.events import Event, Gathered, Shuffled
from cutcard.fairness.card_trace import ProofViolation
from cutcard.fairness.checker import check_round, checked_fold
from cutcard.fairness.verdict import Verdict
from cutcard.limits import PROOF_EVENTS
from cutcard.records import Proof, Start
from cutcard_client import Refreshed, Table
from cutcard_tools.terminal.drawing.event_text import FROM_RECORD


class Verdicts:
    """After resuming, this run may lack evidence for two rounds: the one in play, and the one that was already cut."""

    def __init__(self, table: Table, *, resumed: bool) -> None:
        self._table, self._seq, self._view = table, table.seq, deepcopy(table.view)
        self._round = table.view.round
        self._watching = resumed and not table.view.practice
        self._inherited = {self._round} if self._watching and not table.view.fresh else set()
        self._seen: dict[int, Event] = {}
        self._second: dict[int, Verdict] = {}

    def saw(self, event: Event) -> None:
        if isinstance(event, Refreshed) and event.restored:  # The record has other events at the seqs that were seen.
            self._watching, self._inherited, self._second = False, set(), {}
        if not self._watching:
            return
        if event.steps or isinstance(event, Shuffled):
            self._seen[event.seq] = event
        if isinstance(event, Shuffled) and event.root == self._view.root:
            self._inherited.add(self._round)
        if isinstance(event, Gathered):
            self._round = event.round
        if len(self._seen) > 2 * PROOF_EVENTS:  # Too long for any proof.
            self._inherited.clear()
        self._watching = self._round <= self._view.round + 1 and len(self._seen) <= 2 * PROOF_EVENTS

    async def all(self, last_round: int) -> list[Verdict]:
        """Return the verdicts up to `last_round`, whose end must already have been passed to `saw`."""
        verdicts = [verdict for verdict in await self._table.verify() if verdict.round <= last_round]
        for live in verdicts:
            if live.round in self._inherited - self._second.keys() and live.status in ("uncut", "unchecked"):
                try:
                    second = self._from_record(await self._table.record(), live.round)
                except ProofViolation as caught:
                    second = Verdict(live.round, "failed", reasons=[str(caught)])
                if second and second.ok:
                    second = replace(second, reasons=[FROM_RECORD, *second.reasons])
                self._second[live.round] = second or live
        return [self._second.get(live.round, live) if live.ok else live for live in verdicts]

    def _from_record(self, entries: list[Entry], round: int) -> Verdict | None:
        """Check a round from the record, which must agree with everything that this run saw itself.

        Return None if the record does not reach back far enough.
        """
        start = entries[0] if entries else None
        if not isinstance(start, Start) or start.seq > self._seq or start.view.round > round:
            return None
        start = Start(start.table, self._table.place, start.seq, start.view)
        view, seq = deepcopy(start.view), start.seq
        happened: list[Event] = []
        for entry in entries[1:]:
            if isinstance(entry, Start):
                return None
            if not isinstance(entry, Event):
                continue
            if seq == self._seq and (view.piles, view.root) != (self._view.piles, self._view.root):
                raise ProofViolation("the record does not lead to the table that you came back to")
            if entry.seq != (seq := seq + 1) or self._seen.get(seq, entry) != entry:
                raise ProofViolation(f"the record differs from what you were told at event {seq}")
            checked_fold(view, entry)
            happened.append(entry)
            if isinstance(entry, Gathered) and view.round > round:
                if seq <= self._seq:
                    raise ProofViolation("the record ends this round before you came back to it")
                proof = next((each for each in entries if isinstance(each, Proof) and each.seq == seq), None)
                return check_round(start, happened, proof)
            if isinstance(entry, Gathered) and view.round == round:
                start, happened = Start(start.table, start.place, seq, deepcopy(view)), []
        raise ProofViolation("the record stops before the end of this round")
