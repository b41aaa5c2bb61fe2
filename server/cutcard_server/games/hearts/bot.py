"""The house's hearts player. It passes its dangers, ducks when it can, and never tries for the moon."""

from collections import Counter
from typing import Any

from cutcard import Card, Rank
from cutcard.turns import Action, Turn
from cutcard_server.games import Ranking, TrickSense
from cutcard_server.games.hearts.points import JACK, QUEEN, penalty

_ORDER = Ranking()
_SPADES_THAT_GUARD_THE_QUEEN = 4


def careful(turn: Turn[Any]) -> Action:
    legal, sense = turn.legal[0], TrickSense(turn, _ORDER)
    cards, trick, gone = sense.cards, sense.trick, sense.gone
    lengths = Counter(card.suit_str for card in turn.hand)
    wanted = JACK if turn.options["jack_of_diamonds"] else ""

    def danger(card: Card) -> float:
        if card.suit_str == "s" and QUEEN not in gone:
            low_spades = sum(each.suit_str == "s" and each.rank < Rank.QUEEN for each in turn.hand)
            if card.rank < Rank.QUEEN:
                return card.rank / 4
            if legal.action == "play" or low_spades < _SPADES_THAT_GUARD_THE_QUEEN:
                return 40 if card.code == QUEEN else 30
        return 0 if card.code == wanted else card.rank + 2 * (card.suit_str == "h") - lengths[card.suit_str]

    if legal.action == "pass":
        return Action.of("pass", cards=sorted(cards, key=danger)[-legal.count :])
    if not trick:
        return Action.of("play", cards=min(cards, key=lambda card: _risk_of_leading(card, sense)))
    if cards[0].suit is not trick[0].suit:
        return Action.of("play", cards=max(cards, key=danger))
    return Action.of("play", cards=_follow(cards, trick, first_trick=not turn.public["played"]))


def _risk_of_leading(card: Card, sense: TrickSense) -> float:
    """Mostly the share of the others' cards in its suit that it would beat."""
    others = sum(other.suit is card.suit for other in sense.unseen)
    beaten = 1 - sense.higher_unseen(card) / others if others else 2
    if card.suit_str != "s" or QUEEN in sense.gone:
        return beaten
    if card.rank >= Rank.QUEEN:
        return beaten + 1
    holds_the_queen = Card.parse(QUEEN) in sense.turn.hand
    return beaten + (0.3 if holds_the_queen else -0.3)  # A low spade draws out another player's queen.


def _follow(cards: list[Card], trick: list[Card], *, first_trick: bool) -> Card:
    best = trick[_ORDER.winner(trick)]
    under = [card for card in cards if card.rank < best.rank]
    safe = [card for card in cards if card.code != QUEEN] or cards
    if any(card.code == QUEEN for card in under):
        return Card.parse(QUEEN)
    last = len(trick) == 3
    if (first_trick or last) and not penalty(card.code for card in trick):
        return safe[-1]
    return under[-1] if under else safe[-1] if last else safe[0]
