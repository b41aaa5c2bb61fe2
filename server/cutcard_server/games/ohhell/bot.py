"""The house's oh hell player. It bids its likely tricks, and ducks once it has them."""

from typing import Any

from cutcard import Card, Rank
from cutcard.turns import Action, Turn
from cutcard_server.games import Ranking, TrickSense


def exact(turn: Turn[Any]) -> Action:
    public, ranking = turn.public, Ranking(turn.public["trump"])
    if bid := turn.can("bid"):
        likely = sum(_chance(card, ranking, len(public["bids"]), public["cards"]) for card in turn.hand)
        return Action("bid", choice=min(bid.choices or (), key=lambda choice: abs(int(choice) - likely)))
    sense = TrickSense(turn, ranking)
    has_its_bid = public["tricks"][turn.seat] == public["bids"][turn.seat]
    return Action.of("play", cards=sense.to_lose() if has_its_bid else sense.to_win())


def _chance(card: Card, ranking: Ranking, seats: int, cards: int) -> float:
    """Roughly how likely a card is to take a trick."""
    in_other_hands = (seats - 1) * cards / 52
    unbeaten = (1 - in_other_hands) ** ((Rank.ACE - card.rank) * (0.3 if ranking.is_trump(card) else 0.9))
    if ranking.is_trump(card):
        return float(0.25 + 0.75 * unbeaten)
    return float(unbeaten * min(0.8, 0.15 + 0.08 * cards))  # In a short hand, its suit may never be led.
