"""The house's gin player. It keeps the cards that are likely to meld, and knocks early or plays on for gin."""

from itertools import combinations
from typing import Any

from cutcard.turns import Action, Answer, Turn
from cutcard_server.games.gin import melds
from cutcard_server.games.gin.melds import BIT, CODES, POINTS

_PATIENCE = 0.2
"""At first, the share of two cards' points that is written off for each unseen card that would meld them."""

_FEEDING_POINTS = (0.2, 3, 10)
"""The cost of a discard for each pair that could meld it, by how many of the two the other player is known to hold."""

_BONUSES_WORTH_WAITING_FOR = 30
_FULL_STOCK, _LATE_STOCK = 31, 20
_PACK = sum(BIT.values())


def _pairs_that_meld(bit: int) -> list[int]:
    same_rank = [other for code, other in BIT.items() if code[0] == CODES[bit][0] and other != bit]
    pairs = [bit >> 2 | bit >> 1, bit >> 1 | bit << 1, bit << 1 | bit << 2, *map(sum, combinations(same_rank, 2))]
    return [pair for pair in pairs if (pair & _PACK).bit_count() == 2]


_PAIRS = {bit: _pairs_that_meld(bit) for bit in BIT.values()}
"""For each card, the pairs with which it makes a meld."""


def thrifty(turn: Turn[Any]) -> Answer:
    legal = turn.legal[-1]
    if legal.action == "knock":
        cards = legal.cards or []
        return legal.least() if _should_knock(turn, cards[0]) else Action("discard", None, [_best_discard(turn, cards)])
    if legal.action == "discard":
        return Action("discard", None, [_best_discard(turn, legal.cards or [])])
    if legal.action == "take" and _is_worth_taking(turn):
        return "take"
    return turn.legal[0].action


def _should_knock(turn: Turn[Any], discard: str) -> bool:
    """It plays on if gin is near, or so late that a knock may be undercut. Then it hopes for either bonus itself."""
    hand, stock = melds.set_of(turn.hand) ^ BIT[discard], len(turn.pile("deck"))
    unmatched = (hand ^ melds.best_melds(hand).cards).bit_count()
    if not unmatched or turn.options["gin_bonus"] + turn.options["undercut_bonus"] < _BONUSES_WORTH_WAITING_FOR:
        return True
    return unmatched > 2 and stock >= _LATE_STOCK


def _is_worth_taking(turn: Turn[Any]) -> bool:
    """Whether the top discard melds, or lets it knock."""
    hand, top = melds.set_of(turn.hand), turn.pile("discard")[-1]
    bit, limit = BIT[top.code] if top else 0, turn.public["knock_limit"]
    now = melds.least_deadwood(hand)
    if not bit & melds.meldable(hand | bit) and now + POINTS[bit] - 10 > limit:
        return False
    after, choice = min((left, choice) for each, left, choice in melds.choices_without_each(hand | bit) if each != bit)
    return after < now and (bool(bit & choice.cards) or after <= limit)


def _best_discard(turn: Turn[Any], legal: list[str]) -> str:
    hand, theirs = melds.set_of(turn.hand), sum([BIT[code] for code in turn.public["known"][1 - turn.seat]])
    unseen = _PACK ^ hand ^ theirs ^ sum([BIT[card.code] for card in turn.pile("discard") if card])
    unmatched = hand ^ melds.best_melds(hand).cards
    patience = _PATIENCE * (len(turn.pile("deck")) / _FULL_STOCK) ** 2
    choice, least = legal[0], 999.0
    for bit, deadwood, _ in melds.choices_without_each(hand):
        if deadwood >= least or CODES[bit] not in legal:
            continue
        cost: float = deadwood
        for pair in _PAIRS[bit]:
            if pair & unmatched:
                if pair & unseen:
                    cost += patience * (POINTS[bit] + POINTS[pair & unmatched])
            elif pair & (unseen | theirs) == pair:
                cost += _FEEDING_POINTS[(pair & theirs).bit_count()]
        if cost < least:
            choice, least = CODES[bit], cost
    return choice
