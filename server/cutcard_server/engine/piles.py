"""The names of piles, and what a name says about its pile."""

import re
from collections.abc import Collection, Iterable

from cutcard.errors import BadMessage, LimitReached, quoted
from cutcard.limits import Limits

DECK = "deck"
MUCK = "muck"
HANDS = [f"hand:{seat}" for seat in range(12)]
HOLDER = {hand: seat for seat, hand in enumerate(HANDS)}
BUILT_IN = frozenset([DECK, MUCK, *HANDS])

_NAME = re.compile(r"([a-z][a-z0-9_-]{0,31})(?::(0|[1-9][0-9]{0,5}))?")


def owner(pile: str) -> int | None:
    """The seat that `NAME:N` belongs to."""
    seat = pile.partition(":")[2]
    return int(seat) if seat else None


def check_name(pile: str, seats: int) -> None:
    """Refuse an invalid name. A near miss such as `hand` would otherwise make a public pile and expose secret cards."""
    found = _NAME.fullmatch(pile)
    if not found:
        raise BadMessage(
            f"{quoted(pile)} is no pile's name; a name is up to 32 lower-case letters, digits, - or _, "
            "starts with a letter and may end in :SEAT, such as discard or tricks:2"
        )
    name, seat = found.groups()
    if name == "hand" and seat is None:
        raise BadMessage("say whose hand, such as hand:0")
    if name in (DECK, MUCK) and seat is not None:
        raise BadMessage(f"the table has one {name}, which belongs to no seat; write {name}")
    if seat is not None and int(seat) >= seats:
        raise BadMessage(f"{pile} names no seat; this table has seats 0 to {seats - 1}")


def check_new_piles(names: Iterable[str], existing: Collection[str], seats: int, limits: Limits) -> None:
    """Refuse piles that cannot be made."""
    new = [name for name in names if name not in existing and HOLDER.get(name, seats) >= seats]
    for name in new:
        check_name(name, seats)
    if new and len({*existing, *new} - BUILT_IN) > limits.piles:
        raise LimitReached(
            f"there is no room for more piles; use one that exists, or gather (the limit piles is {limits.piles})"
        )


def check_deal_targets(to: list[str]) -> None:
    if DECK in to:
        raise BadMessage("deal takes its cards from the deck, so to cannot name the deck")
    if len(set(to)) < len(to):
        raise BadMessage("to names a pile twice; name each once, and use count or packet for more cards")
