"""Where the button and the blinds go, and what each seat must post before the deal."""

from bisect import bisect_right

from msgspec import Struct

REMEMBERED_PLAYERS = 50
"""Of the players who are not dealt in, so many are remembered. The game's state is stored with every action."""


class Forced(Struct, frozen=True, kw_only=True):
    """The forced bets of one hand."""

    antes: dict[int, int]
    matched_antes: bool
    """Antes count towards side pots as bets do. Otherwise they are dead money in the main pot."""
    blinds: list[tuple[int, str, int]]
    """Seat, name and amount of each live bet."""
    last: int
    """The seat that acts last before the flop."""
    least_bet: int
    straddle: int = 0
    big_bet: int = 0
    """With a fixed limit, the bet on the turn and the river. Otherwise 0."""


class Rotation(Struct, omit_defaults=True):
    """The big blind moves on by one player a hand, and the small blind and the button follow from it."""

    big: int | None = None
    small: int | None = None
    """None when the last big blind has gone: the small blind is then dead."""
    last_seats: dict[int, int] = {}
    """For each player who has been dealt in, the seat in which it last was. Players are the felt's numbers."""
    owing: list[int] = []
    """The players who must post a big blind when they are next dealt in."""

    def next_big(self, seats: list[int]) -> int | None:
        return None if self.big is None else clockwise(seats, self.big)[0]

    def is_new(self, player: int | None) -> bool:
        """Whether this player has come after the first hand, and has yet to be dealt in."""
        return self.big is not None and player not in self.last_seats

    def advance(self, players: dict[int, int], button: int, *, newcomers_post: bool = False) -> int:
        """Place the blinds for a new hand, and return the button's seat. `players` has the player in each seat."""
        seats = list(players)
        newcomers = list(filter(self.is_new, players.values())) if newcomers_post else []
        if self.big is None:
            button = clockwise(seats, button - 1)[0]
            behind = button if len(seats) == 2 else clockwise(seats, button)[0]
        else:
            behind = self.big
        self.big = clockwise(seats, behind)[0]
        self._note_debts(players, behind, self.big, newcomers)
        if len(seats) == 2:
            self.small = clockwise(seats, self.big)[0]
            return self.small
        self.small = behind if behind in seats else None
        return clockwise(seats, behind - 1)[-1]

    def _note_debts(self, players: dict[int, int], behind: int, big: int, newcomers: list[int]) -> None:
        """A blind is owed by a player who was away when the big blind reached its last seat, or has changed seats."""
        now_at = {player: seat for seat, player in players.items()}
        if now_at == self.last_seats:
            self.last_seats = now_at  # Nobody has come, gone or moved, so only the order can differ.
            return
        around = clockwise(sorted({*self.last_seats.values(), big}), behind)
        passed = set(around[: around.index(big)])
        owing = {*self.owing, *newcomers}
        for player, seat in self.last_seats.items():
            if seat in passed or now_at.get(player, seat) != seat or (seat == big and player not in now_at):
                owing.add(player)
        absent = [(player, seat) for player, seat in self.last_seats.items() if player not in now_at]
        self.last_seats = dict(absent[-REMEMBERED_PLAYERS:]) | now_at
        self.owing = sorted(owing.intersection(self.last_seats))

    def collect_missed(self, players: dict[int, int]) -> list[int]:
        """The seats that post a big blind out of turn, to make up for the one that they missed."""
        if not self.owing:
            return []
        # The small blind cannot post twice, so it pays a hand later. Heads-up, the big blind comes to it next anyway.
        paying = {seat: player for seat, player in players.items() if seat != self.small or len(players) == 2}
        back = [seat for seat, player in paying.items() if player in self.owing]
        self.owing = [player for player in self.owing if player not in paying.values()]
        return [seat for seat in back if seat not in (self.big, self.small)]


def clockwise(seats: list[int], after: int) -> list[int]:
    """These seats, which are in rising order, starting with the first to the left of `after`."""
    at = bisect_right(seats, after)
    return seats[at:] + seats[:at]
