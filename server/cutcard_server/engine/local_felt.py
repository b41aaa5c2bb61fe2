"""The `Felt` of a game without a server: plain lists, with no journal and no commitments."""

import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from random import Random
from typing import Any, Self

from cutcard import Card
from cutcard.errors import NotEnoughCards, Refusal
from cutcard.limits import Limits
from cutcard_server.engine import piles as pile_rules
from cutcard_server.engine.plugin import felt_checks, values
from cutcard_server.engine.plugin.interface import Game

_LIMITS = Limits()
_card_of = itemgetter(0)


class RealTableWarning(UserWarning):
    """A game made a call that works without a server, and would stop a real table."""


def _warn_unless(check: Callable[..., object], *arguments: Any) -> None:
    """Programs may depend on a local felt accepting these calls, so a failed check only warns."""
    try:
        check(*arguments)
    except (Refusal, TypeError, ValueError) as error:
        warnings.warn(f"this would stop a real table: {error}", RealTableWarning, stacklevel=3)


# A game makes the same few calls in every hand, and checking each anew took a quarter of a simulation's time.
# A call that fails its check raises, so it is not cached and warns every time.
_remember_passed = lru_cache(maxsize=4096, typed=True)
_check_seat = _remember_passed(felt_checks.seat_number)


@_remember_passed
def _check_announcement(text: str, seat: int | None, you: str | None, seats: int) -> None:
    felt_checks.announcement(text, seat, you, seats, _LIMITS)


@_remember_passed
def _check_deal(count: int, to: tuple[str, ...], packet: int, existing: tuple[str, ...], seats: int) -> None:
    _, piles, _ = felt_checks.deal_arguments(count, to, packet)
    pile_rules.check_deal_targets(piles)
    pile_rules.check_new_piles(piles, existing, seats, _LIMITS)


@_remember_passed
def _check_new_pile(name: str, existing: tuple[str, ...], seats: int) -> None:
    pile_rules.check_new_piles([values.text(name)], existing, seats, _LIMITS)


def copy_of_rng(rng: Random) -> Random:
    """Unlike `copy.copy`, this does not first seed the new generator from the system, which is the slow part."""
    twin = Random.__new__(Random)
    twin.setstate(rng.getstate())
    return twin


class LocalFelt(felt_checks.TurnRequests):
    """A pile holds each card with whether it is face up, and whether it has moved since it was dealt."""

    def __init__(self, game: Game, seats: int, rng: Random) -> None:
        self.seats = seats
        self.players: list[int | None] = list(range(seats))
        self.chips = [game.options.chips] * seats
        self.announced: list[tuple[int | None, str]] = []
        """What the game has said in this hand."""
        self.stacked: list[Card] | None = None
        """If set, the next shuffle leaves these cards on top, and the rest in pack order."""
        self._button = 0
        self._pack = game.pack().cards
        self._shuffles = rng
        self._rng = Random(rng.getrandbits(64))
        self._piles: dict[str, list[tuple[Card, bool, bool]]] = {}
        self._deck: list[Card] = list(self._pack)
        self._unshuffled = len(self._deck)

    def copy(self, seed: int | None = None) -> Self:
        """A felt that shares nothing with this one. With a `seed`, the cards that are still to come differ."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.players, twin.chips, twin.announced = self.players.copy(), self.chips.copy(), self.announced.copy()
        twin.stacked = None if self.stacked is None else self.stacked.copy()
        twin.winners = None if self.winners is None else self.winners.copy()
        twin._piles, twin._deck = {name: pile.copy() for name, pile in self._piles.items()}, self._deck.copy()
        if seed is None:
            twin._shuffles, twin._rng = copy_of_rng(self._shuffles), copy_of_rng(self._rng)
        else:
            twin._shuffles = Random(seed)
            twin._rng = Random(twin._shuffles.getrandbits(64))
        return twin

    @property
    def button(self) -> int:
        return self._button

    @button.setter
    def button(self, seat: int) -> None:
        _warn_unless(_check_seat, seat, self.seats)
        self._button = seat

    def cards(self, pile: str) -> list[Card]:
        felt_checks.check_readable(pile)
        return list(map(_card_of, self._piles.get(pile, ())))

    def pile_names(self) -> list[str]:
        """The piles in use, besides the deck."""
        return list(self._piles)

    def seen(self, pile: str, seat: int | None) -> list[Card | None]:
        """A pile as a seat sees it."""
        if pile == "deck":
            return [None] * len(self._deck)
        if pile not in self._piles:
            return []
        own = pile == f"hand:{seat}"
        return [card if up or own else None for card, up, _ in self._piles[pile]]

    def size(self, pile: str) -> int:
        return len(self._deck if pile == "deck" else self._piles.get(pile, ()))

    def shuffle(self, *, gather: bool = True) -> None:
        if gather:
            self._piles.clear()
            self._deck = list(self._pack)
        self._unshuffled = len(self._deck)
        self._rng.seed(self._shuffles.getrandbits(64))  # Later shuffles must not depend on how many are drawn.
        if self.stacked is not None:
            for card in self.stacked:
                self._deck.remove(card)
            self._deck = (self.stacked + self._deck)[::-1]
            self._unshuffled, self.stacked = 0, None

    def _draw(self) -> Card:
        """Take the top card, which is the list's last.

        The shuffle is lazy: each draw runs one step of Fisher-Yates, since most cards never leave the deck.
        """
        deck = self._deck
        if left := self._unshuffled:
            while (chosen := self._rng.getrandbits(left.bit_length())) >= left:  # `randrange`, without its checks.
                pass
            deck[chosen - left], deck[-1] = deck[-1], deck[chosen - left]
            self._unshuffled = left - 1
        return deck.pop()

    def deal(self, count: int, to: Sequence[str], *, packet: int = 1, up: bool = False) -> None:
        _warn_unless(_check_deal, count, tuple(to), packet, tuple(self._piles), self.seats)
        if count * len(to) > len(self._deck):
            raise NotEnoughCards(f"the deck has {len(self._deck)} cards, and the deal needs {count * len(to)}")
        for dealt in range(0, count, packet):
            cards_now = range(min(packet, count - dealt))
            for pile in to:
                for _ in cards_now:
                    self._lay(pile, self._draw(), up, handled=False)

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        felt_checks.check_readable(source)
        pile = self._piles.get(source, [])
        if target not in self._piles:
            _warn_unless(_check_new_pile, target, tuple(self._piles), self.seats)
        if cards is None:
            taken = pile.copy()
            pile.clear()
        else:
            turning_to = bool(up) if source == target else None
            held = self.cards(source)
            take = felt_checks.positions_of(cards, source, held, turning_to, lambda position: pile[position][1:])
            taken = [pile[position] for position in take]
            for position in sorted(take, reverse=True):
                del pile[position]
        if target != "deck":
            self._piles.setdefault(target, [])
        for card, was_up, handled in taken:
            self._lay(target, card, up, handled=was_up or handled or source != target)

    def _lay(self, name: str, card: Card, up: bool, *, handled: bool) -> None:
        """`handled` says whether the card has moved since it was dealt."""
        if name == "deck":
            self._deck.insert(0, card)
            return
        pile = self._piles.setdefault(name, [])
        if not up or name == "muck":
            pile.append((card, False, handled))
        elif pile and not pile[-1][1] and name.startswith("hand:"):
            pile.insert(sum(shown for _, shown, _ in pile), (card, True, handled))
        else:
            pile.append((card, True, handled))

    def announce(
        self, text: str, seat: int | None = None, *, you: str | None = None, result: bool = False, pause_s: float = 0
    ) -> None:
        if pause_s != 0:
            felt_checks.pause_ms(pause_s)
        _warn_unless(_check_announcement, text, seat, you, self.seats)
        self.announced.append((seat, text))
