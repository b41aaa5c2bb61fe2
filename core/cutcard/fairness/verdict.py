"""What checking one round found."""

from dataclasses import dataclass, field
from typing import Literal

from cutcard.card import Card
from cutcard.deck import Hand

Status = Literal["verified", "uncut", "unchecked", "in_play", "failed"]


@dataclass(frozen=True)
class SeenShuffle:
    """One shuffle of a round: the seats that cut it, whether the viewer's own cut went in, and its fingerprint."""

    seq: int
    cut_by: list[int]
    own_cut: bool
    fingerprint: str
    cutters: list[str] = field(default_factory=list)
    """The names of those who held the seats in `cut_by` at the time."""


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
        for shuffle in self.shuffles:
            noun = "seats" if len(shuffle.cut_by) > 1 else "seat"
            seats = f"{noun} {', '.join(map(str, shuffle.cut_by))}"
            own = " (yours among them)" if shuffle.own_cut else ""
            lines.append(f"shuffle {shuffle.fingerprint}, cut by {seats if shuffle.cut_by else 'nobody'}{own}")
        return "\n  ".join(lines)
