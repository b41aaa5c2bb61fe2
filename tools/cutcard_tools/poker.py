"""For authors of poker bots: how good a hand is, and how often it wins. See docs/poker-odds.md."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from random import Random

from cutcard import Card, Pack
from cutcard.card import is_whole_number
from cutcard.errors import Refusal
from cutcard.turns import codes_of
from cutcard_server.games import find_game
from cutcard_server.games.poker import KINDS, Evaluator, Poker

__all__ = ["KINDS", "HandValue", "equity", "evaluate"]

Cards = Card | str | Iterable[Card | str | None]
"""Cards, or text such as "As Kd"."""

MOST_OPPONENTS = 22
"""One pack has cards for no more."""

_BOARD_CARDS = 5
_OTHER_GAMES = 'for another game than hold\'em, name it, as in game="omaha"'


@dataclass(frozen=True, order=True, slots=True)
class HandValue:
    """The best five cards of a hand. Values compare as the hands do, so `==` means a split pot."""

    strength: int
    kind: str = field(compare=False)
    """One of `KINDS`."""
    name: str = field(compare=False)
    best: list[Card] = field(compare=False)
    """The most significant first."""


def evaluate(cards: Cards, board: Cards = (), *, game: str | type[Poker] = "holdem") -> HandValue:
    """The value of the hole cards with a board. Where any five may play, they can be given as one. Raises ValueError.

    >>> evaluate("As Kd", "Ah Kc 7d 7s 2c").name
    'two pair, aces and kings'
    """
    rules, own, table = _rules(game), _read(cards), _read(board)
    evaluator, most = rules.evaluator, rules.hole_cards + _BOARD_CARDS
    _check_distinct(own + table, rules)
    if evaluator.from_hole is not None and (len(own) != rules.hole_cards or not 3 <= len(table) <= _BOARD_CARDS):
        raise ValueError(f"give {rules.hole_cards} hole cards, and a board of 3 to 5; before the flop, use equity")
    if not 5 <= (count := len(own + table)) <= most:
        hint = "before the flop, use equity" if count < 5 else _OTHER_GAMES
        raise ValueError(f"a hand is valued from 5 to {most} cards, not {count}; {hint}")
    return HandValue(evaluator.strength(own, table), evaluator.kind(own, table), *evaluator.describe(own, table))


def equity(
    hand: Cards,
    board: Cards = (),
    opponents: int | Sequence[Cards] = 1,
    *,
    dead: Cards = (),
    trials: int = 2_000,
    rng: Random | None = None,
    game: str | type[Poker] = "holdem",
) -> float:
    """The share of the pot that the hole cards win on average if nobody folds. Raises ValueError.

    `opponents` is a number of random hands, or each opponent's known cards, which need not be all of them. `dead`
    cards cannot come. If the unknown cards can fall in at most `trials` ways, the result is exact. Otherwise it is the
    mean of that many random deals, with a standard error of at most 0.5 / sqrt(trials).

    >>> round(equity("As Ks", "Qs Js 2d 3c", ["Qd Qh"]) * 44)
    10
    """
    rules, own, table, others = _rules(game), _read(hand), _read(board), _opponents(opponents)
    if len(own) != (count := rules.hole_cards):
        raise ValueError(f"a hand has {count} hole cards, not {len(own)}; {_OTHER_GAMES}")
    if any(len(other) > count for other in others):
        raise ValueError(f"an opponent has at most {count} hole cards")
    if len(table) > _BOARD_CARDS:
        raise ValueError(f"a board has at most {_BOARD_CARDS} cards, not {len(table)}")
    if not is_whole_number(trials) or trials < 1:
        raise ValueError("trials is a whole number of at least 1")
    known = [*own, *table, *_read(dead), *(card for other in others for card in other)]
    _check_distinct(known, rules)
    deck = [card for card in Pack.of(rules.evaluator.pack).cards if card not in known]
    missing = [_BOARD_CARDS - len(table), *(count - len(other) for other in others)]
    needed = sum(missing)
    if needed > len(deck):
        raise ValueError(f"the deal needs {needed} more cards, and only {len(deck)} are left")
    if (count := _count_deals(len(deck), missing)) <= trials:
        deals: Iterable[Sequence[Card]] = _every_deal(deck, missing)
    else:
        count, sample = trials, (rng or Random()).sample
        deals = (sample(deck, needed) for _ in range(trials))
    return sum(_share(rules.evaluator, own, table, others, deal) for deal in deals) / count


def _share(
    evaluator: Evaluator, own: list[Card], table: list[Card], others: list[list[Card]], deal: Sequence[Card]
) -> float:
    """`deal` has the rest of the board, and then the rest of each opponent's hand."""
    at = _BOARD_CARDS - len(table)
    board = [*table, *deal[:at]]
    ours, winners = evaluator.strength(own, board), 1
    for other in others:
        start, at = at, at + len(own) - len(other)
        theirs = evaluator.strength([*other, *deal[start:at]], board)
        if theirs > ours:
            return 0
        winners += theirs == ours
    return 1 / winners


def _count_deals(cards: int, missing: list[int]) -> int:
    count = 1
    for size in missing:
        count, cards = count * comb(cards, size), cards - size
    return count


def _every_deal(deck: list[Card], missing: list[int]) -> Iterator[tuple[Card, ...]]:
    for first in combinations(deck, missing[0]):
        if any(missing[1:]):
            for rest in _every_deal([card for card in deck if card not in first], missing[1:]):
                yield first + rest
        else:
            yield first


def _opponents(opponents: int | Sequence[Cards]) -> list[list[Card]]:
    if isinstance(opponents, str) or (
        isinstance(opponents, Sequence) and any(type(each) is Card for each in opponents)
    ):
        raise ValueError('opponents is a number, or a list with a hand for each, such as ["Qd Qh"]')
    count = len(opponents) if isinstance(opponents, Sequence) else opponents
    if not 1 <= count <= MOST_OPPONENTS:
        raise ValueError(f"there must be 1 to {MOST_OPPONENTS} opponents, not {count}")
    return [_read(each) for each in opponents] if isinstance(opponents, Sequence) else [[] for _ in range(count)]


def _rules(game: str | type[Poker]) -> type[Poker]:
    try:
        kind = find_game(game) if isinstance(game, str) else game
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
    if not (isinstance(kind, type) and issubclass(kind, Poker)):
        raise ValueError(f"{game!r} is no game of poker")
    return kind


def _read(cards: Cards) -> list[Card]:
    """A hidden card, which `Turn.pile` gives as None, is left out."""
    visible = cards if isinstance(cards, Card | str) else [card for card in cards if card is not None]
    return [Card.parse(code) for code in codes_of(visible)] if visible else []


def _check_distinct(cards: list[Card], rules: type[Poker]) -> None:
    for card, count in Counter(cards).items():
        if card.suit is None:
            raise ValueError("poker is played without jokers")
        if rules.evaluator.pack != "standard" and card not in Pack.of(rules.evaluator.pack).cards:
            raise ValueError(f"{card.code} is not in this game's pack")
        if count > 1:
            raise ValueError(f"{card.code} is given twice")
