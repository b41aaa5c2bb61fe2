"""The checks and choices behind both felts, so that a game plays the same with and without a server.

Each check returns plain values, since a real table stores and sends them without looking again.
"""

from collections.abc import Callable, Iterable, Sequence

from cutcard import Card
from cutcard.limits import Limits
from cutcard_server.engine.piles import DECK, MUCK
from cutcard_server.engine.plugin import values
from cutcard_server.text import check_text

LONGEST_PAUSE_S = 10
"""The most that one announcement may ask for."""

LONGEST_READING_S = 30
"""The most that the announcements of one step add to the next wait."""


class TurnRequests:
    """What a game has asked of the dealer in one step. Both felts keep it here."""

    seats: int
    asked_at_once: Sequence[int] = ()
    winners: list[int] | None = None

    def ask_at_once(self, seats: Iterable[int]) -> None:
        self.asked_at_once = self._distinct(seats, "ask_at_once")

    def end_game(self, winners: Iterable[int]) -> None:
        self.winners = sorted(self._distinct(winners, "end_game"))

    def _distinct(self, seats: Iterable[int], call: str) -> list[int]:
        chosen = [seat_number(seat, self.seats) for seat in seats]
        if not chosen or len(set(chosen)) < len(chosen):
            raise ValueError(f"{call} needs at least one seat, and none twice")
        return chosen


def seat_number(seat: int, seats: int) -> int:
    if not 0 <= (seat := values.whole(seat)) < seats:
        raise ValueError("the table has no such seat")
    return seat


def check_readable(pile: str) -> None:
    if pile in (DECK, MUCK):
        raise ValueError(f"a game cannot read the {pile}")


def deal_arguments(count: int, to: Sequence[str], packet: int) -> tuple[int, list[str], int]:
    count = values.whole(count)
    packet = values.whole(min(packet, count) if isinstance(packet, int | float) else packet)
    piles = [values.text(pile) for pile in to]
    if count < 1 or packet < 1 or not piles:
        raise ValueError("a deal needs at least one card and one pile")
    return count, piles, packet


def announcement(
    text: str, seat: int | None, you: str | None, seats: int, limits: Limits
) -> tuple[str, int | None, str | None]:
    def line(text: str) -> str:
        return check_text(values.text(text), "an announcement", "chat_chars", limits)

    return line(text), None if seat is None else seat_number(seat, seats), None if you is None else line(you)


def pause_ms(seconds: float) -> int:
    if not 0 <= seconds <= LONGEST_PAUSE_S:
        raise ValueError(f"an announcement's pause_s is from 0 to {LONGEST_PAUSE_S}")
    return round(float(seconds) * 1000)


def positions_of(
    cards: Sequence[Card],
    source: str,
    held: list[Card],
    turning_to: bool | None,
    lies: Callable[[int], tuple[bool, bool]],
) -> list[int]:
    """Where the named cards are in a pile. `lies` says whether the card at a position is face up, and has moved before.

    When cards are turned over within their pile, a copy that does not face that way yet is taken first. Otherwise it is
    the copy that others know most about, or the round's proof would open both.
    """

    def preference(position: int) -> tuple[bool, bool, bool]:
        up, handled = lies(position)
        return up == turning_to, not up, not handled

    take: list[int] = []
    for card in cards:
        if held.count(card) == 1:
            copies = [] if (position := held.index(card)) in take else [position]
        else:
            copies = sorted((at for at, each in enumerate(held) if each is card and at not in take), key=preference)
        if not copies:
            raise ValueError(f"{source} does not hold a card that was to be moved")
        take.append(copies[0])
    return take
