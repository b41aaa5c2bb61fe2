"""What everyone knows of a game of pinochle, beyond the piles."""

from typing import Literal, TypedDict

Phase = Literal["waiting", "bidding", "naming", "passing", "playing", "scored"]


class Meld(TypedDict):
    name: str
    points: int
    cards: list[str]


class Trick(TypedDict):
    leader: int
    cards: list[str]
    """In the order played, from the leader's."""
    winner: int


class Played(TypedDict):
    seats: list[int]
    cards: list[str]
    winner: int


class PinochlePublic(TypedDict):
    """Lists go by seat. Where a number belongs to a side, both partners show it."""

    phase: Phase
    bids: list[int | None]
    """Each seat's highest bid."""
    passed: list[bool]
    bid: int | None
    bidder: int | None
    """Who holds the highest bid."""
    trump: str | None
    melds: list[list[Meld]]
    leader: int | None
    """Who leads, or has led, the trick in play."""
    order: list[int]
    """Who plays to that trick, from its leader."""
    last_trick: Trick | None
    played: list[Played]
    """This hand's finished tricks."""
    tricks: list[int]
    """How many each seat has taken."""
    taken: list[int]
    """The side's points from tricks."""
    made: bool | None
    """Whether the bid was made, once the hand is scored."""
    points: list[int] | None
    """What the hand added to the side's score."""
    scores: list[int]
    winners: list[int]
    """The two seats that have won the game, from its last hand's end until the next game begins."""
