"""What a rule needs from outside the table, and the checks that many rules share."""

from collections.abc import Callable

from msgspec import Struct

from cutcard import Card
from cutcard.commands import Face
from cutcard.errors import BadMessage, NotAllowed
from cutcard.limits import Limits
from cutcard.shuffling import Randomness, Stream
from cutcard_server.engine.piles import DECK, HOLDER, MUCK
from cutcard_server.engine.state import Member, Table
from cutcard_server.engine.wording import name_at


class Context(Struct):
    """The dealer's limits, its randomness and the time."""

    limits: Limits
    random: Randomness
    now: float = 0
    absent_since: Callable[[Table, Member], float] | None = None
    """The time from which a member's absence counts. By default, that is when the member went away."""

    attended_s: Callable[[Table, float], float] | None = None
    """For how long since a given time anyone has been connected to a table. By default that is all of the time."""

    turn_left_s: Callable[[Table], float | None] | None = None
    """The time until the clock of this turn runs out, or None if it has not been started."""

    wall: Callable[[], float] | None = None
    """The time of day, in seconds since 1970, where that is not `now`."""

    def time_of_day(self) -> float:
        return self.wall() if self.wall else self.now

    def time_at_table(self, table: Table, since: float) -> float:
        return self.attended_s(table, since) if self.attended_s else self.now - since

    def stays_away(self, table: Table, member: Member) -> bool:
        """Whether the member has had `grace_s` in which to come back, and has not."""
        if member.away_since is None:
            return False
        since = self.absent_since(table, member) if self.absent_since else member.away_since
        return self.now - since >= self.limits.grace_s

    def randomness(self, table: Table, purpose: str, count: int) -> Randomness:
        """Randomness for the `count`th use with this purpose. At a table with a seed, it is repeatable."""
        if table.seed is None:
            return self.random
        return Stream(f"cutcard.v1.practice {purpose} {count} {table.seed}".encode())


def read_cards(texts: list[str]) -> list[str]:
    """The wire codes of cards, however they were typed."""
    try:
        return [Card.parse(text).code for text in texts]
    except ValueError as error:
        raise BadMessage(f"cards: {error}") from None


def require_host_or_button(table: Table, place: int, action: str) -> None:
    if place != table.host and place != table.button:
        other = table.button in table.members and table.button != table.host
        holder = f", or {name_at(table, table.button)} with the button," if other else ""
        raise NotAllowed(f"only the host{holder} may {action}")


def require_seat(table: Table, place: int, action: str) -> None:
    if place >= table.seats:
        raise NotAllowed(f"a watcher may not {action}; take a seat to play")


def lands_face_up(table: Table, pile: str, face: Face | None) -> bool:
    """Whether a hidden card that is put on this pile will lie face up."""
    if pile in HOLDER:
        return face == "up"
    if pile in (DECK, MUCK):
        if face == "up":
            raise NotAllowed(f"cards in the {pile} lie face down; leave out face, or name another pile")
        return False
    if face is not None:
        return face == "up"
    cards = table.piles.get(pile)
    return cards[0] in table.up if cards else False
