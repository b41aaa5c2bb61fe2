"""The house's euchre player. It makes trump on a count of its hand, and as the maker draws trumps."""

from collections.abc import Sequence
from typing import Any

from cutcard import Card, Rank
from cutcard.turns import Action, Answer, Turn
from cutcard_server.games import Ranking, TrickSense
from cutcard_server.games.euchre.bowers import ranking_with

TO_MAKE = 2.3
TO_GO_ALONE = 3.9
"""The least likely tricks for each."""

_TRUMP_TRICKS = (0.45, 0.45, 0, 0.5, 0.55, 0.7, 0.85, 1)
"""By `Ranking.strength`: 9, 10, nothing, Q, K, A and the two jacks."""


def sound(turn: Turn[Any]) -> Answer:
    hand, public = list(turn.hand), turn.public
    ranking, upcard = ranking_with(public["trump"]), Card.parse(public["upcard"])
    if turn.can("play"):
        sense = TrickSense(turn, ranking)
        trumps = ranking.in_suit(sense.cards, ranking.trump)
        if not sense.trick and public["maker"] % 2 == turn.seat % 2 and trumps and not public["played"]:
            return Action.of("play", cards=trumps[-1] if not sense.higher_unseen(trumps[-1]) else trumps[0])
        return Action.of("play", cards=sense.to_win((turn.seat + 2) % 4))
    if turn.can("discard"):
        return Action.of("discard", cards=_discard(hand, upcard, ranking))
    if turn.can("partner"):
        return "alone" if _likely_tricks(hand, ranking) >= TO_GO_ALONE else "partner"
    if call := turn.can("call"):
        tricks, suit = max((_likely_tricks(hand, ranking_with(suit)), suit) for suit in call.choices or ())
        return Action("call", choice=suit) if tricks >= TO_MAKE or not turn.can("pass") else "pass"
    ranking = ranking_with(Ranking().suit_of(upcard))
    if turn.seat == turn.button:
        hand[hand.index(_discard(hand, upcard, ranking))] = upcard
    tricks = _likely_tricks(hand, ranking)
    if tricks >= TO_GO_ALONE:
        return "alone"
    if turn.seat != turn.button:
        tricks += 0.3 if turn.seat % 2 == turn.button % 2 else -0.4  # The dealer gets the turned card.
    return "order" if tricks >= TO_MAKE and turn.can("order") else "pass"


def _likely_tricks(hand: Sequence[Card], ranking: Ranking) -> float:
    trumps = ranking.in_suit(hand, ranking.trump)
    plain = [card for card in hand if card not in trumps]
    voids = 3 - len({card.suit for card in plain})
    aces = sum(card.rank is Rank.ACE for card in plain)
    return sum(_TRUMP_TRICKS[ranking.strength(card)] for card in trumps) + 0.6 * aces + 0.2 * voids * (len(trumps) > 1)


def _discard(hand: list[Card], upcard: Card, ranking: Ranking) -> Card:
    def tricks_without(card: Card) -> float:
        return _likely_tricks([upcard if each is card else each for each in hand], ranking)

    return max(ranking.lowest_first(hand), key=tricks_without)
