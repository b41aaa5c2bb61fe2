"""The course of a hand of pinochle: the auction, trump, the pass, meld, twelve tricks, and the score."""

from typing import Any, ClassVar, cast

from msgspec import Struct, field

from cutcard import Card, Pack
from cutcard.about import About
from cutcard.card import SUITS
from cutcard.display import Display
from cutcard.turns import Action, Answer, Legal, Turn, codes_of
from cutcard_server.engine.plugin.interface import Felt, Game
from cutcard_server.games.kit.scoring import clockwise_from, hands_in_dealing_order, left_of
from cutcard_server.games.kit.tricks import TRICK, cards_of, prompt_to_play, take_trick
from cutcard_server.games.kit.wording import announce
from cutcard_server.games.pinochle import looks
from cutcard_server.games.pinochle.bot import sensible
from cutcard_server.games.pinochle.meld import meld_points, melded_cards, melds
from cutcard_server.games.pinochle.public import Meld, Phase, PinochlePublic, Trick
from cutcard_server.games.pinochle.tricks import LAST_TRICK_POINTS, card_points, playable, ranking

SEATS = range(4)
SIDES = range(2)
"""A seat's side is its number modulo 2."""

HAND_CARDS = 12
PASSED_CARDS = 4
LEAST_BID = 250
BID_STEP = 10
MOST_BID = 3_000
"""More than any side can make."""
GAME_POINTS = 1_500
MELD_PAUSE_S = 2.0
"""How long people get for each seat's meld."""


class Deal(Struct, omit_defaults=True):
    """What is forgotten when the next hand begins. All of it is public."""

    bids: list[int | None] = field(default_factory=lambda: [None] * len(SEATS))
    passed: list[int] = []
    bid: int = 0
    bidder: int | None = None
    trump: str = ""
    melds: list[list[Meld]] = field(default_factory=lambda: [[] for _ in SEATS])
    leader: int | None = None
    last_trick: Trick | None = None
    tricks: list[int] = field(default_factory=lambda: [0] * len(SEATS))
    taken: list[int] = field(default_factory=lambda: [0] * len(SIDES))
    made: bool | None = None
    points: list[int] | None = None


class Pinochle(Game, kw_only=True):
    title: ClassVar[str] = "Pinochle"
    seats: ClassVar[range] = range(4, 5)
    about: ClassVar[About] = looks.ABOUT
    gathers_when_idle: ClassVar[bool] = True

    phase: Phase = "waiting"
    deal: Deal = field(default_factory=Deal)
    scores: list[int] = field(default_factory=lambda: [0] * len(SIDES))
    winner: int | None = None
    """The side that has just won the game."""

    def pack(self) -> Pack:
        return Pack.of("pinochle")

    def begin(self, felt: Felt, players: list[int]) -> None:
        if self.winner is not None:
            self.scores, self.winner = [0] * len(SIDES), None
            felt.announce("A new game begins")
        if self.phase != "waiting":
            felt.button = left_of(felt, felt.button)
        felt.shuffle()
        felt.deal(HAND_CARDS, hands_in_dealing_order(felt), packet=3)
        self.phase, self.deal, self.to_act = "bidding", Deal(), left_of(felt, felt.button)

    def legal(self, felt: Felt) -> list[Legal]:
        deal, hand = self.deal, felt.cards(f"hand:{self.to_act}")
        if self.phase == "bidding":
            least = max(LEAST_BID, deal.bid + BID_STEP)
            return [Legal("pass"), Legal("bid", least, MOST_BID, BID_STEP)] if least <= MOST_BID else [Legal("pass")]
        if self.phase == "naming":
            return [Legal("trump", choices=list(SUITS))]
        if self.phase == "passing":
            return [Legal("give", cards=codes_of(ranking(deal.trump).lowest_first(hand)), count=PASSED_CARDS)]
        return [Legal("play", cards=codes_of(playable(hand, felt.cards(TRICK), deal.trump)))]

    def default(self, felt: Felt, legal: list[Legal]) -> Action:
        if self.phase != "naming":
            return legal[0].least()
        suits = [card.suit_str for card in felt.cards(f"hand:{self.to_act}")]
        return Action("trump", choice=max(SUITS, key=lambda name: suits.count(SUITS[name])))

    def act(self, felt: Felt, action: Action) -> None:
        seat, cards = self.to_act, cards_of(action)
        assert seat is not None
        if self.phase == "bidding":
            self._bid(felt, seat, action.amount)
        elif self.phase == "naming":
            self.deal.trump = action.choice or ""
            self.phase, self.to_act = "passing", left_of(felt, seat, 2)
        elif self.phase == "passing":
            felt.move(f"hand:{seat}", f"hand:{left_of(felt, seat, 2)}", cards)
            self.to_act = self.deal.bidder
            if seat == self.deal.bidder:
                self._show_meld(felt, seat)
        else:
            self._play(felt, seat, cards)

    def prompt(self, felt: Felt) -> str:
        if self.phase == "bidding":
            return f"The bid is {self.deal.bid}. Raise it, or pass." if self.deal.bid else "Open the bidding, or pass."
        if self.phase == "naming":
            return "The bid is yours. Name trump."
        if self.phase == "passing":
            return f"Pick {PASSED_CARDS} cards to pass to your partner."
        return prompt_to_play(felt)

    def display(self, felt: Felt) -> Display:
        return looks.display(self._public())

    def public(self, felt: Felt) -> dict[str, Any]:
        return cast("dict[str, Any]", self._public())

    def _public(self) -> PinochlePublic:
        deal = self.deal
        # Everything is copied, since in one process a bot is handed this very object.
        return {
            "phase": self.phase,
            "bids": deal.bids.copy(),
            "passed": [seat in deal.passed for seat in SEATS],
            "bid": deal.bid or None,
            "bidder": deal.bidder,
            "trump": deal.trump or None,
            "melds": [[{**meld, "cards": meld["cards"].copy()} for meld in own] for own in deal.melds],
            "leader": deal.leader,
            "last_trick": deal.last_trick and {**deal.last_trick, "cards": deal.last_trick["cards"].copy()},
            "tricks": deal.tricks.copy(),
            "taken": deal.taken * 2,
            "made": deal.made,
            "points": deal.points and deal.points * 2,
            "scores": self.scores * 2,
            "winners": [seat for seat in SEATS if seat % 2 == self.winner],
        }

    @staticmethod
    def bot(turn: Turn[PinochlePublic]) -> Answer:
        return sensible(turn)

    def _bid(self, felt: Felt, seat: int, amount: int | None) -> None:
        deal = self.deal
        if amount is None:
            deal.passed.append(seat)
        else:
            deal.bids[seat], deal.bid, deal.bidder = amount, amount, seat
        self.to_act = next(other for other in clockwise_from(felt, seat + 1) if other not in deal.passed)
        if len(deal.passed) < len(SEATS) - 1:
            return
        if deal.bid:
            announce(felt, self.to_act, "take", f"the bid at {deal.bid}")
        else:
            announce(felt, self.to_act, "be", f"stuck at {LEAST_BID}")
        self.phase, deal.bidder, deal.bid = "naming", self.to_act, deal.bid or LEAST_BID
        deal.bids[self.to_act] = deal.bid

    def _show_meld(self, felt: Felt, bidder: int) -> None:
        """Meld lies face up in each hand until the first lead."""
        for seat in clockwise_from(felt, bidder):
            hand = f"hand:{seat}"
            found = self.deal.melds[seat] = melds(felt.cards(hand), self.deal.trump)
            felt.move(hand, hand, melded_cards(found), up=True)
            names = ", ".join(meld["name"] for meld in found)
            if found:
                announce(felt, seat, "meld", f"{meld_points(found)}: {names}", pause_s=MELD_PAUSE_S)
            else:
                announce(felt, seat, "have", "no meld")
        self.phase, self.deal.leader = "playing", bidder

    def _play(self, felt: Felt, seat: int, cards: list[Card]) -> None:
        deal = self.deal
        if deal.last_trick is None and seat == deal.leader:
            for holder, found in enumerate(deal.melds):
                felt.move(f"hand:{holder}", f"hand:{holder}", melded_cards(found))
        felt.move(f"hand:{seat}", TRICK, cards, up=True)
        self.to_act = leader = left_of(felt, seat)
        if leader != deal.leader:
            return
        trick = felt.cards(TRICK)
        self.to_act = deal.leader = winner = left_of(felt, leader, ranking(deal.trump).winner(trick))
        take_trick(felt, winner)
        deal.last_trick = {"leader": leader, "cards": codes_of(trick), "winner": winner}
        deal.tricks[winner] += 1
        deal.taken[winner % 2] += card_points(trick)
        if sum(deal.tricks) == HAND_CARDS:
            deal.taken[winner % 2] += LAST_TRICK_POINTS
            self._score(felt)

    def _score(self, felt: Felt) -> None:
        deal = self.deal
        assert deal.bidder is not None
        bidders, others = deal.bidder % 2, 1 - deal.bidder % 2
        points = [
            deal.taken[side] + sum(map(meld_points, deal.melds[side::2])) if any(deal.tricks[side::2]) else 0
            for side in SIDES
        ]
        deal.made = points[bidders] >= deal.bid
        outcome = f"the bid of {deal.bid} with {points[bidders]}; the other side scores {points[others]}"
        if deal.made:
            announce(felt, deal.bidder, "make", outcome, result=True)
        else:
            announce(felt, deal.bidder, "fall", f"short of {outcome}", result=True)
        if not deal.made:
            points[bidders] = -deal.bid
        self.scores = [self.scores[side] + points[side] for side in SIDES]
        self.winnings = {seat: points[seat % 2] - points[1 - seat % 2] for seat in SEATS}
        self.winner = next((side for side in (bidders, others) if self.scores[side] >= GAME_POINTS), None)
        if self.winner is not None:
            for seat in SEATS[self.winner :: 2]:
                score = f"{self.scores[self.winner]} to {self.scores[1 - self.winner]}"
                announce(felt, seat, "win", f"the game, {score}", result=True)
            felt.end_game(SEATS[self.winner :: 2])
        self.phase, self.to_act, deal.leader, deal.points = "scored", None, None, points
