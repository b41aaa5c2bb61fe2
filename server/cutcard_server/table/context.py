"""What a rule needs from outside the table, and the checks that many rules share."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from cutcard import Card
from cutcard.commands import Face
from cutcard.errors import BadMessage, LimitReached, NotAllowed
from cutcard.limits import Limits
from cutcard.shuffling import Randomness, Stream
from cutcard_server.table.piles import DECK, HOLDER, MUCK, check_name
from cutcard_server.table.state import Member, Table

# Controls, line and paragraph separators, and the marks that reorder the text that follows them.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Context(Struct):
    """The dealer's limits, its randomness and the time."""

    limits: Limits
    random: Randomness
    now: float = 0
    absent_since: Callable[[Table, Member], float] | None = None
    """The time from which a member's absence counts. By default, that is when the member went away."""

    attended_s: Callable[[Table, float], float] | None = None
    """For how long since a given time anyone has been connected to a table. By default that is all of the time."""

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


def check_text(text: str, what: str, limit: str, limits: Limits, *, blank: bool = False) -> str:
    """Refuse text that is too long, empty, or more than one plain line."""
    if len(text) > (longest := getattr(limits, limit)):
        raise LimitReached(f"{what} has {len(text)} characters; the limit {limit} is {longest}")
    if found := _NOT_TEXT.search(text):
        raise BadMessage(f"{what} holds the control character U+{ord(found[0]):04X}; write one line of plain text")
    if not blank and not text.strip():
        raise BadMessage(f"{what} is empty; write something")
    return text


def read_cards(texts: list[str]) -> list[str]:
    """The wire codes of cards, however they were typed."""
    try:
        return [Card.parse(text).code for text in texts]
    except ValueError as error:
        raise BadMessage(f"cards: {error}") from None


def require_host_or_button(table: Table, place: int, action: str) -> None:
    if place != table.host and place != table.button:
        raise NotAllowed(f"only the host, or seat {table.button} with the button, may {action}")


def require_seat(table: Table, place: int, action: str) -> None:
    if place >= table.seats:
        raise NotAllowed(f"a watcher may not {action}; leave and join a seat to play")


def check_targets(table: Table, names: Iterable[str], limits: Limits) -> None:
    """Refuse piles that cannot be made."""
    new = [name for name in names if name not in table.piles]
    for name in new:
        check_name(name, table.seats)
    if new and len(table.piles) - table.seats - 2 + len(new) > limits.piles:
        raise LimitReached(f"the limit piles is {limits.piles}; use a pile that exists, or gather to clear them")


def lands_face_up(table: Table, pile: str, face: Face | None) -> bool:
    """Whether a card that is put on this pile will lie face up."""
    if pile in HOLDER:
        return face == "up"
    if pile in (DECK, MUCK):
        if face == "up":
            raise NotAllowed(f"cards in the {pile} lie face down; leave out face, or name another pile")
        return False
    if face is not None:
        return face == "up"
    cards = table.piles.get(pile)
    return not cards or cards[0] in table.up
