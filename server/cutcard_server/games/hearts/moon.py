"""How the house's hearts player shoots the moon, and stops another player's."""

from cutcard_server.games import Ranking
from cutcard_server.games.hearts.points import QUEEN
from cutcard_server.games.kit.trick_sense import Position, card_sets

SETS = card_sets(Ranking())
HEARTS = SETS.suits["hearts"]
POINT_CARDS = HEARTS | SETS.bit[QUEEN]

_PLAIN_SUITS = [suit for suit in SETS.suits.values() if suit != HEARTS]


def losers(cards: int, unseen: int) -> int:
    """How many tricks these cards of one suit will lose if they are led from the top, and the rest split evenly."""
    rounds, lost = (unseen.bit_count() + 3) // 2 - (unseen.bit_count() > 3), 0
    while cards and unseen and rounds:
        if unseen > cards:
            lost += 1
            unseen ^= 1 << unseen.bit_length() - 1
        cards ^= 1 << cards.bit_length() - 1
        rounds -= 1
    return lost


def is_within_reach(hand: int, unseen: int, points: int) -> bool:
    """Whether a seat that has all the `points` taken so far should try for the moon. With many, it risks little."""
    lost = losers(hand & HEARTS, unseen & HEARTS)
    if lost > 1:
        return False
    return lost + sum([losers(hand & suit, unseen & suit) for suit in _PLAIN_SUITS]) <= (3 if points > 13 else 2)


def cards_to_pass(hand: int, count: int) -> list[str] | None:
    """The low cards that stand between this hand and the moon, if there are so few."""
    unseen, given = SETS.pack & ~hand, []
    if sum([losers(hand & suit, unseen & suit) for suit in SETS.suits.values()]) > count + 1:
        return None
    for _ in range(count):
        given.append(_weakest(hand, unseen))
        hand ^= SETS.bit[given[-1]]
    lost = sum([losers(hand & suit, unseen & suit) for suit in SETS.suits.values()])
    return given if not lost and (hand & HEARTS).bit_count() >= 3 else None


def _weakest(cards: int, unseen: int) -> str:
    """The lowest card of the suit with the most losers for its length."""
    held = [suit for suit in SETS.suits.values() if cards & suit]
    suit = max(held, key=lambda suit: (losers(cards & suit, unseen & suit) + 0.01) / (cards & suit).bit_count())
    return SETS.lowest(cards & suit)


def shoot(position: Position) -> str:
    """Give up a loser while tricks are still clean, and take every trick with points."""
    legal, unseen, trick = position.legal, position.unseen, position.trick
    if not trick:
        weakest = _weakest(legal & ~POINT_CARDS or legal, unseen)
        suit = SETS.suit[weakest]
        if len(position.played) < 4 and suit != HEARTS and losers(legal & suit, unseen & suit):
            return weakest
        masters = position.masters(legal)
        return SETS.highest(masters & ~HEARTS or masters or legal)
    led = SETS.suit[trick[0]]
    if not position.winners:
        return _weakest(legal & ~POINT_CARDS or legal, unseen)
    if not position.played and losers(legal, unseen & led):
        return SETS.lowest(legal)
    return SETS.highest(position.winners) if position.behind else SETS.lowest(position.winners)


def is_threatened(points: int) -> bool:
    """Whether a seat that has all the `points` taken so far must be stopped: it has four hearts, or Q♠ and three."""
    return 4 <= points < 13 or points >= 16


def stop(position: Position, shooter: int) -> str | None:
    """After the lead: take a heart, or give one to somebody else, and until then keep the cards that can."""
    legal, trick = position.legal, position.trick
    shooter_may_win = position.winning_seat == shooter or shooter in position.behind
    if not legal & SETS.suit[trick[0]]:
        if not shooter_may_win:
            return SETS.highest(legal & HEARTS) or None
        return position.least_useful()
    cards = SETS.set_of(trick)
    if not shooter_may_win or cards & SETS.bit[QUEEN]:
        return None
    if cards & HEARTS and (winners := position.winners & ~SETS.bit[QUEEN]):
        return SETS.highest(winners)
    return SETS.lowest(legal & ~SETS.bit[QUEEN])
