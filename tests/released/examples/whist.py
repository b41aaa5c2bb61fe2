"""Whist: a whole game for the dealer, with its bot and its looks."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from cutcard.about import About, ActionText, OptionText
from cutcard.display import Display, Row, ScoreRow
from cutcard.turns import Action, Turn
from cutcard_server.games import Felt, Options, Ranking, TrickGame, TrickSense, hands_in_dealing_order, left_of

BOOK = 6


class WhistOptions(Options, frozen=True, kw_only=True):
    target: Annotated[int, Meta(ge=1, le=50)] = 5


class Whist(TrickGame, kw_only=True):
    title: ClassVar[str] = "Whist"
    seats: ClassVar[range] = range(4, 5)
    about: ClassVar[About] = About(
        summary="Take tricks with a partner",
        rules=[
            "Partners sit opposite. The dealer's last card is shown, and its suit is trump. Follow suit if you can.",
            "A side scores 1 for each trick after its sixth. The first side to 5 wins.",
        ],
        cards=["Ac", "Kc"],
        options={"target": OptionText("Play to")},
        actions={"play": ActionText("Play", logged=False)},
        teams=2,
        ends=True,
    )

    # With the fields of TrickGame, these are the whole state. The dealer stores them, and shows them to nobody.
    options: WhistOptions
    turned: str = ""

    def target(self) -> int:
        return self.options.target

    def deal_hand(self, felt: Felt) -> None:
        felt.deal(13, hands_in_dealing_order(felt))
        hand = f"hand:{felt.button}"
        last = felt.cards(hand)[-1]
        felt.move(hand, hand, [last], up=True)
        felt.announce(f"shows the {last:symbol}", felt.button, you=f"You show the {last:symbol}", pause_s=2)
        felt.move(hand, hand, [last])
        self.turned, self.trump = last.code, Ranking().suit_of(last)
        self.start_play(felt, left_of(felt, felt.button))

    def hand_points(self, felt: Felt) -> list[int]:
        return [max(0, tricks - BOOK) for tricks in self.by_side(felt, self.tricks_taken(felt))]

    def display(self, felt: Felt) -> Display:
        usual, tricks = super().display(felt), self.by_side(felt, self.tricks_taken(felt))
        if not self.turned:
            return usual
        return replace(
            usual,
            status=f"{self.side_name(felt, tricks.index(max(tricks)))} took {max(tricks)}" if self.hand_scores else "",
            scoreboard=self.scoreboard(felt, ScoreRow("Tricks", [*tricks])),
            details=[*usual.details, Row("Turned for trump", [[self.turned]], felt.button)],
        )

    @staticmethod
    def bot(turn: Turn[Any]) -> Action:
        sense = TrickSense(turn, Ranking(turn.public["trump"]))
        return Action.of("play", cards=sense.to_win(partner=(turn.seat + 2) % 4))
