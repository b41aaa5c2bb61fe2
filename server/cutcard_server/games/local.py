"""A game without a server, for long simulations: the same rules and bots over plain lists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

import msgspec

from cutcard import Card, Hand
from cutcard.errors import BadMessage, NotEnoughCards, NotYourTurn
from cutcard.turns import Action, Answer, Legal, Turn, checked
from cutcard_server.games.interface import Game
from cutcard_server.games.overrides import method_of
from cutcard_server.games.registry import find_game, new_game


class LocalFelt:
    """A `Felt` that keeps no journal and makes no commitments. A pile holds each card with whether it is face up."""

    def __init__(self, game: Game, seats: int, rng: Random) -> None:
        self.seats = seats
        self.button = 0
        self.players: list[int | None] = list(range(seats))
        self.chips = [game.options.chips] * seats
        self.announced: list[tuple[int | None, str]] = []
        """What the game has said in this hand."""
        self.stacked: list[Card] | None = None
        """If set, the next shuffle leaves these cards on top, and the rest in pack order."""
        self._pack = game.pack().cards
        self._shuffles = rng
        self._rng = Random(rng.getrandbits(64))
        self._piles: dict[str, list[tuple[Card, bool]]] = {}
        self._deck: list[Card] = list(self._pack)
        self._unshuffled = len(self._deck)

    def cards(self, pile: str) -> list[Card]:
        if pile in ("deck", "muck"):
            raise ValueError(f"a game cannot read the {pile}")
        return [card for card, _ in self._piles.get(pile, ())]

    def pile_names(self) -> list[str]:
        """The piles in use, besides the deck."""
        return list(self._piles)

    def seen(self, pile: str, seat: int | None) -> list[Card | None]:
        """A pile as a seat sees it."""
        if pile == "deck":
            return [None] * len(self._deck)
        own = pile == f"hand:{seat}"
        return [card if up or own else None for card, up in self._piles.get(pile, ())]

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
        if self._unshuffled:
            bottom = len(deck) - self._unshuffled
            chosen = bottom + self._rng.randrange(self._unshuffled)
            deck[chosen], deck[-1] = deck[-1], deck[chosen]
            self._unshuffled -= 1
        return deck.pop()

    def deal(self, count: int, to: Sequence[str], *, packet: int = 1, up: bool = False) -> None:
        if count * len(to) > len(self._deck):
            raise NotEnoughCards(f"the deck has {len(self._deck)} cards, and the deal needs {count * len(to)}")
        for dealt in range(0, count, packet):
            for pile in to:
                self._lay(pile, [self._draw() for _ in range(min(packet, count - dealt))], up)

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        held = self.cards(source)
        pile = self._piles.get(source, [])
        if cards is None:
            cards = held
            pile.clear()
        else:
            for card in cards:
                # Of two copies, the one that is not yet lying that way is turned over; otherwise the first goes.
                turning = source == target and (card, not up) in pile
                position = pile.index((card, not up)) if turning else held.index(card)
                del pile[position], held[position]
        self._lay(target, cards, up)

    def _lay(self, name: str, cards: Sequence[Card], up: bool) -> None:
        if name == "deck":
            self._deck[:0] = cards[::-1]
            return
        pile = self._piles.setdefault(name, [])
        at = sum(shown for _, shown in pile) if up and name.startswith("hand:") else len(pile)
        pile[at:at] = [(card, up and name != "muck") for card in cards]

    def announce(self, text: str, seat: int | None = None, *, you: str | None = None, result: bool = False) -> None:
        self.announced.append((seat, text))


class LocalTable:
    """One game in this process. The same `seed` gives the same shuffles, whatever is played."""

    def __init__(
        self,
        game: str | type[Game],
        seats: int,
        options: Mapping[str, object] | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        self.name = game if isinstance(game, str) else game.__name__.lower()
        self.game = new_game(find_game(game) if isinstance(game, str) else game, options or {})
        if seats not in self.game.seats:
            raise BadMessage(f"{self.name} is for {self.game.seats[0]} to {self.game.seats[-1]} seats")
        self.felt = LocalFelt(self.game, seats, Random(seed))
        self.legal: list[Legal] = []
        self._options = msgspec.to_builtins(self.game.options)
        self._bots_rng = Random(None if seed is None else f"bots {seed}")

    def begin(self, players: Iterable[int] | None = None) -> None:
        """Start a hand, by default for every seat. One that is short of chips rebuys first."""
        game, felt = self.game, self.felt
        seats = list(range(felt.seats)) if players is None else sorted(players)
        for seat in seats:
            if game.options.top_up or felt.chips[seat] < game.stake():
                felt.chips[seat] = game.options.chips
        game.winnings, felt.announced = {}, []
        game.begin(felt, method_of(type(game), "seats_to_deal")(game, felt, seats))
        self.legal = [] if game.to_act is None else game.legal(felt)

    def turn(self) -> Turn[Any]:
        """What the seat to act knows."""
        game, felt, seat = self.game, self.felt, self.game.to_act
        if seat is None:
            raise NotYourTurn("no hand is being played")
        return Turn(
            self.name,
            seat,
            Hand(felt.cards(f"hand:{seat}")),
            game.public(felt),
            self.legal,
            game.default(felt, self.legal),
            felt.chips.copy(),
            felt.button,
            self._options,
            lambda pile: felt.seen(pile, seat),
            self._bots_rng,
        )

    def act(self, answer: Answer) -> Action:
        """Play for the seat to act, or raise `IllegalAction`."""
        game = self.game
        if game.to_act is None:
            raise NotYourTurn("no hand is being played")
        action = checked(answer, self.legal)
        game.act(self.felt, action)
        self.legal = [] if game.to_act is None else game.legal(self.felt)
        return action

    def play(self, bots: Sequence[Callable[[Turn[Any]], Answer]]) -> list[int]:
        """Play one hand with a bot for each seat, and return each seat's winnings."""
        self.begin()
        while (seat := self.game.to_act) is not None:
            self.act(bots[seat](self.turn()))
        return [self.game.winnings.get(seat, 0) for seat in range(self.felt.seats)]
