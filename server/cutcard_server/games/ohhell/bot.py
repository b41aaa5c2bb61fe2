"""The house's oh hell player. It bids its likely tricks, and ducks once it has them or is sure of them."""

from functools import cache
from typing import Any

from cutcard import Rank
from cutcard.turns import Action, Turn
from cutcard_server.games import SUITS, Ranking
from cutcard_server.games.kit.trick_sense import Position, card_sets, forced_play, play

_SETS = {trump: card_sets(Ranking(trump)) for trump in SUITS}


def exact(turn: Turn[Any]) -> Action:
    if turn.legal[0].action == "bid":
        return _bid(turn)
    return forced_play(turn) or play(_card(turn))


def _card(turn: Turn[Any]) -> str:
    public = turn.public
    sets = _SETS[public["trump"]]
    position = Position(turn, sets)
    for turned in turn.pile("turned"):
        position.unseen &= ~sets.bit[turned.code] if turned else -1
    needed = public["bids"][turn.seat] - public["tricks"][turn.seat]
    if needed == 0:
        return position.to_lose()
    return (needed > 0 and _shed_strength(position, needed)) or position.to_win()


def _shed_strength(position: Position, needed: int) -> str | None:
    """With more winners than it needs, it wins with high cards and throws them, so as to have low ones at the end."""
    sets, winners = position.sets, position.winners
    trumps = position.hand & sets.trumps
    has_spare_trumps = trumps.bit_count() > needed
    if not position.trick:
        return sets.highest(trumps) if has_spare_trumps else None
    sure = position.masters(trumps)
    if sure.bit_count() >= needed and (losers := position.legal & ~winners & ~sure):
        return position.most_dangerous(losers)
    if not winners:
        return position.to_lose() if has_spare_trumps else None
    return sets.highest(winners) if needed == 1 or has_spare_trumps else None


def _bid(turn: Turn[Any]) -> Action:
    bids, cards, trump = turn.public["bids"], turn.public["cards"], SUITS[turn.public["trump"]]
    likely = sum([_chance(card.rank, card.code[1] == trump, len(bids), cards) for card in turn.hand])
    likely += 0.3 * max(0, sum([card.code[1] == trump for card in turn.hand]) - cards / 4 - 1)  # Long trumps.
    earlier = [bid for bid in bids if bid is not None]
    overbid = sum(earlier) - len(earlier) * cards / len(bids)
    likely -= 0.2 * min(overbid, 2)  # High bids leave fewer tricks, but wild ones mean nothing.
    return Action("bid", choice=min(turn.legal[0].choices or (), key=lambda choice: abs(int(choice) - likely)))


@cache
def _chance(rank: Rank, is_trump: bool, seats: int, cards: int) -> float:
    """Roughly how likely a card is to take a trick."""
    in_other_hands = (seats - 1) * cards / 52
    unbeaten = (1 - in_other_hands) ** ((Rank.ACE - rank) * (0.1 * seats if is_trump else 1.6))
    if is_trump:
        return float(unbeaten + (1 - unbeaten) * 0.75 / seats)  # Even a beaten trump may trump a trick.
    return float(unbeaten * min(0.8, 0.08 + 0.065 * cards))  # In a short hand, its suit may never be led.
