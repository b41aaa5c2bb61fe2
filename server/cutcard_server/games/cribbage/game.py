"""The course of a hand of cribbage: the crib, the starter, the play, and the show."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from cutcard import Card, Rank, orders
from cutcard.about import About, ActionText, OptionText
from cutcard.display import Display, Label, PegBoard, Pile, Row, Scoreboard, ScoreRow, name_of
from cutcard.scores import Working, total
from cutcard.turns import Action, Legal, codes_of
from cutcard_server.games import Felt, Options, ScoredGame, announce, cards_of, hands_in_dealing_order, left_of
from cutcard_server.games.cribbage import counting
from cutcard_server.games.cribbage.bot import reckoning
from cutcard_server.games.cribbage.counting import MOST_COUNT, count_of, pips
from cutcard_server.games.cribbage.likelihood import likelihood

DEALT_CARDS = 6
CRIB_CARDS = 2
"""From each player."""

SKUNK_POINTS = 30
COUNT_PAUSE_S = 1.5

CRIB, STARTER, COUNT = "crib", "starter", "count"


class CribbageOptions(Options, frozen=True, kw_only=True):
    target: Annotated[int, Meta(ge=1, le=1000)] = 121


class Shown(Struct):
    seat: int
    crib: bool
    cards: list[str]
    score: Working


class Cribbage(ScoredGame, kw_only=True):
    title: ClassVar[str] = "Cribbage"
    seats: ClassVar[range] = range(2, 3)
    bot = staticmethod(reckoning)
    likelihood = staticmethod(likelihood)
    about: ClassVar[About] = About(
        summary="Peg fifteens, pairs and runs on the way to 121",
        rules=[
            "Each player gets six cards and puts two in the crib, which belongs to the dealer. Then the starter is "
            "turned up. If it is a jack, the dealer scores 2.",
            "Play cards in turn, adding them up to at most 31. Aces count 1, and court cards 10. Making 15 or 31 "
            "scores 2, a pair 2, three of a kind 6, four 12, and a run 1 for each card. If neither can play, "
            "the last card scores 1 and the count starts again.",
            "Then each hand is counted with the starter, and last the crib: 2 for each fifteen and each pair, 1 for "
            "each card of a run or a flush, and 1 for the jack of the starter's suit. The first to 121 wins at once. "
            "All the counting is done for you.",
        ],
        cards=["5h", "Jc"],
        options={"target": OptionText("Play to", choices=[(121, "121"), (61, "61, once round")])},
        actions={"crib": ActionText("Put in the crib", logged=False), "play": ActionText("Play", logged=False)},
        ends=True,
        ranks="A23456789TJQK",
        by_suit=False,
        pause_s=15,
    )

    options: CribbageOptions
    starter: str = ""
    points: list[int] = []
    """What each seat has scored so far in this hand."""
    played_by: list[int] = []
    """Who played each card of the present count."""
    shown: list[Shown] = []
    back_pegs: list[int] = []
    """Each seat's score before it last scored."""

    def deal_hand(self, felt: Felt) -> None:
        felt.deal(DEALT_CARDS, hands_in_dealing_order(felt))
        self.starter, self.points, self.played_by, self.shown = "", [0, 0], [], []
        if self.hand_number == 1:
            self.back_pegs = [0, 0]
        felt.ask_at_once(range(felt.seats))

    def _playable(self, felt: Felt, seat: int) -> list[Card]:
        room = MOST_COUNT - count_of(felt.cards(COUNT))
        return sorted((card for card in felt.cards(f"hand:{seat}") if pips(card) <= room), key=orders.ace_low)

    def legal(self, felt: Felt) -> list[Legal]:
        cards = codes_of(self._playable(felt, self.to_act or 0))
        return [Legal("play", cards=cards) if self.starter else Legal("crib", cards=cards[::-1], count=CRIB_CARDS)]

    def prompt(self, felt: Felt) -> str:
        if self.starter:
            return f"The count is {count_of(felt.cards(COUNT))}. Pick a card to play."
        whose = "your own crib" if self.to_act == felt.button else f"{name_of(felt.button)}'s crib"
        return f"Pick two cards for {whose}."

    def act_at_once(self, felt: Felt, actions: Mapping[int, Action]) -> None:
        for seat, action in actions.items():
            felt.move(f"hand:{seat}", CRIB, cards_of(action))
        felt.deal(1, [STARTER], up=True)
        (starter,) = felt.cards(STARTER)
        self.starter, self.to_act = starter.code, left_of(felt, felt.button)
        if starter.rank is Rank.JACK and self._peg(felt, felt.button, [("his heels", 2)]):
            self._end(felt)

    def act(self, felt: Felt, action: Action) -> None:
        assert self.to_act is not None
        seat, other = self.to_act, left_of(felt, self.to_act)
        felt.move(f"hand:{seat}", COUNT, cards_of(action), up=True)
        self.played_by.append(seat)
        cards = felt.cards(COUNT)
        score, able = counting.pegged(cards), [each for each in (other, seat) if self._playable(felt, each)]
        holding = [each for each in (other, seat) if felt.size(f"hand:{each}")]
        if not able and count_of(cards) < MOST_COUNT:
            score.append(("the go" if holding else "the last card", 1))
        if self._peg(felt, seat, score, pause_s=0 if able else COUNT_PAUSE_S):
            self._end(felt)
        elif able:
            if able == [seat] and other in holding and self.played_by[-2:] != [seat, seat]:
                announce(felt, other, "say", "go")
            self.to_act = able[0]
        else:
            for each in sorted(set(self.played_by)):
                own = [card for card, by in zip(cards, self.played_by, strict=True) if by == each]
                felt.move(COUNT, f"played:{each}", own, up=True)
            self.played_by = []
            if holding:
                self.to_act = holding[0]
            else:
                self._show(felt)

    def _peg(self, felt: Felt, seat: int, score: Working, where: str = "", pause_s: float = 0) -> bool:
        """Score at once, and say whether that wins the game."""
        points = total(score)
        if points and self.back_pegs:
            self.back_pegs[seat] = self.scores[seat] + self.points[seat]
        self.points[seat] += points
        if score or where:
            rest = f"{points}{where}: {counting.working(score)}"
            status = _count_in_words(felt) if pause_s else None
            announce(felt, seat, "score" if where else "peg", rest, result=bool(where), pause_s=pause_s, status=status)
        return self.scores[seat] + self.points[seat] >= self.target()

    def _show(self, felt: Felt) -> None:
        """The order matters, because whoever reaches the target first has won."""
        dealer, other = felt.button, left_of(felt, felt.button)
        for seat, pile in ((other, f"played:{other}"), (dealer, f"played:{dealer}"), (dealer, CRIB)):
            cards, crib = sorted(felt.cards(pile), key=orders.ace_low), pile == CRIB
            if crib:
                felt.move(CRIB, CRIB, up=True)
            score = counting.shown(cards, Card.parse(self.starter), crib=crib)
            self.shown.append(Shown(seat, crib, codes_of(cards), score))
            if self._peg(felt, seat, score, " in the crib" if crib else " in hand"):
                break
        self._end(felt)

    def _end(self, felt: Felt) -> None:
        workings = []
        for seat, points in enumerate(self.points):
            shown = [("crib" if each.crib else "hand", total(each.score)) for each in self.shown if each.seat == seat]
            workings.append([("pegging", points - total(shown)), *shown])
        self.points = [0, 0]
        self.score_hand(felt, workings)
        if self.winners and min(self.scores) < self.target() - SKUNK_POINTS:
            announce(felt, left_of(felt, self.winners[0]), "be", "skunked", result=True)

    def public(self, felt: Felt) -> dict[str, Any]:
        own = {"starter": self.starter, "count": count_of(felt.cards(COUNT)), "played_by": self.played_by}
        return super().public(felt) | own | {"points": self.points}

    def display(self, felt: Felt) -> Display:
        scores = [score + more for score, more in zip(self.scores or [0, 0], self.points or [0, 0], strict=True)]
        board = self.scoreboard(felt)
        board = Scoreboard(board.sides, [ScoreRow("Score", [*scores]), *board.rows[1:]])
        display = Display(scoreboard=board, pegs=PegBoard(self.target(), scores, self.back_pegs or scores))
        if not self.hand_number:
            return display
        labels = [Label(felt.button, "Has the crib")]
        if not self.starter:
            return replace(display, centre=[Pile(CRIB, "Crib")], status="Making the crib", labels=labels)
        if self.hand_scores:
            scored = (f"{name_of(seat)} scored {points}" for seat, points in enumerate(self.hand_scores))
            status = f"With pegging, {' and '.join(scored)}"
            return replace(display, centre=[self._row_of(each) for each in self.shown], status=status)
        played = ((seat, codes_of(felt.cards(f"played:{seat}"))) for seat in (0, 1))
        return replace(
            display,
            centre=[Pile(STARTER, "Starter"), Pile(CRIB, "Crib"), Pile(COUNT, "In play", spread=True, action="play")],
            status=_count_in_words(felt),
            labels=labels,
            details=[Row("Played", [codes], seat) for seat, codes in played if codes],
        )

    def _row_of(self, hand: Shown) -> Row:
        note = f"{total(hand.score)}: {counting.working(hand.score)}"
        return Row("Crib" if hand.crib else "Hand", [hand.cards, [self.starter]], hand.seat, note)


def _count_in_words(felt: Felt) -> str:
    return f"Count {count_of(felt.cards(COUNT))}"
