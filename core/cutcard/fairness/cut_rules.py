"""What may go into a shuffle.

The dealer knows the order as soon as it has the last cut. These rules confirm that nothing was left to choose by then:
not the root, a cut, the cards in the deck, or who is dealt to.
"""

from collections.abc import Iterable

from cutcard import events
from cutcard.events import CutCall, Event, PlannedDeal, Step
from cutcard.fairness.card_trace import ProofViolation, from_hex
from cutcard.fairness.commitment import CUT_BYTES, fingerprint, pledge_of
from cutcard.fairness.evidence import ClientEvidence, setup_of
from cutcard.fairness.verdict import SeenShuffle
from cutcard.limits import REFEREE
from cutcard.view import View

OTHER_DECK = "the deck changed after the cuts were called, so whoever knew the order could choose among deals"
OTHER_DEAL = "the deal was not the one announced before the cuts: somebody left just then, or it was chosen to suit"
REPLACED = "you revealed a cut for a shuffle that never came, so the dealer may have turned that deal down"
OWN_WITHHELD = "your own cut was due and did not go in: it came too late, or the dealer left it out"
NOBODY_CUT = "nobody cut a shuffle, so the dealer alone chose its order"
NO_CUT = "a shuffle had no cut of yours, so you rely on the seats that did cut it"
CUT_ELSEWHERE = "the cut for your seat was made in another tab or on another device and cannot be confirmed here"
UNPLEDGED = "your cut had no pledge, so the dealer and another seat could have chosen theirs after seeing it"


def deck_steps(steps: Iterable[Step]) -> list[Step]:
    """What these steps do to the deck, as a call tells it beforehand."""
    return [
        Step(
            step.source,
            step.to,
            [None] * len(step.cards),
            step.take if step.source == "deck" else None,
            step.put if step.to == "deck" else None,
            step.was if step.to == "deck" else None,
        )
        for step in steps
        if "deck" in (step.source, step.to)
    ]


def _plan_of(steps: list[Step]) -> PlannedDeal:
    sizes = [len(step.cards) for step in steps]
    return PlannedDeal(list(dict.fromkeys(step.to for step in steps)), max(sizes, default=0), sum(sizes))


def cuts_of(event: events.Shuffled) -> list[tuple[int, bytes]]:
    return [(cut.seat, from_hex(cut.cut, CUT_BYTES)) for cut in event.cuts]


def mark_root_used(spent: dict[str, int], event: events.Shuffled) -> None:
    """Refuse a root that is used twice. The dealer would already know its cuts, and so the order that it gives."""
    if event.root and spent.setdefault(event.root, event.seq) != event.seq:
        raise ProofViolation(f"the shuffle at event {event.seq} used the root of an earlier one")


class CutRules:
    """Checks the events of one round in order, each against the view before it.

    A broken rule raises `ProofViolation`. Something that may or may not be honest is added to `doubts`.
    """

    def __init__(self, view: View, place: int | None, evidence: ClientEvidence | None) -> None:
        self._view, self._place, self._evidence = view, place, evidence
        self._since_call: list[Step] | None = None
        self._undealt: list[PlannedDeal] = []
        self._announced: set[str] | None = None
        """In a game whose round began with a call, the piles of its deals."""
        self.shuffles: list[SeenShuffle] = []
        self.doubts: dict[str, None] = {}

    def check(self, event: Event) -> None:
        view = self._view
        if isinstance(event, events.CutsCalled):
            if view.call:
                raise ProofViolation(f"event {event.seq} calls for the cuts of one shuffle a second time")
            self._check_seats([each.seat for each in event.call.pledges], f"the call at event {event.seq}")
            self._since_call = []
        elif isinstance(event, events.Shuffled):
            self._check_root(event)
            self.shuffles.append(self._check_cuts(event))
            if view.call and not (view.fresh if view.call.fresh else self._since_call == view.call.steps):
                self.doubts[OTHER_DECK] = None
            self._since_call, self._undealt = None, list(view.call.deals) if view.call else []
            if view.call and view.game and view.fresh:
                self._announced = {pile for deal in self._undealt for pile in deal.to}
        elif self._since_call is not None:
            self._since_call += deck_steps(event.steps)
        if not isinstance(event, events.Gathered) and (steps := deck_steps(event.steps)):
            self._check_deal(event, steps)

    def _check_deal(self, event: Event, steps: list[Step]) -> None:
        """The announced deals come first. In a game, no other brings a hand in, and only a deal draws from the deck."""
        drawn = [step.to for step in steps if step.source == "deck"]
        is_a_deal = isinstance(event, events.Dealt)
        if self._undealt:
            as_announced = self._undealt.pop(0) == _plan_of(steps) and is_a_deal
        elif self._announced is not None and drawn:
            as_announced = is_a_deal and self._announced.issuperset(to for to in drawn if to.startswith("hand:"))
        else:
            return
        if not as_announced:
            self.doubts[OTHER_DEAL] = None

    def check_skipped(self, skipped: list[int]) -> None:
        """A dealer that could pick the skipped positions afterwards would shift every card that follows them."""
        if self._view.call and self._view.call.skipped != skipped:
            self.doubts[OTHER_DECK] = None

    def _check_root(self, event: events.Shuffled) -> None:
        evidence, shuffle = self._evidence, f"the shuffle at event {event.seq}"
        if event.root is None or event.root != self._view.root or event.next_root in (None, event.root):
            raise ProofViolation(f"{shuffle} did not use the root that was published for it")
        if evidence:
            mark_root_used(evidence.spent, event)
            if evidence.setup not in (None, setup_of(self._view)):
                raise ProofViolation(f"{shuffle} is of another pack or game than the table had when you came")
            if event.seq in evidence.unasked:
                raise ProofViolation(f"{shuffle} was made in your name, and you did not ask for it")
            if evidence.calls.get(event.root, self._view.call) != self._view.call:
                raise ProofViolation(f"{shuffle} did not follow the call that you answered")

    def _check_seats(self, seats: list[int], what: str) -> None:
        view = self._view
        people = [view.person(seat) if 0 <= seat < min(view.seats, 256) else None for seat in seats]
        if seats != sorted(set(seats)) or not all(people):
            raise ProofViolation(f"{what} lists a cut twice, out of order or from an empty seat")
        if any(person and person.bot for person in people):
            raise ProofViolation(f"{what} lists a cut from a house bot, which never cuts")

    def _check_cuts(self, event: events.Shuffled) -> SeenShuffle:
        evidence, root, shuffle = self._evidence, event.root or "", f"the shuffle at event {event.seq}"
        self._check_seats(seats := [cut.seat for cut in event.cuts], shuffle)
        listed = next((cut.cut for cut in event.cuts if cut.seat == self._place), None)
        own = listed is not None and (evidence is None or evidence.cuts.get(root) == listed)
        if evidence and root in evidence.acknowledged and not own:
            raise ProofViolation(f"{shuffle} left out your cut, which the dealer had acknowledged")
        cuts = cuts_of(event)
        pledged_by, withheld_by = _against_the_call(self._view.call, cuts, shuffle) if self._view.call else ([], [])
        if evidence and root in evidence.replacements:
            withheld_by.append(REFEREE)
        name = fingerprint(from_hex(root, 32), cuts)
        return SeenShuffle(
            event.seq, seats, own, name, self._names(seats), pledged_by, withheld_by, self._names(withheld_by)
        )

    def _names(self, seats: list[int]) -> list[str]:
        names = {person.place: person.name for person in self._view.people} | {REFEREE: "the dealer"}
        return [names.get(seat, "someone who left") for seat in seats]


def _against_the_call(call: CutCall, cuts: list[tuple[int, bytes]], shuffle: str) -> tuple[list[int], list[int]]:
    """The seats whose pledged cuts went in, and those whose cuts were due and did not."""
    due = {each.seat: from_hex(each.pledge, 32) for each in call.pledges}
    pledged_by = [seat for seat, _ in cuts if seat in due]
    due |= {each.seat: pledge_of(from_hex(each.cut, CUT_BYTES)) for each in call.cuts}
    if len(due) < len(call.pledges) + len(call.cuts):
        raise ProofViolation(f"the call for {shuffle} leaves a seat two cuts to choose from")
    for seat, cut in cuts:
        if due.pop(seat, None) != pledge_of(cut):
            raise ProofViolation(f"{shuffle} has a cut for seat {seat} that was not fixed when the cuts were called")
    return pledged_by, sorted(due)


def why_withheld(shuffles: list[SeenShuffle], place: int | None) -> list[str]:
    """A reason for each seat that withheld a cut, and for a dealer that replaced a root."""
    reasons = (
        REPLACED
        if seat == REFEREE
        else OWN_WITHHELD
        if seat == place
        else f"the cut of {name} was due and did not go in: a lost connection, or a way to turn a deal down"
        for each in shuffles
        for seat, name in zip(each.withheld_by, each.withholders, strict=True)
    )
    return list(dict.fromkeys(reasons))


def why_uncut(shuffles: list[SeenShuffle], place: int | None) -> list[str]:
    """A reason for each way in which a shuffle lacked a pledged cut of the viewer's own."""
    reasons = (
        (UNPLEDGED if each.own_cut else CUT_ELSEWHERE if place in each.cut_by else NO_CUT)
        if each.cut_by
        else NOBODY_CUT
        for each in shuffles
        if not (each.own_cut and place in each.pledged_by) and place not in each.withheld_by
    )
    return list(dict.fromkeys(reasons))
