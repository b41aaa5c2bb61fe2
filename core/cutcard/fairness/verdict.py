"""What checking one round found."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from cutcard.card import Card
from cutcard.deck import Hand
from cutcard.limits import REFEREE

Status = Literal["verified", "withheld", "uncut", "unchecked", "in_play", "failed"]


@dataclass(frozen=True)
class SeenShuffle:
    """One shuffle of a round: the seats that cut it, whether the viewer's own cut went in, and its fingerprint."""

    seq: int
    cut_by: list[int]
    own_cut: bool
    fingerprint: str
    cutters: list[str] = field(default_factory=list)
    """The names of those who held the seats in `cut_by` at the time."""
    pledged_by: list[int] = field(default_factory=list)
    """The seats in `cut_by` whose cuts stayed secret until all else was fixed."""
    withheld_by: list[int] = field(default_factory=list)
    """The seats whose cuts were due and did not go in, and 99 for a dealer that may have replaced a root."""
    withholders: list[str] = field(default_factory=list)
    """Their names."""

    @property
    def unpledged(self) -> list[int]:
        return [seat for seat in self.cut_by if seat not in self.pledged_by]


@dataclass
class Verdict:
    """The result of checking one round as one viewer.

    Only the status `failed` means that something is wrong. `reasons` explains any status other than `verified`.
    """

    round: int
    status: Status = "verified"
    proved: Hand = field(default_factory=Hand)
    unchecked: Hand = field(default_factory=Hand)
    shuffles: list[SeenShuffle] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    order: list[Card] | None = None
    """The deck after the round's first shuffle, if all of it was opened."""

    @property
    def ok(self) -> bool:
        return self.status != "failed"

    @property
    def own_cut(self) -> bool:
        """Whether the viewer's own cut went into every shuffle."""
        return bool(self.shuffles) and all(shuffle.own_cut for shuffle in self.shuffles)

    def __str__(self) -> str:
        lines = [f"round {self.round}: {self.status.replace('_', ' ') if self.ok else 'FAILED'}", *self.reasons]
        if self.proved:
            lines.append(f"proved: {' '.join(f'{card:symbol}' for card in self.proved)}")
        if self.unchecked:
            lines.append(f"not proved: {' '.join(f'{card:symbol}' for card in self.unchecked)}")
        if unpledged := {seat for each in self.shuffles if each.pledged_by for seat in each.unpledged}:
            lines.append(f"cut without a pledge, which leaves the shuffle unproved for them alone: {_seats(unpledged)}")
        if withheld := {seat for each in self.shuffles for seat in each.withheld_by if seat != REFEREE}:
            lines.append(f"withheld by {_seats(withheld)}")
        for shuffle in self.shuffles:
            own = "" if not shuffle.own_cut else " (yours among them)" if shuffle.cut_by[1:] else " (yours)"
            lines.append(f"shuffle {shuffle.fingerprint}, cut by {_seats(shuffle.cut_by)}{own}")
        return "\n  ".join(lines)


def _seats(seats: Collection[int]) -> str:
    return f"{'seats' if len(seats) > 1 else 'seat'} {', '.join(map(str, sorted(seats)))}" if seats else "nobody"
