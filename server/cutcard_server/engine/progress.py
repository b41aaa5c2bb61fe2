"""Where a table's game stands between two steps. These types are part of the stored format."""

from typing import Any

from msgspec import Struct, field

from cutcard.display import Display
from cutcard.turns import Action, Legal, TournamentState


class Stored(Struct, frozen=True, array_like=True, gc=False):
    """Kept as an array, so add a field only at the end, with a default."""


class Readiness(Stored, frozen=True):
    """The seats that would be dealt in now, how many more the next hand needs, and whether no more hands will come."""

    ready: list[int] = []
    needed: int = 0
    over: bool = False
    waiting_for: list[int] = []
    needs_rebuy: list[int] = []
    readers: list[int] = []


class TournamentProgress(Stored, frozen=True):
    """`played_ms` and `hands` are what has been used of the level, and `counted_at` is when the time was added up.

    `out` lists the players who are out, the first to go first. Those in one list went out level with each other.
    """

    shown: TournamentState
    played_ms: int = 0
    hands: int = 0
    counted_at: float = 0
    out: list[list[int]] = []
    rebuy_wait_s: float = 0
    """Between hands, how long the table would wait for a rebuy. 0 if time does not end the rebuys."""


class SeatTurn(Struct, frozen=True, omit_defaults=True, gc=False):
    """What one seat is offered. In a turn that is taken at once, its answer waits here until all have answered."""

    legal: list[Legal]
    default: Action
    prompt: str = ""
    action: Action | None = None
    auto: bool = False


class GameProgress(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A game between two of its turns. `state` is the game's own, in msgpack, and `public` its public state, in JSON.

    A seat needs `stake` chips to be dealt in, and a hand needs at least `fewest` seats.
    """

    state: bytes
    public: bytes
    stake: int
    fewest: int
    chips: list[int]
    hand: int = 0
    turn: int = 0
    playing: list[int] = []
    to_act: int | None = None
    legal: list[Legal] = []
    default: Action | None = None
    sitting_out: list[int] = []
    rebuys: list[int] = []
    winnings: list[int] | None = None
    stopped: str | None = None
    readiness: Readiness = Readiness()
    owners: list[int | None] = []
    """For each seat, the player whose chips lie there."""
    started_with: list[int] = []
    """During a hand, each seat's chips when it began."""
    rebuy_amounts: dict[int, int] = {}
    """The seats in `rebuys` that asked for a certain amount."""
    timeouts: dict[int, int] = {}
    """How many of its turns in a row each seat has left to the clock."""
    absent: list[int] = []
    """The seats that have been away for `grace_s`."""
    timed_out: list[int] = []
    """The seats that sit out because the clock ran out on them."""
    stand_ins: list[int] = []
    paused: bool = False
    finishing: bool = False
    gathers_when_idle: bool = False
    next_options: dict[str, Any] = {}
    tournament: TournamentProgress | None = None
    off_the_ledger: bool = field(default=False, name="hand_is_older_than_ledger")
    """The ledger began during this hand, so what is won or lost in it counts as bought."""
    display: Display | None = None
    prompt: str = ""
    at_once: dict[int, SeatTurn] = {}
    """The seats of a turn that is taken at once. `to_act` is then the first that has yet to answer."""
    winners: list[int] = []
    reading_ms: int = 0
    leaving: list[int] = []
    """The seats that the host has removed, and that stay while their chips are at stake."""
    called_s: float = 0
    """The time for a turn of a seat on which the host has called the clock."""
    terms: int = 1
    """It rises whenever the host changes the terms of a game for chips."""
    unagreed: list[int] = []
    """The seats that have not played or sat in since the host changed the terms."""
    notice_s: float = 0
    """How long people have to see new terms before the game goes on."""
    on_break: list[int] = []
    """The seats that went away during this pause, with chips at stake."""
    resume_s: float = 0
    """If the host has ended the pause, how long it still waits for them."""
    raised_cost: int = 0
    """What a hand can cost a seat that only plays defaults, if the host has ever raised that."""
    declined: list[int] = []
    """The seats that will not rebuy."""
    held: list[int] = []
    skipped: list[int] = []
    hold_s: float = 0
    """The seats that have held the last hand's result, those that are done with it, and how long it may be held."""
    groups: dict[int, list[list[str]]] = {}
    """For each seat alone, the cards of its hand that belong together."""
    bank_s: int = 0
    banks_used: dict[int, int] = {}
    """What the seat to act has in its time bank, and by player, the seconds that are missing from theirs."""

    @property
    def for_chips(self) -> bool:
        return bool(self.stake or any(self.chips))

    @property
    def seats_open(self) -> bool:
        """Whether no game is under way, so that people may change seats."""
        return self.to_act is None and (not self.hand or bool(self.winners)) and not self.readiness.over

    @property
    def holding(self) -> list[int]:
        return [seat for seat in self.held if seat in self.readiness.readers]

    def bot_stands_in(self, seat: int) -> bool:
        """Whether a house bot plays for the seat's person. No bot plays with a person's chips."""
        return seat in self.stand_ins and not self.for_chips

    def is_called(self, seat: int) -> bool:
        """Whether the host has called the clock on the seat, by removing it or by asking to go on without it."""
        return seat in self.leaving or (seat in self.stand_ins and self.for_chips)

    @property
    def called_turn_s(self) -> float:
        """`called_s` if it applies to this turn, or else 0."""
        called = self.called_s and self.to_act is not None and all(map(self.is_called, self.waiting_on))
        return self.called_s if called else 0

    @property
    def waiting_on(self) -> list[int]:
        """The seats whose turn it is."""
        if self.at_once:
            return [seat for seat, turn in self.at_once.items() if turn.action is None]
        return [] if self.to_act is None else [self.to_act]

    def turn_of(self, seat: int) -> SeatTurn | None:
        """What a seat is offered, if it is that seat's turn."""
        if self.at_once:
            return turn if (turn := self.at_once.get(seat)) and turn.action is None else None
        return SeatTurn(self.legal, self.default, self.prompt) if seat == self.to_act and self.default else None
