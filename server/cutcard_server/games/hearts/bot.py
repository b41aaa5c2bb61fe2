"""The house's hearts player. It passes its dangers and ducks, unless it or another player may shoot the moon."""

from typing import Any

from cutcard.turns import Action, Turn
from cutcard_server.games.hearts import moon
from cutcard_server.games.hearts.moon import POINT_CARDS, SETS
from cutcard_server.games.hearts.points import ALL_POINTS, JACK, QUEEN
from cutcard_server.games.kit.trick_sense import Position, forced_play, play

_SPADES, _DIAMONDS = SETS.suits["spades"], SETS.suits["diamonds"]
_QUEEN, _OVER_THE_QUEEN, _UNDER_THE_QUEEN = SETS.bit[QUEEN], SETS.higher[QUEEN], SETS.lower[QUEEN]
_SPADES_THAT_GUARD_THE_QUEEN = 4


def careful(turn: Turn[Any]) -> Action:
    legal = turn.legal[0]
    jack = SETS.bit[JACK] if turn.options["jack_of_diamonds"] else 0
    if legal.action == "pass":
        hand = SETS.set_of(legal.cards or ())
        return Action("pass", cards=moon.cards_to_pass(hand, legal.count) or _dangers(hand, legal.count, jack))
    return forced_play(turn) or play(_card(turn, Position(turn, SETS), jack))


def _dangers(hand: int, count: int, jack: int) -> list[str]:
    """The cards to pass. `jack` is the set of the J♦ if it is worth having, and else empty."""
    is_guarded = (hand & _UNDER_THE_QUEEN).bit_count() >= _SPADES_THAT_GUARD_THE_QUEEN
    dangers = {}
    for suit in SETS.suits.values():
        codes = SETS.codes_in(hand & suit)
        for place, code in enumerate(codes):
            rank, bit = SETS.lower[code].bit_count(), SETS.bit[code]
            if bit & _UNDER_THE_QUEEN or (jack and suit == _DIAMONDS and bit >= jack):
                dangers[code] = rank / 4 - 10
            elif suit == _SPADES and not is_guarded:
                dangers[code] = 40 if bit == _QUEEN else 30
            else:
                dangers[code] = rank - 2 * len(codes) - 0.5 * place
    return sorted(dangers, key=dangers.__getitem__)[-count:]


def _card(turn: Turn[Any], position: Position, jack: int) -> str:
    points = turn.public["points"]
    taken = sum(points)
    if taken < ALL_POINTS:
        if taken == points[turn.seat]:
            is_lost = not position.winners and SETS.set_of(position.trick) & POINT_CARDS
            if not is_lost and moon.is_within_reach(position.hand, position.unseen, taken):
                return moon.shoot(position)
        elif position.trick and moon.is_threatened(taken) and taken in points:
            return moon.stop(position, points.index(taken)) or _usual_card(position, jack)
    return _usual_card(position, jack)


def _usual_card(position: Position, jack: int) -> str:
    if jack and (card := _for_the_jack(position, jack)):
        return card
    position.legal = position.legal & ~jack or jack
    if not position.trick:
        return _lead(position)
    return _follow(position) if position.legal & SETS.suit[position.trick[0]] else _discard(position)


def _for_the_jack(position: Position, jack: int) -> str | None:
    """The card that is likely to take the J♦ in this trick."""
    if QUEEN in position.trick:
        return None
    if position.winners & jack and not (position.behind and position.above(JACK)):
        return JACK
    winners = position.winners & ~_QUEEN
    return SETS.highest(winners) if winners and JACK in position.trick else None


def _lead(position: Position) -> str:
    """The lowest card of the suit in which it is least likely to take points."""
    choice, least = "", 99.0
    for suit in SETS.suits.values():
        if not (cards := position.legal & suit):
            continue
        card = SETS.lowest(cards & ~_QUEEN or cards)
        out = (position.unseen & suit).bit_count()
        risk = position.below(card) / out if out else 2
        risk += 0.1 * cards.bit_count() - 0.03 * out
        if suit == _SPADES and (position.unseen | position.hand) & _QUEEN:
            if not cards & _UNDER_THE_QUEEN:
                risk += 1
            elif cards & _QUEEN:
                risk += 0.8
            elif cards & _OVER_THE_QUEEN:
                risk -= 0.1
            else:  # A low spade draws out another player's queen.
                risk -= 0.8
        if risk < least:
            choice, least = card, risk
    return choice


def _follow(position: Position) -> str:
    """Stay under, but get rid of a high card while the trick is likely to be clean."""
    legal, behind, led = position.legal, position.behind, SETS.suit[position.trick[0]]
    under, safe = legal & ~position.winners, legal & ~_QUEEN or legal
    if under & _QUEEN:
        return QUEEN
    if led == _SPADES and legal & _QUEEN:  # The ace and king can wait, as nobody else can drop the queen on them.
        safe = legal & _UNDER_THE_QUEEN or safe
    elif led == _SPADES and behind and position.unseen & _QUEEN:
        safe = safe & ~(position.winners & _OVER_THE_QUEEN) or safe
    if not SETS.set_of(position.trick) & POINT_CARDS:
        if not behind or not position.played:
            return SETS.highest(safe)
        out = (position.unseen & led).bit_count()
        if out >= 3 + len(behind) and position.void_seats(led).isdisjoint(behind):
            return SETS.highest(safe)
    if under:
        return SETS.highest(under)
    lowest = SETS.lowest(safe)
    return lowest if behind and position.above(lowest) else SETS.highest(safe)


def _discard(position: Position) -> str:
    legal = position.legal
    if legal & _QUEEN:
        return QUEEN
    if position.unseen & _QUEEN and legal & _OVER_THE_QUEEN and (legal & _UNDER_THE_QUEEN).bit_count() < 3:
        return SETS.highest(legal & _OVER_THE_QUEEN)
    if (position.unseen | position.hand) & _QUEEN:
        legal = legal & ~_UNDER_THE_QUEEN or legal
    return position.most_dangerous(legal)
