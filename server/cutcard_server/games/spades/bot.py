"""The house's spades player. It bids its likely tricks, covers a partner's nil, and avoids bags."""

from collections.abc import Sequence
from typing import Any

from cutcard import Card, Rank
from cutcard.turns import Action, Answer, Turn
from cutcard_server.games import SUITS, Ranking, TrickSense

_ORDER = Ranking("spades")


def steady(turn: Turn[Any]) -> Answer:
    if not turn.can("play"):
        return _bid(turn)
    sense, partner = TrickSense(turn, _ORDER), (turn.seat + 2) % 4
    bids, tricks = turn.public["bids"], turn.public["tricks"]

    def needed(seat: int) -> int:
        return int(sum(bids[each] - tricks[each] for each in (seat % 2, seat % 2 + 2) if bids[each]))

    def is_nil(seat: int | None) -> bool:
        return seat is not None and bids[seat] == 0 and not tricks[seat]

    if is_nil(turn.seat) or (is_nil(sense.winning_seat) and sense.winning_seat != partner):
        card = sense.to_lose()
    elif is_nil(partner):
        card = sense.to_win() if partner in sense.order[: len(sense.trick)] else _highest_useful(sense)
    else:
        can_set_the_others = 0 < needed(turn.seat + 1) >= len(turn.hand) - 1
        card = sense.to_win(partner) if needed(turn.seat) > 0 or can_set_the_others else sense.to_lose()
    return Action.of("play", cards=card)


def _highest_useful(sense: TrickSense) -> Card:
    """Before a partner who bid nil, play high so that the partner can stay under."""
    if not sense.trick:
        return min(sense.cards, key=sense.higher_unseen)
    return sense.cards[-1] if _ORDER.beats(sense.cards[-1], sense.best) else sense.cards[0]


def _bid(turn: Turn[Any]) -> Answer:
    bid, likely = turn.can("bid"), _likely_tricks(turn.hand)
    if not bid or (likely < 1 and _can_duck(turn.hand) and turn.public["bids"][(turn.seat + 2) % 4] != 0):
        return "nil"
    return Action("bid", max(1, min(round(likely), bid.max or 1)))


def _likely_tricks(hand: Sequence[Card]) -> float:
    spades, tricks = _ORDER.in_suit(hand, "spades"), 0.0
    for suit in SUITS:
        cards = _ORDER.in_suit(hand, suit)
        for card in cards:
            guards_needed = Rank.ACE - card.rank
            if guards_needed < min(len(cards), 3):
                tricks += 1 if suit == "spades" else (1, 0.7, 0.3)[guards_needed] * (len(cards) + guards_needed < 7)
        if suit != "spades" and len(spades) >= 3:
            tricks += 0.4 * max(0, 2 - len(cards))
    return tricks + 0.8 * max(0, len(spades) - 3)


def _can_duck(hand: Sequence[Card]) -> bool:
    """Whether every suit has low cards under its high ones, and the spades are few and low."""
    suits = (_ORDER.lowest_first(_ORDER.in_suit(hand, suit)) for suit in SUITS)
    low_enough = all(card.rank <= most for cards in suits for card, most in zip(cards, (7, 10, 12), strict=False))
    spades = _ORDER.in_suit(hand, "spades")
    return low_enough and len(spades) <= 3 and all(card.rank <= Rank.TEN for card in spades)
