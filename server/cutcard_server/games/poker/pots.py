"""The main pot and the side pots, who wins each with what, and the words for that."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from cutcard import Card
from cutcard_server.engine.plugin.interface import Felt
from cutcard_server.games.kit.wording import announce
from cutcard_server.games.poker.betting import Betting
from cutcard_server.games.poker.public import Pot, ShownHand, WonPot

READING_S = 2.5
"""The time to read who won one pot at a showdown."""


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


def won_pots(pots: list[Pot], strengths: Mapping[int, int], hands: Sequence[ShownHand]) -> list[WonPot]:
    """`strengths` has only the shown hands, so that a kicker says nothing of a hand that was mucked."""
    if len(pots) == 1 and not hands:  # All others have folded.
        return [{"amount": pots[0]["amount"], "seats": pots[0]["seats"]}]
    shown = {hand["seat"]: hand for hand in hands}
    won: list[WonPot] = []
    # Pots with the same winners merge, so odd chips do not pile up.
    for seats, group in groupby(range(len(pots)), lambda at: winners_of(pots[at], strengths)):
        merged = list(group)
        first, last = merged[0], merged[-1]
        pot: WonPot = {"amount": sum(pots[at]["amount"] for at in merged), "seats": seats}
        if len(merged) < len(pots):
            pot["name"] = _name(first, last, len(pots))
        if (winner := pot["seats"][0]) in strengths:
            pot["hand"] = shown[winner]["name"]
            beaten = [seat for seat in pots[first]["seats"] if seat not in pot["seats"]]
            if beaten and (kicker := deciding_kicker(shown[winner], shown[max(beaten, key=strengths.__getitem__)])):
                pot["kicker"] = kicker
        won.append(pot)
    return won


def deciding_kicker(winner: ShownHand, loser: ShownHand) -> str:
    """The rank by which one hand beats another of the same name. It is "" if their names differ, or they tie."""
    pairs = zip(winner["best"], loser["best"], strict=False) if winner["name"] == loser["name"] else ()
    return next((Card.parse(own).rank.name.lower() for own, other in pairs if own[0] != other[0]), "")


def _name(first: int, last: int, count: int) -> str:
    """The name of these pots together. Pot 0 is the main pot."""
    if first == 0:
        return f"main pot and {_name(1, last, count)}" if last else "main pot"
    if first == last:
        return "side pot" if count == 2 else f"side pot {first}"
    return f"side pots {first} {'and' if last == first + 1 else 'to'} {last}"


def announce_pot(felt: Felt, pot: WonPot) -> None:
    """Such as "wins 400 from the side pot with a pair of kings, queen kicker"."""
    name = pot.get("name", "pot")
    source = name if name.startswith("side") and name != "side pot" else f"the {name}"
    rest = f", a share of {source}," if len(pot["seats"]) > 1 else f" from {source}" if "name" in pot else ""
    if "hand" in pot:
        rest += f" with {pot['hand']}" + (f", {pot['kicker']} kicker" if "kicker" in pot else "")
    for seat, share in shares(pot):
        pause_s = READING_S if "hand" in pot and seat == pot["seats"][-1] else 0
        announce(felt, seat, "win", f"{share:,}{rest}", result=True, pause_s=pause_s)
