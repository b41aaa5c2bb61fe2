"""The house's spades player. It bids its likely tricks, covers a partner's nil, attacks another's, and avoids bags."""

from typing import Any

from cutcard.turns import Action, Answer, Turn
from cutcard_server.games import Ranking
from cutcard_server.games.kit.trick_sense import Position, card_sets, forced_play, play

_SETS = card_sets(Ranking("spades"))
_SPADES = _SETS.trumps
_ACES, _KINGS, _QUEENS = (_SETS.set_of(rank + suit for suit in "cdhs") for rank in "AKQ")

_SPARE_TRICKS_TO_FIGHT_FOR = 2
"""With its own bid made, it tries to set the other side if that can afford to lose no more tricks than this."""


def steady(turn: Turn[Any]) -> Answer:
    if turn.legal[0].action != "play":
        return _bid(turn)
    return forced_play(turn) or play(_card(turn, Position(turn, _SETS)))


def _card(turn: Turn[Any], position: Position) -> str:
    bids, tricks = turn.public["bids"], turn.public["tricks"]
    seat, partner, left = turn.seat, (turn.seat + 2) % 4, len(turn.hand)
    needed, nils = [0, 0], []
    for each, bid in enumerate(bids):
        if bid:
            needed[each % 2] += bid - tricks[each]
        elif not tricks[each]:
            nils.append(each)
    ours, theirs = needed[seat % 2], needed[1 - seat % 2]
    if seat in nils:
        return position.to_lose()
    if partner in nils and (cover := _cover(position, partner)):
        return cover
    for nil in nils:
        if nil != partner and (attack := _attack(position, nil)):
            return attack
    if 0 < ours <= left or (theirs > 0 and 0 <= left - theirs <= _SPARE_TRICKS_TO_FIGHT_FOR):
        return position.to_win(partner if bids[partner] else None)
    return position.to_lose()


def _cover(position: Position, partner: int) -> str | None:
    """The card that protects a partner's nil, if it is at risk in this trick."""
    winners = position.winners
    if not position.trick:
        return _covering_lead(position, partner)
    if position.winning_seat == partner:
        return _SETS.lowest(winners) if winners else None
    led = _SETS.suit[position.trick[0]]
    if partner not in position.behind:  # The partner is safe, so high cards are kept for covering later.
        return position.least_useful() if winners & led else None
    if not winners or position.above(position.best) <= 1:
        return position.least_useful()
    if partner in position.void_seats(led):
        return None
    return position.lowest_equal(winners) if winners & led else _SETS.lowest(winners)


def _covering_lead(position: Position, partner: int) -> str:
    """A suit in which the partner can discard, or else the card that is easiest to play under."""
    tops = []
    for suit in _SETS.suits.values():
        if cards := position.legal & suit:
            if partner in position.void_seats(suit):
                return position.lowest_equal(cards) if position.masters(cards) else _SETS.lowest(cards)
            tops.append(position.lowest_equal(cards))
    return min(tops, key=lambda code: position.above(code) / (1 + position.below(code)))


def _attack(position: Position, nil: int) -> str | None:
    """The card that leaves the other side's nil with the trick, if there is hope of that."""
    if position.winning_seat == nil:
        return position.to_lose() if position.legal != position.winners else None
    return position.to_lose() if nil in position.behind else None


def _bid(turn: Turn[Any]) -> Answer:
    hand = _SETS.set_of([card.code for card in turn.hand])
    bid, likely = turn.can("bid"), _likely_tricks(hand)
    partners_bid = turn.public["bids"][(turn.seat + 2) % 4]
    if not bid or (partners_bid != 0 and likely < 2 and _risk_of_nil(hand) < 1.1 + 0.05 * (partners_bid or 3)):
        return "nil"
    return Action("bid", max(1, min(round(likely), bid.max or 1)))


def _likely_tricks(hand: int) -> float:
    spades = (hand & _SPADES).bit_count()
    tricks = 0.8 * max(0, spades - 3)
    for suit in _SETS.suits.values():
        cards = hand & suit
        length = cards.bit_count()
        for guards_needed, (honours, chance) in enumerate(((_ACES, 1), (_KINGS, 0.7), (_QUEENS, 0.3))):
            if cards & honours and guards_needed < length:
                tricks += 1 if suit == _SPADES else chance * (length + guards_needed < 7)
        if suit != _SPADES and spades >= 3 and length < 2:
            tricks += 0.4 * (2 - length)
    return tricks


def _risk_of_nil(hand: int) -> float:
    """It grows with each high card that has too few low ones under it, and with long or high spades."""
    risk = 0.0
    for suit in _SETS.suits.values():
        ranks = [_SETS.lower[code].bit_count() + 2 for code in _SETS.codes_in(hand & suit)]
        if suit == _SPADES:
            risk += sum(0.25 * max(0, rank - 9) for rank in ranks) + 0.3 * (len(ranks) > 2) + (len(ranks) > 3)
        risk += sum(0.09 * max(0, rank - safe) for rank, safe in zip(ranks, (5, 8, 11), strict=False))
    return risk
