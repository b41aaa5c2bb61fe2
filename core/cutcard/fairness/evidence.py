"""What a client knows about its own part in the shuffles, which a record alone cannot show."""

from dataclasses import dataclass, field

from cutcard.events import CutCall
from cutcard.view import View


def setup_of(view: View) -> str:
    """What never changes at a table. A dealer that could reorder the pack in a later view would choose every card."""
    return repr((view.pack, view.custom, view.decks, view.jokers, view.seats, view.game, view.referee, view.audit))


@dataclass
class ClientEvidence:
    setup: str | None = None
    """That of the first view that it had."""
    calls: dict[str, CutCall] = field(default_factory=dict)
    """The call that it answered for each root. It answers no other for that root."""
    cuts: dict[str, str] = field(default_factory=dict)
    """The cut that it revealed for each root."""
    acknowledged: set[str] = field(default_factory=set)
    """The roots for which the dealer acknowledged that cut."""
    unasked: set[int] = field(default_factory=set)
    """The seq of each shuffle made in its name that it did not ask for."""
    spent: dict[str, int] = field(default_factory=dict)
    """The seq of the first shuffle that used each root."""
    awaited: str | None = None
    """The root for which it has revealed a cut, and not yet seen a shuffle."""
    replacements: set[str] = field(default_factory=set)
    """The roots that took the place of one that was awaited."""

    def revealed(self, root: str, call: CutCall, cut: str) -> None:
        if self.awaited:  # The dealer knows that order, so it must not count if its root comes back.
            self.cuts.pop(self.awaited, None)
            self.replacements.add(root)
        self.calls[root], self.cuts[root], self.awaited = call, cut, root

    def used(self, root: str, seq: int) -> None:
        self.spent.setdefault(root, seq)
        if root == self.awaited:
            self.awaited = None

    def latest(self, count: int) -> "ClientEvidence":
        """What concerns the last `count` cuts, for a later client at the same place to take over."""
        calls = dict(list(self.calls.items())[-count:])
        cuts = {root: cut for root, cut in self.cuts.items() if root in calls}
        acknowledged, replacements = self.acknowledged & cuts.keys(), self.replacements & calls.keys()
        return ClientEvidence(self.setup, calls, cuts, acknowledged, awaited=self.awaited, replacements=replacements)

    def take_over(self, earlier: "ClientEvidence") -> None:
        """Add an earlier client's evidence. If both have answered for one root, the earlier answer counts."""
        if earlier.awaited and self.calls:
            self.replacements.add(next(iter(self.calls)))
        else:
            self.awaited = self.awaited or earlier.awaited
        self.calls, self.cuts = earlier.calls | self.calls | earlier.calls, self.cuts | earlier.cuts
        self.setup = earlier.setup or self.setup
        self.acknowledged |= earlier.acknowledged
        self.replacements |= earlier.replacements

    def forget(self, root: str, seq: int) -> None:
        for by_root in (self.calls, self.cuts, self.spent):
            by_root.pop(root, None)
        self.acknowledged.discard(root)
        self.replacements.discard(root)
        self.unasked.discard(seq)
