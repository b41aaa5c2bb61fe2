"""What everyone at a table of poker may know."""

from typing import Any, Literal, NotRequired, TypedDict

Street = Literal["preflop", "flop", "turn", "river", "showdown"]


class Pot(TypedDict):
    amount: int
    seats: list[int]
    """Who can win it, from the button's left."""


class WonPot(Pot, total=False):
    """Here `seats` are those who won it."""

    name: str
    """Such as "main pot" or "side pot 2". It is missing if there is only one pot."""
    hand: str
    """The winning hand's name, if it was shown."""
    kicker: str
    """Such as "queen", if a kicker decided against a shown hand of the same name."""


class ShownHand(TypedDict):
    seat: int
    name: str
    """Such as "two pair, kings and fives"."""
    best: list[str]
    """The five cards that play."""


class Result(TypedDict):
    won: list[int]
    """What each seat took from the pots, its own chips included."""
    pots: list[WonPot]
    """The main pot first."""
    hands: list[ShownHand]
    """In the order shown."""


class HoldemPublic(TypedDict):
    """That of every game with hole cards and a board. `bets`, `folded` and `all_in` go by seat."""

    street: Street | None
    """None before the first hand. A finished hand keeps the street on which it ended."""
    players: list[int]
    """The seats dealt in, from the button's left."""
    small_blind_seat: int | None
    big_blind_seat: int | None
    pot: int
    """All the chips at stake, `bets` included."""
    pots: list[Pot]
    """The main pot and the side pots, without `bets`."""
    bets: list[int]
    """What each seat has put in on this street."""
    folded: list[bool]
    all_in: list[bool]
    actions: list[list[Any]]
    """Each is [street, seat, action, amount]."""
    result: Result | None
    waiting_for_big_blind: NotRequired[list[int]]
    """The newcomers who are not in this hand because `new_players` is "wait"."""
