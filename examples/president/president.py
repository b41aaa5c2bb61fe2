"""President: a climbing game, in which a seat plays one of several sets of cards."""

from collections import Counter
from itertools import combinations, groupby
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from cutcard.about import About, ActionText, OptionText
from cutcard.display import Display, Label, Pile
from cutcard.turns import Action, Legal, Turn
from cutcard_server import games
from cutcard_server.games import Felt, Options, Ranking, ScoredGame, announce, cards_of, codes_of, name_of

RANKING = Ranking(ranks="3456789TJQKA2")
EXCHANGED = 2
PLACES = ["President", "Second", "Third", "Fourth", "Fifth", "Sixth"]


class PresidentOptions(Options, frozen=True, kw_only=True):
    target: Annotated[int, Meta(ge=1, le=100)] = 10


class President(ScoredGame, kw_only=True):
    title: ClassVar[str] = "President"
    seats: ClassVar[range] = range(3, 7)
    about: ClassVar[About] = About(
        summary="Be the first to play all your cards",
        rules=[
            "Lead one or more cards of one rank. Each player then plays as many cards of a higher rank, or passes for "
            "the rest of the trick. Threes are low and twos high. The last to play leads again.",
            "The first out is president. You score 1 for each player that you finish before, and 10 wins. In the next "
            "hand, whoever came last hands the president their two best cards, gets any two back, and leads.",
        ],
        cards=["2s", "2h"],
        options={"target": OptionText("Play to")},
        actions={name: ActionText(name.title(), logged=name == "pass") for name in ("play", "pass", "give")},
        usual_seats=4,
        ends=True,
        ranks=RANKING.ranks,
        by_suit=False,
    )

    options: PresidentOptions
    standing: list[int] = []  # The order in which the last hand was finished.
    finished: list[int] = []
    passed: list[int] = []
    on_top: int | None = None  # Who played the cards to beat.
    exchanging: bool = False

    def deal_hand(self, felt: Felt) -> None:
        hands = games.hands_in_dealing_order(felt)
        felt.deal(felt.size("deck") // felt.seats, hands)
        if odd := felt.size("deck"):
            felt.deal(1, hands[:odd])
        self.finished, self.passed, self.on_top, self.exchanging = [], [], None, self.hand_number > 1
        self.to_act = self.standing[0] if self.exchanging else games.left_of(felt, felt.button)
        if self.exchanging:
            last = f"hand:{self.standing[-1]}"
            felt.move(last, f"hand:{self.to_act}", RANKING.lowest_first(felt.cards(last))[-EXCHANGED:])
            announce(felt, self.standing[-1], "owe", "the president the two best cards, for coming last", pause_s=2)

    def legal(self, felt: Felt) -> list[Legal]:
        hand, top = RANKING.lowest_first(felt.cards(f"hand:{self.to_act}")), felt.cards("trick")
        if self.exchanging:
            return [Legal("give", cards=codes_of(hand), count=EXCHANGED)]
        higher = [card for card in hand if not top or RANKING.strength(card) > RANKING.strength(top[0])]
        alike = [codes_of(cards) for _, cards in groupby(higher, RANKING.strength)]
        sizes = [len(top)] if top else [1, 2, 3, 4]
        sets = [list(cards) for rank in alike for size in sizes for cards in combinations(rank, size)]
        return ([Legal("play", sets=sets)] if sets else []) + ([Legal("pass")] if top else [])

    def default(self, felt: Felt, legal: list[Legal]) -> Action:
        return legal[-1].least()

    def prompt(self, felt: Felt) -> str:
        if self.exchanging:
            return f"Give {name_of(self.standing[-1])} any two cards back."
        top = " ".join(f"{card:symbol}" for card in felt.cards("trick"))
        if not top:
            return "Your lead. Pick cards of one rank."
        return f"Beat {top}, or pass." if self.legal(felt)[0].sets else f"You cannot beat {top}."

    def act(self, felt: Felt, action: Action) -> None:
        assert self.to_act is not None
        seat, hand = self.to_act, f"hand:{self.to_act}"
        if action.action == "give":
            self.to_act, self.exchanging = self.standing[-1], False
            felt.move(hand, f"hand:{self.to_act}", cards_of(action))
            return
        if action.action == "pass":
            self.passed.append(seat)
        else:
            felt.move("trick", "played", up=True)
            felt.move(hand, "trick", cards_of(action), up=True)
            self.on_top = seat
            if not felt.size(hand):
                announce(felt, seat, "go", f"out: {PLACES[len(self.finished)].lower()}")
                self.finished.append(seat)
        self._move_on(felt, seat)

    def _move_on(self, felt: Felt, seat: int) -> None:
        assert self.on_top is not None
        left = [each for each in games.clockwise_from(felt, seat + 1) if each not in self.finished]
        if len(left) == 1:
            self.finished += left
            self.standing = [*self.finished]
            self.score_hand(felt, [felt.seats - 1 - self.standing.index(each) for each in range(felt.seats)])
        elif rivals := [each for each in left if each not in self.passed and each != self.on_top]:
            self.to_act = rivals[0]
        else:
            announce(felt, self.on_top, "take", "the trick", pause_s=1)
            felt.move("trick", "played", up=True)
            self.to_act = next(each for each in games.clockwise_from(felt, self.on_top) if each in left)
            self.passed, self.on_top = [], None

    def public(self, felt: Felt) -> dict[str, Any]:
        own = ("standing", "finished", "passed", "on_top", "exchanging")
        return super().public(felt) | {name: getattr(self, name) for name in own}

    def display(self, felt: Felt) -> Display:
        labels = [Label(seat, PLACES[at], "" if at else "good") for at, seat in enumerate(self.finished)]
        if self.to_act is None:
            status = f"{name_of(self.finished[0])} came first" if self.finished else ""
            return Display(status=status, scoreboard=self.scoreboard(felt), labels=labels)
        labels += [Label(seat, "Passed") for seat in self.passed]
        return Display(
            centre=[] if self.exchanging else [Pile("trick", seat=self.on_top, spread=True, action="play")],
            status=f"{name_of(self.standing[0])} is president" if self.exchanging else "",
            scoreboard=self.scoreboard(felt),
            labels=labels,
        )

    @staticmethod
    def bot(turn: Turn[Any]) -> Action:
        """Sheds its lowest rank whole, and breaks one up only if it is a high one. It gives away low single cards."""
        held = Counter(card.code[0] for card in turn.hand)
        if turn.can("give"):
            spare = sorted(turn.hand, key=lambda card: RANKING.strength(card) + 4 * held[card.code[0]])
            return Action.of("give", cards=spare[:EXCHANGED])
        sets = (play.sets or []) if (play := turn.can("play")) else []
        good = [cards for cards in sets if len(cards) == held[cards[0][0]]]
        good += [cards for cards in sets if cards[0][0] in "KA2"]
        return Action("play", cards=good[0]) if good else turn.default
