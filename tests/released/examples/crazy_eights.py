"""Crazy eights: a whole game for the dealer. pyproject.toml, beside this file, gives it the name `eights`."""

from collections import Counter
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from cutcard import Card, Rank
from cutcard.turns import Action, Legal, Turn
from cutcard_server.games import Felt, Game, Options

SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


class EightsOptions(Options, frozen=True, kw_only=True):
    cards: Annotated[int, Meta(ge=1, le=8)] = 5


class CrazyEights(Game, kw_only=True):
    """Follow the top discard's suit or rank, or play an eight and name a suit. The first without cards wins."""

    title: ClassVar[str] = "Crazy eights"
    seats: ClassVar[range] = range(2, 7)

    # The fields are the whole state. The dealer stores them, and shows them to nobody.
    options: EightsOptions
    players: list[int] = []
    suit: str = ""
    passes: int = 0

    def begin(self, felt: Felt, players: list[int]) -> None:
        self.players, self.passes = players, 0
        felt.button = self._left_of(felt.button)
        self.to_act = self._left_of(felt.button)
        first = players.index(self.to_act)
        felt.shuffle()
        felt.deal(self.options.cards, [f"hand:{seat}" for seat in players[first:] + players[:first]])
        felt.deal(1, ["discard"], up=True)
        self.suit = SUITS[felt.cards("discard")[-1].suit_str]

    def legal(self, felt: Felt) -> list[Legal]:
        top, hand = felt.cards("discard")[-1], felt.cards(f"hand:{self.to_act}")
        eights = [card.code for card in hand if card.rank == Rank.EIGHT]
        fitting = [card.code for card in hand if card.rank == top.rank or SUITS[card.suit_str] == self.suit]
        # This game does not override `default`, so the first legal action is played when a turn times out.
        legal = [Legal("draw" if felt.size("deck") else "pass")]
        if plain := [code for code in fitting if code not in eights]:
            legal.append(Legal("play", cards=plain))
        if eights:
            legal.append(Legal("eight", cards=eights, choices=list(SUITS.values())))
        return legal

    def act(self, felt: Felt, action: Action) -> None:
        assert self.to_act is not None
        hand = f"hand:{self.to_act}"
        self.passes = self.passes + 1 if action.action == "pass" else 0
        if action.action == "draw":
            felt.deal(1, [hand])
        elif action.cards:
            card = Card.parse(action.cards[0])
            felt.move(hand, "discard", [card], up=True)
            self.suit = action.choice or SUITS[card.suit_str]
        if not felt.size(hand) or self.passes == len(self.players):
            self._score(felt)
        else:
            self.to_act = self._left_of(self.to_act)

    def public(self, felt: Felt) -> dict[str, Any]:
        return {"suit": self.suit}

    @staticmethod
    def bot(turn: Turn[Any]) -> Action:
        """Keeps its eights for when nothing else fits, and then names its longest suit."""
        if play := turn.can("play"):
            return play.at_random(turn.rng)
        if eight := turn.can("eight"):
            ((longest, _),) = Counter(card.suit_str for card in turn.hand).most_common(1)
            return Action("eight", cards=eight.least().cards, choice=SUITS[longest])
        return turn.default

    def _score(self, felt: Felt) -> None:
        """The player with the fewest cards wins one point for each card that the other players hold."""
        held = {seat: felt.size(f"hand:{seat}") for seat in self.players}
        winner = min(held, key=held.__getitem__)
        self.winnings = {seat: -count for seat, count in held.items() if seat != winner}
        self.winnings[winner] = -sum(self.winnings.values())
        felt.announce(f"wins {self.winnings[winner]}", winner)
        self.to_act = None

    def _left_of(self, seat: int) -> int:
        return next((other for other in self.players if other > seat), self.players[0])
