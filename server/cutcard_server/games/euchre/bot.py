"""The house's euchre player. It makes trump on a count of its hand, and as the maker draws trumps."""

from functools import lru_cache
from typing import Any

from cutcard.turns import Action, Answer, Turn
from cutcard_server.games import SUITS
from cutcard_server.games.euchre.bowers import ranking_with
from cutcard_server.games.kit.ranking import SUIT_NAMES
from cutcard_server.games.kit.trick_sense import CardSets, Position, card_sets, forced_play, play

TO_ORDER = 2.25
TO_CALL = 2.0
TO_GO_ALONE = 3.15
"""The least likely tricks for each."""

_TRUMP_TRICKS = (1, 0.85, 0.7, 0.55, 0.5, 0.45, 0.45)
"""From the highest trump down."""

_SETS = {trump: card_sets(ranking_with(trump)) for trump in SUITS}


def sound(turn: Turn[Any]) -> Answer:
    public = turn.public
    if public["phase"] == "playing":
        return forced_play(turn) or play(_card(turn))
    hand, upcard = [card.code for card in turn.hand], public["upcard"]
    if public["phase"] == "ordering":
        return _order(turn, hand, upcard)
    if public["phase"] == "discarding":
        return Action("discard", cards=[_exchange(hand, upcard)[1]])
    if public["trump"]:
        return "alone" if _tricks_with(hand, public["trump"]) >= TO_GO_ALONE else "partner"
    tricks, suit = max((_tricks_with(hand, suit), suit) for suit in turn.legal[-1].choices or ())
    return Action("call", choice=suit) if tricks >= TO_CALL or not turn.can("pass") else "pass"


def _order(turn: Turn[Any], hand: list[str], upcard: str) -> str:
    if turn.seat == turn.button:
        tricks, help_from_upcard = _exchange(hand, upcard)[0], 0.0
    else:
        tricks = _tricks_with(hand, SUIT_NAMES[upcard[1]])
        help_from_upcard = 0.3 if turn.seat % 2 == turn.button % 2 else -0.7
    if tricks + min(0, help_from_upcard) / 3 >= TO_GO_ALONE:
        return "alone"
    return "order" if tricks + help_from_upcard >= TO_ORDER and turn.can("order") else "pass"


def _exchange(hand: list[str], upcard: str) -> tuple[float, str]:
    """The dealer's likely tricks with the turned card, and the card to give up for it."""
    sets = _SETS[SUIT_NAMES[upcard[1]]]
    cards = sets.set_of(hand) | sets.bit[upcard]
    tricks = {code: _likely_tricks(cards ^ sets.bit[code], sets) for code in sorted(hand, key=sets.bit.__getitem__)}
    discard = max(tricks, key=tricks.__getitem__)
    return tricks[discard], discard


def _tricks_with(hand: list[str], trump: str) -> float:
    return _likely_tricks(_SETS[trump].set_of(hand), _SETS[trump])


def _likely_tricks(hand: int, sets: CardSets) -> float:
    has_trumps_to_spare = (hand & sets.trumps).bit_count() > 1
    return sum([_suit_tricks(hand & suit, suit, sets, has_trumps_to_spare) for suit in sets.suits.values()])


@lru_cache(maxsize=4096)
def _suit_tricks(cards: int, suit: int, sets: CardSets, has_trumps_to_spare: bool) -> float:
    places = [sets.higher[code].bit_count() for code in sets.codes_in(cards)]
    if suit == sets.trumps:
        return sum(_TRUMP_TRICKS[place] for place in places)
    if not cards:
        return 0.3 * has_trumps_to_spare
    return 0.6 * (0 in places) + 0.2 * (1 in places)


def _card(turn: Turn[Any]) -> str:
    public, partner = turn.public, (turn.seat + 2) % 4
    sets = _SETS[public["trump"]]
    position = Position(turn, sets)
    if public["trump"] != SUIT_NAMES[public["upcard"][1]] or turn.button not in public["order"]:  # Nobody took it.
        position.unseen &= ~sets.bit[public["upcard"]]
    trumps = position.legal & sets.trumps
    if trumps and not position.trick:
        if public["maker"] % 2 == turn.seat % 2:
            return _trump_lead(turn, position, trumps) or position.to_win(partner)
        if len(turn.hand) > 2:  # A defender's trumps are for trumping.
            position.legal = position.legal ^ trumps or trumps
    return position.to_win(partner)


def _trump_lead(turn: Turn[Any], position: Position, trumps: int) -> str | None:
    """The makers draw trumps before they cash their other cards. A loner keeps its last until it has two tricks."""
    sets, out = position.sets, position.unseen & position.sets.trumps
    if turn.public["alone"] and (trumps.bit_count() > 1 or turn.public["tricks"][turn.seat] >= 2):
        return sets.highest(trumps)
    if not out or position.void_seats(sets.trumps) >= {(turn.seat + 1) % 4, (turn.seat + 3) % 4}:
        return None
    if trumps > out:
        return sets.highest(trumps)
    return sets.lowest(trumps) if not position.played or trumps.bit_count() > 2 else None
