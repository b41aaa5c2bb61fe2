"""The house's gin player. It keeps the cards that are likely to meld, and knocks as soon as it can."""

from typing import Any

from cutcard import Card
from cutcard.turns import Action, Answer, Turn
from cutcard_server.games.gin import melds

_PATIENCE = 0.11
"""The share of two cards' points that is written off for each unseen card that would meld them."""

_FEEDING_POINTS = 2
"""The cost of a discard that fits what the other player is known to hold."""


def thrifty(turn: Turn[Any]) -> Answer:
    hand = melds.set_of(turn.hand)
    discards = [card for card in turn.pile("discard") if card]
    if knock := turn.can("knock"):
        return knock.least()
    if discard := turn.can("discard"):
        return Action.of("discard", cards=_best_discard(turn, hand, discards, discard.cards or []))
    if turn.can("take") and _is_worth_taking(discards[-1], hand, turn.public["knock_limit"]):
        return "take"
    return turn.default


def _is_worth_taking(card: Card, hand: int, knock_limit: int) -> bool:
    bit = melds.BIT[card]
    after = min(rest for other, rest in melds.after_each_discard(hand | bit).items() if other is not card)
    improves = after.deadwood < melds.arrangements(hand)[0].deadwood
    return improves and (bool(bit & sum(after.groups)) or after.deadwood <= knock_limit)


def _best_discard(turn: Turn[Any], hand: int, discards: list[Card], legal: list[str]) -> Card:
    theirs = melds.set_of(map(Card.parse, turn.public["known"][1 - turn.seat]))
    seen = hand | theirs | melds.set_of(discards)
    left = melds.after_each_discard(hand)
    unmatched = hand & ~sum(min(left.values()).groups)
    hopes = [
        (meld ^ bit, melds.points_of(meld ^ bit))
        for bit in melds.BIT.values()
        if not bit & seen
        for meld in melds.melds_in(unmatched | bit)
        if meld & bit
    ]
    stock_share = len(turn.pile("deck")) / 31

    def cost(card: Card) -> float:
        bit = melds.BIT[card]
        hope = sum(points for pair, points in hopes if not pair & bit)
        feeds = any(bit in (other << 1, other >> 1) for other in melds.bits_of(theirs))
        feeds = feeds or any(other.rank is card.rank for other in melds.cards_in(theirs))
        return left[card].deadwood - _PATIENCE * stock_share * hope + _FEEDING_POINTS * feeds

    return min(map(Card.parse, legal), key=cost)
