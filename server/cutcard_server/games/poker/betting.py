"""The chips of one hand: who is to bet, how much they may, and what each has put in. It knows no cards."""

from collections.abc import Callable
from operator import add

from msgspec import Struct

from cutcard.turns import Legal

FOLD, CHECK = Legal("fold"), Legal("check")

MostToBet = Callable[[int, int, int], int | None]
"""A game's `most_to_bet`."""

FIXED_WAGERS = 4
"""With a fixed limit, a street has at most a bet and three raises. The big blind is a bet, and a straddle a raise."""


class Betting(Struct, kw_only=True, omit_defaults=True):
    """`chips`, wherever it is passed in, is the felt's list of each seat's chips."""

    players: list[int] = []
    """From the button's left."""
    out: list[int] = []
    """Who has folded or mucked, in that order."""
    bets: list[int] = []
    """By seat, on this street."""
    paid: list[int] = []
    """By seat, on earlier streets."""
    dead: int = 0
    """Antes that nobody has to match."""
    least_bet: int = 0
    high: int = 0
    """The bet to match. Before the flop it is the whole big blind, even if that seat could not post it all."""
    full_raise: int = 0
    """The largest bet or raise of this street, which the next raise must equal."""
    acted_at: dict[int, int] = {}
    """What `high` was when each seat last acted on this street."""
    waiting: list[int] = []
    """Who has still to act, the next first."""
    aggressor: int | None = None
    big_bet: int = 0
    """With a fixed limit, what `least_bet` becomes on the turn. The next two fields are kept only then."""
    wagers: int = 0
    full_at: int = 0
    """How many full bets and raises this street has had, and to what the last was. Half of one, all in, is full."""

    def live(self) -> list[int]:
        return self._still_in(self.players.copy())

    def left_of(self, seat: int) -> list[int]:
        """The live seats, clockwise from the one after this."""
        at = self.players.index(seat) + 1
        return self._still_in(self.players[at:] + self.players[:at])

    def _still_in(self, seats: list[int]) -> list[int]:
        for seat in self.out:
            seats.remove(seat)
        return seats

    def at_stake(self) -> int:
        return self.dead + sum(self.paid) + sum(self.bets)

    def put(self, chips: list[int], seat: int, amount: int) -> int:
        """Add to a seat's bet, as far as its chips go, and return what was added."""
        if amount > chips[seat]:
            amount = chips[seat]
        chips[seat] -= amount
        self.bets[seat] += amount
        return amount

    def open(self, chips: list[int], last: int, high: int = 0, straddle: int = 0) -> None:
        """Start a round of betting in which `last` acts last. A raise is at least a straddle, unless it is fixed."""
        self.high, self.full_raise, self.acted_at, self.aggressor = high, max(self.least_bet, straddle), {}, None
        if self.big_bet:
            self.wagers, self.full_at = high // self.least_bet, high
        able = [seat for seat in self.left_of(last) if chips[seat]]
        if high:  # A blind may already be more than anyone else has.
            self.waiting = [seat for seat in able if self._contested(chips, seat, self.bets[seat])]
        else:
            self.waiting = able if len(able) > 1 else []

    def _contested(self, chips: list[int], seat: int, amount: int) -> bool:
        """Whether another live seat has bet, or could bet, more than this."""
        for other in self.players:
            if other != seat and chips[other] + self.bets[other] > amount and other not in self.out:
                return True
        return False

    def legal(self, chips: list[int], limit: MostToBet | None) -> list[Legal]:
        seat, high = self.waiting[0], self.high
        bet, most = self.bets[seat], self.bets[seat] + chips[seat]
        owed = high - bet
        if high not in self.bets and not any(chips[other] for other in self.live() if other != seat):
            owed = max(self.bets) - bet  # The rest of a short big blind would only come straight back.
        cost = owed if owed < chips[seat] else chips[seat]
        legal = [FOLD, Legal("call", cost, cost)] if cost else [CHECK]
        # Short all-ins reopen the betting only once they add up to a full raise since this seat acted.
        if self.big_bet:
            least = self.full_at + self.least_bet
            is_open = self.wagers < FIXED_WAGERS and self.acted_at.get(seat, -1) < self.full_at
        else:
            least = high + self.full_raise
            is_open = seat not in self.acted_at or high - self.acted_at[seat] >= self.full_raise
        if is_open and most > high and self._contested(chips, seat, high):
            most = self.most_within(limit, least, most) if limit else most
            legal.append(Legal("raise" if high else "bet", least if least < most else most, most))
        return legal

    def most_within(self, limit: MostToBet, least: int, all_in: int) -> int:
        """The largest bet or raise of the seat to act."""
        called = self.at_stake() + self.high - self.bets[self.waiting[0]]
        most = limit(self.high, least, self.high + called)
        return all_in if most is None else min(max(least, int(most)), all_in)

    def act(self, chips: list[int], action: str, amount: int) -> None:
        seat = self.waiting.pop(0)
        if action == "fold":
            self.out.append(seat)
            if len(self.out) == len(self.players) - 1:
                self.waiting = []
        elif action == "call":
            self.put(chips, seat, amount)
        elif action != "check":
            self.put(chips, seat, amount - self.bets[seat])
            self.full_raise = max(self.full_raise, amount - self.high)
            self.high, self.aggressor = amount, seat
            if self.big_bet and 2 * (amount - self.full_at) >= self.least_bet:
                self.wagers, self.full_at = self.wagers + 1, amount
            self.waiting = list(filter(chips.__getitem__, self.left_of(seat)[:-1]))
        self.acted_at[seat] = self.high

    def fold_out_of_turn(self, seat: int) -> None:
        self.out.append(seat)
        self.waiting = [other for other in self.waiting if other != seat] if len(self.live()) > 1 else []

    def collect_as_dead(self) -> None:
        """Sweep in antes that nobody has to match."""
        self.dead, self.bets = sum(self.bets), [0] * len(self.bets)

    def collect(self, chips: list[int]) -> tuple[int, int]:
        """Sweep the bets into the pot. Return the highest bettor, and the part of its bet that went back uncalled."""
        second, highest = sorted(self.bets)[-2:]
        seat = self.bets.index(highest)
        self.put(chips, seat, second - highest)
        self.paid = list(map(add, self.paid, self.bets))
        self.bets = [0] * len(self.bets)
        return seat, highest - second
