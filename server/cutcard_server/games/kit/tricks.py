"""A scored game whose hands are played out in tricks."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from cutcard import Card
from cutcard.display import Display, Label, Row, Trick, name_of
from cutcard.scores import Working
from cutcard.turns import Action, Legal
from cutcard.wording import counted
from cutcard_server.engine.piles import HANDS
from cutcard_server.engine.plugin.interface import Felt
from cutcard_server.games.kit.ranking import Ranking, ranking_of
from cutcard_server.games.kit.scoring import ScoredGame, clockwise_from, left_of
from cutcard_server.games.kit.wording import announce

TRICK = "trick"
TRICK_PAUSE_S = 1.0


class PlayedTrick(Struct, array_like=True):
    seats: list[int]
    cards: list[str]
    winner: int


class TrickGame(ScoredGame, kw_only=True):
    """Call `start_play` when the first trick is due, and write `hand_points`.

    While `order` is not empty, `legal`, `act` and `prompt` play the tricks. A game that bids or passes first overrides
    them, and calls these for the play.
    """

    trump: str = ""
    """A suit's name, or nothing."""
    order: list[int] = []
    """Who plays to this trick, from its leader. It is empty before and after the play."""
    played: list[PlayedTrick] = []

    def ranking(self) -> Ranking:
        return ranking_of(self.trump, self.about.ranks)

    def playable(self, hand: list[Card], trick: list[Card]) -> list[Card]:
        """The cards that may be played. Without this method, a player must follow suit if possible."""
        return self.ranking().following(hand, trick)

    def hand_points(self, felt: Felt) -> Sequence[int | Working]:
        """Each side's points or working, as for `score_hand`, once the last trick is taken."""
        raise NotImplementedError

    def tricks_taken(self, felt: Felt) -> list[int]:
        """How many tricks each seat has taken in this hand."""
        taken = [0] * felt.seats
        for trick in self.played:
            taken[trick.winner] += 1
        return taken

    def begin(self, felt: Felt, players: list[int]) -> None:
        self.trump, self.order, self.played = "", [], []
        super().begin(felt, players)

    def start_play(self, felt: Felt, leader: int, *, without: Sequence[int] = ()) -> None:
        """The seats in `without` sit this hand out. If `leader` is one of them, the next seat leads."""
        self.order = [seat for seat in clockwise_from(felt, leader) if seat not in without]
        self.to_act = self.order[0]

    def legal(self, felt: Felt) -> list[Legal]:
        cards = self.playable(felt.cards(HANDS[self.to_act or 0]), felt.cards(TRICK))
        return [Legal("play", cards=self.ranking().codes_lowest_first(cards))]

    def prompt(self, felt: Felt) -> str:
        return "Your turn. Pick a card to play." if felt.size(TRICK) else "Your lead. Pick a card to play."

    def act(self, felt: Felt, action: Action) -> None:
        felt.move(HANDS[self.to_act or 0], TRICK, cards_of(action), up=True)
        if (size := felt.size(TRICK)) < len(self.order):
            self.to_act = self.order[size]
            return
        best = self.ranking().winner(trick := felt.cards(TRICK))
        self.to_act = winner = self.order[best]
        announce(felt, winner, "take", "the trick", pause_s=TRICK_PAUSE_S)  # People see it whole before it moves.
        felt.move(TRICK, f"tricks:{winner}")
        self.played.append(PlayedTrick(self.order, [card.code for card in trick], winner))
        self.order = self.order[best:] + self.order[:best]
        if not felt.size(f"hand:{winner}"):
            self.order = []
            self.score_hand(felt, self.hand_points(felt))

    def public(self, felt: Felt) -> dict[str, Any]:
        played = [{"seats": each.seats, "cards": each.cards, "winner": each.winner} for each in self.played]
        own = {"trump": self.trump, "order": self.order, "tricks": self.tricks_taken(felt), "played": played}
        return super().public(felt) | own

    def display(self, felt: Felt) -> Display:
        """The trick, the score, each seat's tricks and the last trick. Change parts with `msgspec.structs.replace`."""
        taken = self.tricks_taken(felt) if self.order or self.played else []
        return Display(
            centre=[Trick(self.order)] if self.order else [],
            scoreboard=self.scoreboard(felt),
            labels=[Label(seat, counted(count, "trick")) for seat, count in enumerate(taken)],
            details=[
                Row("Last trick", [last.cards], note=f"{name_of(last.winner)} took it", by=last.seats)
                for last in self.played[-1:]
            ],
            trump=self.trump,
            top_trumps=list(self.ranking().top_trumps),
        )


class BiddingGame(TrickGame, kw_only=True):
    """Before the play, each seat from the button's left bids a number of tricks, as an amount or as a choice."""

    bids: list[int | None] = []
    """By seat. An action with no number bids 0."""

    def begin(self, felt: Felt, players: list[int]) -> None:
        super().begin(felt, players)
        self.bids, self.to_act = [None] * felt.seats, left_of(felt, felt.button)

    def act(self, felt: Felt, action: Action) -> None:
        if self.order:
            super().act(felt, action)
            return
        assert self.to_act is not None
        self.bids[self.to_act] = int(action.amount or action.choice or 0)
        self.to_act = left_of(felt, self.to_act)
        if None not in self.bids:
            self.start_play(felt, self.to_act)


def cards_of(action: Action) -> list[Card]:
    return [*map(Card.parse, action.cards or ())]
