"""How the house's pinochle player plays its tricks."""

from typing import Any

from cutcard.card import SUITS
from cutcard.turns import Turn
from cutcard_server.games.kit.trick_sense import CardSets, card_sets
from cutcard_server.games.kit.tricks import TRICK
from cutcard_server.games.pinochle.tricks import ranking

SETS = {trump: card_sets(ranking(trump)) for trump in SUITS}

_COUNTERS = {trump: sets.set_of(code for code in sets.bit if code[0] in "ATK") for trump, sets in SETS.items()}


def choose(turn: Turn[Any], trump: str) -> str:
    sets, trick = SETS[trump], [card.code for card in turn.pile(TRICK) if card]
    legal, unseen = sets.set_of(turn.legal[0].cards or ()), _unseen(turn, trick, sets)
    if trick:
        return _follow(legal, unseen, trick, sets, _COUNTERS[trump])
    return _lead(turn, legal, unseen, sets, _COUNTERS[trump])


def _unseen(turn: Turn[Any], trick: list[str], sets: CardSets) -> int:
    """The cards of which another hand may have a copy."""
    codes = [card.code for card in turn.hand] + trick
    for each in turn.public.get("played", ()):  # A turn stored by an earlier release lacks it.
        codes += each["cards"]
    once = twice = 0
    for bit in map(sets.bit.__getitem__, codes):
        twice |= once & bit
        once |= bit
    return sets.pack ^ twice


def _lead(turn: Turn[Any], hand: int, unseen: int, sets: CardSets, counters: int) -> str:
    """Cash masters, and then lose cheaply in a long suit. The bidder pulls trumps as it does so."""
    trumps, their_trumps = hand & sets.trumps, unseen & sets.trumps
    is_bidder = turn.seat == turn.public["bidder"]
    if is_bidder and trumps and their_trumps and trumps.bit_length() >= their_trumps.bit_length():
        return sets.highest(trumps)
    suits = [suit for suit in sets.suits.values() if hand & suit & ~sets.trumps] or [sets.trumps]
    masters = [suit for suit in suits if (hand & suit).bit_length() >= (unseen & suit).bit_length()]
    if masters:
        return sets.highest(hand & min(masters, key=lambda suit: (hand & suit).bit_count()))
    if is_bidder and their_trumps and trumps.bit_count() >= 3:
        return sets.lowest(trumps)
    longest = max(suits, key=lambda suit: (bool(hand & suit & ~counters), (hand & suit).bit_count()))
    return sets.lowest(hand & longest)


def _follow(legal: int, unseen: int, trick: list[str], sets: CardSets, counters: int) -> str:
    """Win as cheaply as is safe, give points to the partner, and keep them from the other side."""
    best = 0
    for place in range(1, len(trick)):
        if sets.bit[trick[place]] & sets.beating[trick[best]]:
            best = place
    led, is_last = sets.suit[trick[0]], len(trick) == 3
    if legal & sets.beating[trick[best]]:
        highest = sets.highest(legal)
        if legal & led and not is_last and not sets.higher[highest] & unseen:
            return highest
        counter = sets.lowest(legal & counters)
        return counter if counter[:1] == "K" and (is_last or not legal & led) else sets.lowest(legal)
    is_safe = is_last or not sets.higher[trick[best]] & unseen
    if best == len(trick) - 2 and is_safe and legal & counters:
        return sets.lowest(legal & counters)
    return sets.lowest(legal)
