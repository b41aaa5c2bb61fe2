"""What this client saw live, round by round.

Proofs are checked against this log, because a dishonest dealer could change the record that it sends later.
"""

from collections import deque
from dataclasses import dataclass
from itertools import pairwise

from cutcard import events
from cutcard.fairness.checker import RESTORED, TOO_LONG, check_part, check_round, following, was_played
from cutcard.fairness.deck_rules import UNPLAYED
from cutcard.fairness.evidence import ClientEvidence, setup_of
from cutcard.fairness.verdict import Verdict
from cutcard.limits import PROOF_EVENTS
from cutcard.records import Proof, Start
from cutcard.view import View
from cutcard_client.fairness.round_part import COUNTED, RoundPart, touches_cards

KEPT_ROUNDS = 100
KEPT_PARTS = 100
"""A round is not checked once it has this many parts."""
KEPT_EVENTS = 200_000
"""A round is not checked once one of its parts holds this many events.

This can happen if cards move in events that `PROOF_EVENTS` does not count.
"""

_AWAY = "this client was away for part of the round"


@dataclass
class _Round:
    parts: list[RoundPart]
    """A new part begins wherever this client missed events but found the cards unchanged afterwards."""
    counted: int = 0
    """How many of the round's events count towards `PROOF_EVENTS`."""
    no_proof_reason: str | None = None
    verdict: Verdict | None = None
    was_left: bool = False
    """Whether this client gave up its place before the round ended. Its proof may then come later."""

    @property
    def start(self) -> Start:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def happened(self) -> list[events.Event]:
        return [event for part in self.parts for event in part.happened]


class RoundLog:
    """The last `KEPT_ROUNDS` finished rounds, and the one in play."""

    def __init__(self, start: Start) -> None:
        self.evidence = ClientEvidence(setup_of(start.view))
        self.shuffles_asked = 0
        self._finished: deque[_Round] = deque()
        self._round = _Round([RoundPart(start)])
        self._table, self._place = start.table, start.place
        self._seq, self._root, self._piles = start.seq, start.view.root, start.view.piles

    def add_event(self, event: events.Event, view: View) -> None:
        """Log an event. `view` is the view after the event."""
        round = self._round
        self._seq, self._root, self._piles = event.seq, view.root, view.piles
        touched_cards = round.parts[-1].add(event)
        if type(event) is events.Left and event.place == self._place:
            round.was_left = True
            self._end(keep=any(type(each) is events.Shuffled and each.root for each in round.happened))
            self._begin(view)
            return
        if not touched_cards:
            return
        if type(event) in COUNTED:
            round.counted += 1
        if isinstance(event, events.Shuffled):
            self._note_shuffle(event)
        if isinstance(event, events.Reseated) and self._place is not None:
            self._place = event.place_after(self._place)
            if not (view.call or _played(round)):  # Otherwise it stays in the round, which then fails.
                self._begin(view, no_proof_reason=round.no_proof_reason)
        if isinstance(event, events.Gathered):
            self._end(keep=_played(round))
            self._begin(view)
        elif round.counted > PROOF_EVENTS or len(round.parts[-1].up_to_last_card) > KEPT_EVENTS:
            self._end_without_proof(TOO_LONG, keep=False)
            self._begin(view, no_proof_reason=TOO_LONG)

    def _note_shuffle(self, event: events.Shuffled) -> None:
        if event.root:
            self.evidence.used(event.root, event.seq)
        if event.cause == "asked" and event.by == self._place:
            if self.shuffles_asked:
                self.shuffles_asked -= 1
            else:
                self.evidence.unasked.add(event.seq)

    def skip_to(self, seq: int, view: View, place: int) -> None:
        """Continue from a fresh view, after events that never arrived. They may have moved the client to `place`.

        A dealer can cause such a gap whenever it likes. The gap must therefore not let it drop a root, or the evidence
        of a round, without that showing in a verdict.
        """
        old = self._round
        number, same_root = old.start.view.round, view.root == self._root
        as_left = (
            same_root and (view.round, view.piles, place) == (number, self._piles, self._place) and seq >= self._seq
        )
        played = _played(old) or not same_root
        # A root is used up only by a shuffle, and the deck is fresh again only in a later round.
        if (seq <= self._seq and not same_root) or (played and view.fresh and view.round <= number):
            old.verdict = Verdict(number, "failed", reasons=["the dealer came back with another deck for this round"])
        continues = as_left and played and not old.verdict and len(old.parts) < KEPT_PARTS
        if not continues:
            self._end_without_proof(_AWAY, keep=view.round != number and played)
            if old.verdict and old.verdict.ok and old.verdict.shuffles and _is_another_try(old.start.view, view):
                old.verdict.reasons.append(UNPLAYED)
        if self._root and not same_root:  # The dealer knows this cut, so it must not count if the root comes back.
            self.evidence.cuts.pop(self._root, None)
        self._seq, self._root, self._piles, self._place = seq, view.root, view.piles, place
        if continues:
            # No card moved between the last two gaps, so merge them.
            if len(old.parts) > 1 and not old.parts[-1].touched_cards:
                old.parts.pop()
            old.parts.append(self._part_from(view))
        else:
            self._begin(view, no_proof_reason=None if view.fresh else _AWAY)

    def start_again(self, seq: int, view: View, place: int) -> None:
        """Continue from a dealer that says it was restored. A dishonest one could say so to be rid of a root."""
        self._end_without_proof(RESTORED, keep=_played(self._round))
        for round in self._finished:
            round.verdict = round.verdict or self._check_without_proof(round, RESTORED)
        self.evidence.cuts.clear()
        self.evidence.acknowledged.clear()
        self.evidence.unasked.clear()
        self._seq, self._root, self._piles, self.shuffles_asked = seq, view.root, view.piles, 0
        self._place = place
        self._begin(view, no_proof_reason=RESTORED)

    @property
    def may_have_gaps(self) -> bool:
        """Whether `fill_gap` can have anything to do."""
        return any(len(round.parts) > 1 and not round.verdict for round in self._finished)

    def fill_gap(self, entry: object) -> None:
        """Use an entry of the record to fill a gap in a finished round.

        The record is trusted only for events that touch no card.
        """
        if not isinstance(entry, events.Event) or touches_cards(entry):
            return
        for round in self._finished:
            if len(round.parts) > 1 and not round.verdict:
                for part, later in pairwise(round.parts):
                    if part.end + 1 == entry.seq <= later.start.seq:
                        part.add(entry)

    def _end_without_proof(self, why: str, *, keep: bool) -> None:
        old = self._round
        old.verdict = old.verdict or self._check_without_proof(old, why)
        self._end(keep=keep or old.verdict.status in ("failed", "withheld"))

    def _end(self, *, keep: bool) -> None:
        if keep:
            self._finished.append(self._round)
        else:
            self._forget(self._round)
        if len(self._finished) > KEPT_ROUNDS:
            self._forget(self._finished.popleft())

    def _begin(self, view: View, *, no_proof_reason: str | None = None) -> None:
        self._round = _Round([self._part_from(view)], no_proof_reason=no_proof_reason)

    def _part_from(self, view: View) -> RoundPart:
        return RoundPart(Start(self._table, self._place, self._seq, view))

    def _forget(self, round: _Round) -> None:
        for event in (event for part in round.parts for event in part.up_to_last_card):
            if type(event) is events.Shuffled and event.root:
                self.evidence.forget(event.root, event.seq)

    def unchecked_range(self) -> tuple[int, int] | None:
        """The first and last seq of the finished rounds that still need a proof, or None if there are none."""
        waiting = [round for round in self._finished if not round.verdict and not round.no_proof_reason]
        return (waiting[0].start.seq, waiting[-1].end) if waiting else None

    def verdicts(self, proofs: dict[int, Proof], first: int, last: int) -> list[Verdict]:
        """Return the verdicts of the finished rounds. `proofs` are all that the dealer has from `first` to `last`."""
        verdicts: list[Verdict] = []
        for round in self._finished:
            verdict = round.verdict
            if not verdict and (round.no_proof_reason or _needed_from(round) < first):
                why = round.no_proof_reason or "the dealer no longer keeps this round"
                verdict = round.verdict = self._check_without_proof(round, why)
            elif not verdict and round.end <= last and (verdict := self._check(round, proofs.get(round.end))):
                verdict = following(verdicts[-1] if verdicts else None, verdict)
                round.verdict = None if verdict.status == "in_play" else verdict
            if verdict:
                verdicts.append(verdict)
        return verdicts

    def _check(self, round: _Round, proof: Proof | None) -> Verdict | None:
        if any(part.end != later.start.seq for part, later in pairwise(round.parts)):
            return self._check_without_proof(round, _AWAY)
        if proof is None and not round.was_left and _may_be_too_long(round):
            return self._check_without_proof(round, "the round began before this client came, and has no proof")
        return check_round(round.start, round.happened, proof, self.evidence)

    def _check_without_proof(self, round: _Round, why: str) -> Verdict:
        verdicts = [check_part(part.start, part.happened, why, self.evidence) for part in round.parts]
        return max(reversed(verdicts), key=lambda verdict: (not verdict.ok, verdict.status == "withheld"))


def _needed_from(round: _Round) -> int:
    """The oldest seq that the dealer must still keep to prove this round.

    Events from before the first card was touched are not needed.
    """
    if not round.start.view.fresh:
        return round.start.seq
    return next(event.seq for event in round.happened if touches_cards(event)) - 1


def _is_another_try(before: View, after: View) -> bool:
    """Whether a game has gone on to another round though no hand has begun."""
    return bool(before.state and after.state and after.round > before.round and after.state.hand <= before.state.hand)


def _played(round: _Round) -> bool:
    kept = (event for part in round.parts for event in part.up_to_last_card)
    return was_played(round.start, kept)


def _may_be_too_long(round: _Round) -> bool:
    """Whether the part that this client missed may have taken the round past the limits of a proof."""
    proves = any(isinstance(event, events.Shuffled) and event.root for event in round.happened)
    return proves and not round.start.view.fresh
