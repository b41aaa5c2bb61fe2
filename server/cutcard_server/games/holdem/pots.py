"""The main pot and the side pots, and how they are shared out."""

from collections.abc import Mapping

from cutcard_server.games.holdem.betting import Betting
from cutcard_server.games.holdem.public import Pot


def pots_of(betting: Betting) -> list[Pot]:
    """The pots made of the bets collected so far, the main pot first."""
    pots: list[Pot] = []
    paid, below, dead = betting.paid, 0, betting.dead
    if (live := betting.live()) and min(map(paid.__getitem__, live)) == max(paid):  # There is no side pot.
        _add(pots, dead + sum(paid), live)
        return pots
    for level in sorted({paid[seat] for seat in betting.players}):
        payers = [seat for seat in betting.players if paid[seat] >= level]
        # When all who paid for a pot have given up, the last of them had already won it.
        seats = [seat for seat in payers if seat not in betting.out] or [max(payers, key=betting.out.index)]
        _add(pots, dead + (level - below) * len(payers), seats)
        below, dead = level, 0
    return pots


def winners_of(pot: Pot, strengths: Mapping[int, int]) -> list[int]:
    seats = pot["seats"]
    if len(seats) == 1:
        return seats
    best = max(strengths[seat] for seat in seats)
    return [seat for seat in seats if strengths[seat] == best]


def shares(pot: Pot) -> list[tuple[int, int]]:
    """Each winner with its share. Odd chips go one each from the button's left."""
    each, odd = divmod(pot["amount"], len(pot["seats"]))
    return [(seat, each + (place < odd)) for place, seat in enumerate(pot["seats"])]


def _add(pots: list[Pot], amount: int, seats: list[int]) -> None:
    if pots and pots[-1]["seats"] == seats:
        pots[-1]["amount"] += amount
    elif amount:
        pots.append({"amount": amount, "seats": seats})
