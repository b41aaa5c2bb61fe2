"""Decks and hands: lists of cards that print with suit symbols and sort into pack order."""

import operator
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from random import Random
from typing import Any, Self, SupportsIndex, overload

from cutcard import orders
from cutcard.card import Card, is_whole_number
from cutcard.pack import Kind, Pack
from cutcard.shuffling import permutation


class _Cards(list[Card]):
    """What a deck and a hand have in common."""

    _pack: Pack | None = None

    def __repr__(self) -> str:
        return f"[{', '.join(f'{item:symbol}' if isinstance(item, Card) else repr(item) for item in self)}]"

    def sort(self, *, key: Callable[[Card], Any] | None = None, reverse: bool = False) -> None:
        """Sort into pack order, or by `key` as any list does."""
        super().sort(key=_pack_order(self._pack) if key is None else key, reverse=reverse)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Card: ...
    @overload
    def __getitem__(self, index: slice) -> "Hand": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Card | Hand":
        if isinstance(index, slice):
            return Hand(super().__getitem__(index), pack=self._pack)
        return super().__getitem__(index)

    def copy(self) -> Self:
        """Return a copy of the same class, with the same cards in the same order."""
        duplicate = type(self).__new__(type(self))
        duplicate.__setstate__((list(self), vars(self)))
        return duplicate

    def __reduce__(self) -> tuple[Any, ...]:
        # A list is normally rebuilt through `append`, which a deck cannot check before it knows its pack.
        return _blank, (type(self),), (list(self), vars(self))

    def __setstate__(self, state: tuple[list[Card], dict[str, Any]]) -> None:
        cards, attributes = state
        super().extend(cards)
        vars(self).update(attributes)


class Hand(_Cards):
    """A list of cards that prints and sorts as a deck does. With `pack`, it sorts into that pack's order.

    >>> Hand([Card("Q", "clubs"), Card("A", "diamonds")])
    [Q♣, A♦]
    """

    def __init__(self, cards: Iterable[Card] = (), *, pack: Pack | None = None) -> None:
        list.__init__(self, cards)
        if pack is not None:  # Every turn makes a hand, and an attribute of its own would double the cost.
            self._pack = pack


class Deck(_Cards):
    """The cards of a pack as a list, top card first. `pack` is a `Pack`, or any kind that `Pack.of` takes.

    A deck refuses anything that is not a card, and more copies of a card than its pack holds. A refused change leaves
    the deck as it was.

    >>> Deck().deal(3, 2)
    [[2♣, 4♣, 6♣], [3♣, 5♣, 7♣]]
    """

    _pack: Pack

    def __init__(self, pack: Pack | Kind = "standard") -> None:
        self._pack = pack if isinstance(pack, Pack) else Pack.of(pack)
        super().__init__(self._pack.cards)

    @property
    def pack(self) -> Pack:
        """All the cards that belong to this deck, dealt or not."""
        return self._pack

    def shuffle(self, rng: Random | None = None) -> None:
        """Shuffle with the operating system's randomness, or repeatably with a seeded `rng`."""
        cards = list(self)
        order = permutation(len(cards), os.urandom if rng is None else rng.randbytes)
        super().__setitem__(slice(None), [cards[position] for position in order])

    @overload
    def deal(self, count: int, hands: None = None) -> Hand: ...
    @overload
    def deal(self, count: int, hands: int) -> list[Hand]: ...
    def deal(self, count: int, hands: int | None = None) -> Hand | list[Hand]:
        """Deal `count` cards from the top. With `hands`, deal that many hands in rotation and return a list."""
        if hands is None:
            return self.deal(count, 1)[0]
        for what, number in (("cards", count), ("hands", hands)):
            if not is_whole_number(number):
                raise TypeError(f"The number of {what} must be a whole number, not {type(number).__name__}.")
            if number < 1:
                raise ValueError(f"The number of {what} must be 1 or more.")
        total = count * hands
        if total > len(self):
            raise ValueError(f"Not enough cards: the deal needs {total} and the deck has {len(self)}.")
        dealt = [self[first:total:hands] for first in range(hands)]
        del self[:total]
        return dealt

    def restore(self, cards: Card | Iterable[Card]) -> None:
        """Put a card or a hand back at the bottom, in the order given. The hand itself is left as it is."""
        self.extend([cards] if isinstance(cards, Card) else cards)

    def append(self, card: Card, /) -> None:
        self.extend([card])

    def insert(self, index: SupportsIndex, card: Card, /) -> None:
        self._check_incoming([card])
        super().insert(index, card)

    def extend(self, cards: Iterable[Card], /) -> None:
        super().extend(self._check_incoming(cards))

    # `+` gives a plain list and so takes any list, where `+=` takes only cards; mypy wants the two to agree.
    def __iadd__(self, cards: Iterable[Card], /) -> Self:  # type: ignore[override,misc]
        self.extend(cards)
        return self

    def __imul__(self, times: SupportsIndex, /) -> Self:
        repeats = operator.index(times)
        if repeats > 1:
            self._check_copies({card: held * (repeats - 1) for card, held in Counter(self).items()})
        return super().__imul__(repeats)

    @overload
    def __setitem__(self, index: SupportsIndex, value: Card, /) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[Card], /) -> None: ...
    def __setitem__(self, index: SupportsIndex | slice, value: Any, /) -> None:
        if isinstance(index, slice):
            super().__setitem__(index, self._check_incoming(value, replacing=self[index]))
        else:
            # Halfway through a swap one card is there twice, so copies are not counted here.
            super().__setitem__(index, _checked(value))

    def _check_incoming(self, cards: Iterable[Card], replacing: Iterable[Card] = ()) -> list[Card]:
        """Return `cards` as a list, or raise if the deck may not take all of them."""
        incoming = [_checked(card) for card in cards]
        self._check_copies(Counter(incoming) - Counter(replacing))
        return incoming

    def _check_copies(self, added: dict[Card, int]) -> None:
        for card, more in added.items():
            allowed, wanted = self._pack.cards.count(card), self.count(card) + more
            if wanted > allowed:
                raise ValueError(f"The deck would hold {wanted} of {card:symbol}, and its pack has {allowed}.")


class PinochleDeck(Deck):
    """A deck of 48: two of each card from the nine to the ace."""

    def __init__(self) -> None:
        super().__init__("pinochle")


def _blank(kind: type[_Cards]) -> _Cards:
    return kind.__new__(kind)


def _checked(card: object) -> Card:
    if not isinstance(card, Card):
        raise TypeError(f"A deck holds only cards, not {type(card).__name__}.")
    return card


def _pack_order(pack: Pack | None) -> Callable[[Card], Any]:
    """Make a sort key, which is good for one sort only. Cards that are not in a custom pack go last."""
    if pack is None or pack.name != "custom":
        return orders.pack
    # Copies of a card may lie apart in a custom pack, so each copy takes that card's next position.
    positions = defaultdict[Card, list[int]](list)
    for position, card in enumerate(pack.cards):
        positions[card].append(position)
    return lambda card: (positions[card].pop(0) if positions[card] else len(pack), orders.pack(card))
