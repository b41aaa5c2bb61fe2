"""Moves a guessed deal towards the hands that fit how the other seats have played, by Metropolis's method."""

from math import log
from random import Random

from cutcard_server.engine.piles import HOLDER
from cutcard_server.engine.plugin.interface import Likelihood
from cutcard_server.engine.sampling.deals import Deal

SWAPS_PER_CARD = 15


def weigh(deal: Deal, likelihood: Likelihood, bit: dict[str, int], rng: Random) -> None:
    """Swap unseen cards between piles. A swap that makes the hands less likely is sometimes kept too."""
    codes, banned, random = deal.codes, deal.banned, rng.random
    seat_of = {place: HOLDER.get(deal.homes[place]) for place in deal.unseen}
    held = [place for place, seat in seat_of.items() if seat is not None]
    hands = {HOLDER[name]: places for name, places in deal.piles.items() if name in HOLDER}

    def fit(seat: int | None) -> float:
        return 0 if seat is None else likelihood(seat, [codes[place] for place in hands[seat]])

    fits = {seat: fit(seat) for seat in seat_of.values()}
    for one in held * SWAPS_PER_CARD:
        other = deal.unseen[int(random() * len(deal.unseen))]
        ours, theirs = seat_of[one], seat_of[other]
        if ours == theirs or banned[one] & bit[codes[other]] or banned[other] & bit[codes[one]]:
            continue
        codes[one], codes[other] = codes[other], codes[one]
        our_fit, their_fit = fit(ours), fit(theirs)
        if our_fit + their_fit - fits[ours] - fits[theirs] >= log(1 - random()):
            fits[ours], fits[theirs] = our_fit, their_fit
        else:
            codes[one], codes[other] = codes[other], codes[one]
