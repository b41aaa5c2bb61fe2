"""The course of a hand of pinochle: the auction, trump, the pass, meld, twelve tricks, and the score."""

from collections.abc import Mapping
from typing import Any, ClassVar, cast

from msgspec import Struct, field
from msgspec.structs import replace

from cutcard import Card, Pack
from cutcard.about import About, ActionText
from cutcard.card import SUITS
from cutcard.display import Display, Label, Row, ScoreRow, name_of
from cutcard.scores import Working, total
from cutcard.turns import Action, Legal, codes_of
from cutcard_server.engine.plugin.interface import Felt
from cutcard_server.games.kit.scoring import clockwise_from, hands_in_dealing_order, left_of
from cutcard_server.games.kit.tricks import TRICK, TrickGame, cards_of
from cutcard_server.games.kit.wording import announce
from cutcard_server.games.pinochle.bot import sensible
from cutcard_server.games.pinochle.meld import meld_points, melded_cards, melds
from cutcard_server.games.pinochle.public import Meld, Phase, PinochlePublic
from cutcard_server.games.pinochle.tricks import LAST_TRICK_POINTS, RANKS, card_points, playable

SEATS = range(4)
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
    melds: list[list[Meld]] = field(default_factory=lambda: [[] for _ in SEATS])
    taken: list[int] = field(default_factory=lambda: [0, 0])
    """Each side's points from tricks. A seat's side is its number modulo 2."""


class Pinochle(TrickGame, kw_only=True):
    title: ClassVar[str] = "Pinochle"
    seats: ClassVar[range] = range(4, 5)
    bot = staticmethod(sensible)
    about: ClassVar[About] = About(
        summary="Bid, meld and take tricks with a partner, to 1,500",
        rules=[
            "Partners sit opposite. Each player gets 12 of 48 cards, two of each from the nine to the ace. "
            "The ten ranks between the ace and the king.",
            "Bidding starts at 250 and rises in tens. The highest bidder names trump, gets four cards from the "
            "partner, and gives four back. Then everyone's meld is counted and shown.",
            "Follow suit if you can, or else play a trump, and beat the best card if you can. "
            "Each ace, ten and king taken is worth 10, and so is the last trick.",
            "A side's meld counts only if it takes a trick. If the bidders' meld and tricks fall short of the bid, "
            "they lose the bid from their score. The first side to 1,500 wins.",
        ],
        cards=["Qs", "Jd"],
        actions={
            "bid": ActionText("Bid", "bids", "You bid"),
            "pass": ActionText("Pass", "passes", "You pass"),
            "trump": ActionText("", "names", "You name"),
            "give": ActionText("Pass", logged=False),
            "play": ActionText("Play", logged=False),
        },
        teams=2,
        ends=True,
        ranks=RANKS,
        pause_s=12,
    )

    phase: Phase = "waiting"
    deal: Deal = field(default_factory=Deal)

    @staticmethod
    def upgrade_stored(stored: dict[str, Any], players: list[int | None]) -> dict[str, Any]:
        """Today's fields, from those of a table that kept its tricks in `deal` and has no `hand_number`.

        Of the tricks before the last, such a table knows only the winners.
        """
        if "hand_number" in stored or "phase" not in stored:
            return stored
        stored, deal = dict(stored), dict(stored["deal"])
        leader, last, winner = deal.pop("leader", None), deal.pop("last_trick", None), stored.pop("winner", None)
        played: list[Any] = [[[], [], seat] for seat, count in enumerate(deal.pop("tricks", ())) for _ in range(count)]
        if last:
            played.remove([[], [], last["winner"]])
            played.append([[(last["leader"] + step) % 4 for step in SEATS], last["cards"], last["winner"]])
        return stored | {
            "hand_number": 1,
            "hand_scores": deal.pop("points", []),
            "winners": [seat for seat in SEATS if seat % 2 == winner],
            "trump": deal.pop("trump", ""),
            "order": [] if leader is None else [(leader + step) % 4 for step in SEATS],
            "played": played,
            "deal": {name: deal[name] for name in Deal.__struct_fields__ if name in deal},
        }

    def recall(self, public: Mapping[str, Any]) -> None:
        self.scores, self.winners = public["scores"][:2], [*public["winners"]]
        self.hand_number = int(public["phase"] != "waiting")

    def pack(self) -> Pack:
        return Pack.of("pinochle")

    def deal_hand(self, felt: Felt) -> None:
        felt.deal(HAND_CARDS, hands_in_dealing_order(felt), packet=3)
        self.phase, self.deal, self.to_act = "bidding", Deal(), left_of(felt, felt.button)

    def playable(self, hand: list[Card], trick: list[Card]) -> list[Card]:
        return playable(hand, trick, self.trump)

    def legal(self, felt: Felt) -> list[Legal]:
        if self.phase == "bidding":
            least = max(LEAST_BID, self.deal.bid + BID_STEP)
            return [Legal("pass"), Legal("bid", least, MOST_BID, BID_STEP)] if least <= MOST_BID else [Legal("pass")]
        if self.phase == "naming":
            return [Legal("trump", choices=list(SUITS))]
        if self.phase == "passing":
            hand = self.ranking().lowest_first(felt.cards(f"hand:{self.to_act}"))
            return [Legal("give", cards=codes_of(hand), count=PASSED_CARDS)]
        return super().legal(felt)

    def default(self, felt: Felt, legal: list[Legal]) -> Action:
        if self.phase != "naming":
            return legal[0].least()
        suits = [card.suit_str for card in felt.cards(f"hand:{self.to_act}")]
        return Action("trump", choice=max(SUITS, key=lambda name: suits.count(SUITS[name])))

    def act(self, felt: Felt, action: Action) -> None:
        seat = self.to_act
        assert seat is not None
        if self.phase == "bidding":
            self._bid(felt, seat, action.amount)
        elif self.phase == "naming":
            self.trump = action.choice or ""
            self.phase, self.to_act = "passing", left_of(felt, seat, 2)
        elif self.phase == "passing":
            felt.move(f"hand:{seat}", f"hand:{left_of(felt, seat, 2)}", cards_of(action))
            self.to_act = self.deal.bidder
            if seat == self.deal.bidder:
                self._show_meld(felt, seat)
        else:
            if not self.played and seat == self.deal.bidder:
                for holder, found in enumerate(self.deal.melds):
                    felt.move(f"hand:{holder}", f"hand:{holder}", melded_cards(found))
            super().act(felt, action)
            if self.order and not felt.size(TRICK):
                self._count_tricks(felt)

    def hand_points(self, felt: Felt) -> list[Working]:
        deal = self.deal
        assert deal.bidder is not None
        self._count_tricks(felt)
        deal.taken[self.played[-1].winner % 2] += LAST_TRICK_POINTS
        sides = zip(deal.taken, self._meld_points(felt), self.by_side(felt, self.tricks_taken(felt)), strict=True)
        workings = [
            [("meld", meld), ("tricks", taken)] if tricks else [("no trick, so no meld", 0)]
            for taken, meld, tricks in sides
        ]
        points, bidders = list(map(total, workings)), deal.bidder % 2
        outcome = f"the bid of {deal.bid} with {points[bidders]}; the other side scores {points[1 - bidders]}"
        if points[bidders] >= deal.bid:
            announce(felt, deal.bidder, "make", outcome, result=True)
            workings[bidders].insert(0, (f"made the bid of {deal.bid}", 0))
        else:
            announce(felt, deal.bidder, "fall", f"short of {outcome}", result=True)
            workings[bidders] = [(f"missed the bid of {deal.bid} with {points[bidders]}", -deal.bid)]
        self.phase = "scored"
        return workings

    def target(self) -> int:
        return GAME_POINTS

    def winning_sides(self) -> list[int]:
        """The bidder's side counts first."""
        bidders = (self.deal.bidder or 0) % 2
        return [side for side in (bidders, 1 - bidders) if self.scores[side] >= self.target()][:1]

    def prompt(self, felt: Felt) -> str:
        if self.phase == "bidding":
            return f"The bid is {self.deal.bid}. Raise it, or pass." if self.deal.bid else "Open the bidding, or pass."
        if self.phase == "naming":
            return "The bid is yours. Name trump."
        if self.phase == "passing":
            return f"Pick {PASSED_CARDS} cards to pass to your partner."
        return super().prompt(felt)

    def display(self, felt: Felt) -> Display:
        usual, deal = super().display(felt), self.deal
        if deal.bidder is None:
            status = "Bidding" if self.phase == "bidding" else ""
        else:
            outcome = {None: "bid", True: "made the bid of", False: "missed the bid of"}[self._made()]
            status = f"{name_of(deal.bidder)} {outcome} {deal.bid}"
        if self.phase not in ("playing", "scored"):
            labels = [
                Label(seat, "Pass")
                if seat in deal.passed
                else Label(seat, f"Bid {bid}", "good" if seat == deal.bidder else "")
                for seat, bid in enumerate(deal.bids)
                if bid or seat in deal.passed
            ]
            return replace(usual, status=status, labels=labels)
        for seat, own in enumerate(deal.melds):
            usual.labels.append(Label(seat, f"Meld {meld_points(own)}"))
            if note := ", ".join(f"{meld['name']} {meld['points']}" for meld in own):
                usual.details.append(Row("Meld", [meld["cards"] for meld in own], seat, note))
        rows = ScoreRow("Meld", [*self._meld_points(felt)]), ScoreRow("Tricks", [*deal.taken])
        return replace(usual, status=status, scoreboard=self.scoreboard(felt, *rows))

    def public(self, felt: Felt) -> dict[str, Any]:
        deal, last = self.deal, self.played[-1] if self.played else None
        public: PinochlePublic = {
            "phase": self.phase,
            "bids": deal.bids,
            "passed": [seat in deal.passed for seat in SEATS],
            "bid": deal.bid or None,
            "bidder": deal.bidder,
            "trump": self.trump or None,
            "melds": deal.melds,
            "leader": self.order[0] if self.order else None,
            "order": self.order,
            "played": [{"seats": each.seats, "cards": each.cards, "winner": each.winner} for each in self.played],
            "last_trick": {"leader": last.seats[0], "cards": last.cards, "winner": last.winner} if last else None,
            "tricks": self.tricks_taken(felt),
            "taken": deal.taken * 2,
            "made": self._made(),
            "points": self.hand_scores * 2 or None,
            "scores": (self.scores or [0, 0]) * 2,
            "winners": self.winners,
        }
        return cast("dict[str, Any]", public)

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
            found = self.deal.melds[seat] = melds(felt.cards(hand), self.trump)
            felt.move(hand, hand, melded_cards(found), up=True)
            names = ", ".join(meld["name"] for meld in found)
            if found:
                announce(felt, seat, "meld", f"{meld_points(found)}: {names}", pause_s=MELD_PAUSE_S)
            else:
                announce(felt, seat, "have", "no meld")
        self.phase = "playing"
        self.start_play(felt, bidder)

    def _count_tricks(self, felt: Felt) -> None:
        self.deal.taken = self.by_side(felt, [card_points(felt.cards(f"tricks:{seat}")) for seat in SEATS])

    def _meld_points(self, felt: Felt) -> list[int]:
        return self.by_side(felt, [meld_points(own) for own in self.deal.melds])

    def _made(self) -> bool | None:
        """Whether the bid was made, once the hand is scored."""
        return self.hand_scores[(self.deal.bidder or 0) % 2] > 0 if self.hand_scores else None
