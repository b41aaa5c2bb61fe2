"""The course of a hand of gin rummy: the first upcard, drawing and discarding, and the knock."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from cutcard import Card
from cutcard.about import About, ActionText, OptionText
from cutcard.display import Display, Pile, Row, name_of
from cutcard.turns import Action, Legal, codes_of
from cutcard_server.games import Felt, Options, ScoredGame, announce, cards_of, hands_in_dealing_order, left_of
from cutcard_server.games.gin import melds
from cutcard_server.games.gin.bot import thrifty
from cutcard_server.games.gin.likelihood import likelihood

HAND_CARDS = 10
KNOCK_LIMIT = 10
LAST_STOCK_CARDS = 2
MOST_TURNS = 200
"""Two players could take each other's discards for ever. After this many turns the hand is a draw."""

DISCARD = "discard"

Phase = Literal["offer", "forced_draw", "draw", "discard"]
Bonus = Annotated[int, Meta(ge=0, le=100)]


class GinOptions(Options, frozen=True, kw_only=True):
    target: Annotated[int, Meta(ge=1, le=1000)] = 100
    gin_bonus: Bonus = 25
    undercut_bonus: Bonus = 25
    oklahoma: bool = False


class Shown(Struct):
    """A hand as it was counted."""

    seat: int
    melds: list[list[str]]
    laid_off: list[str]
    unmatched: list[str]
    deadwood: int


class Gin(ScoredGame, kw_only=True):
    title: ClassVar[str] = "Gin rummy"
    seats: ClassVar[range] = range(2, 3)
    bot = staticmethod(thrifty)
    likelihood = staticmethod(likelihood)
    about: ClassVar[About] = About(
        summary="Draw and discard to make runs and sets, then knock",
        rules=[
            "Each player has ten cards. On your turn, take the top discard or draw from the stock, and then discard "
            "another card. A meld is three or more cards of one rank, or in a run of one suit, with the ace low.",
            "Cards outside your melds are deadwood: aces count 1, and court cards 10. With 10 or less after your "
            "discard, you may knock. The other player lays off cards on your melds, and you score the difference in "
            "deadwood. If they have no more than you, they undercut you and score the difference plus 25.",
            "With no deadwood you have gin: nothing can be laid off, and you score 25 more. The hand is a draw when "
            "two cards are left in the stock. The first to 100 wins. The dealer finds and counts all melds for you.",
        ],
        cards=["7h", "8h", "9h"],
        options={
            "target": OptionText("Play to"),
            "gin_bonus": OptionText("Bonus for gin"),
            "undercut_bonus": OptionText("Bonus for an undercut"),
            "oklahoma": OptionText(
                "Oklahoma", "The first upcard sets the most deadwood for a knock; an ace needs gin."
            ),
        },
        actions={
            "draw": ActionText("Draw", logged=False),
            "take": ActionText("Take the discard", logged=False),
            "pass": ActionText("Pass", "passes", "You pass"),
            "discard": ActionText("Discard", logged=False),
            "knock": ActionText("Knock", logged=False),
        },
        ends=True,
        ranks=melds.RANKS,
        pause_s=12,
    )

    options: GinOptions
    phase: Phase = "offer"
    knock_limit: int = KNOCK_LIMIT
    just_taken: str = ""
    known: list[list[str]] = []
    """By seat, the cards that it took from the discards and still holds."""
    turns: int = 0
    shown: list[Shown] = []
    """After a knock: the knocker's hand, then the other."""
    outcome: str = ""

    def deal_hand(self, felt: Felt) -> None:
        felt.deal(HAND_CARDS, hands_in_dealing_order(felt))
        felt.deal(1, [DISCARD], up=True)
        upcard = melds.points_of(melds.set_of(felt.cards(DISCARD)))
        self.knock_limit = KNOCK_LIMIT if not self.options.oklahoma else 0 if upcard == 1 else upcard
        self.phase, self.just_taken, self.known, self.turns = "offer", "", [[], []], 0
        self.shown, self.outcome, self.to_act = [], "", left_of(felt, felt.button)

    def _discards(self, felt: Felt) -> dict[str, int]:
        """The cards that may be discarded, each with the deadwood that it leaves. The least comes first."""
        left = melds.choices_without_each(melds.set_of(felt.cards(f"hand:{self.to_act}")))
        best_first = sorted(left, key=lambda each: each[1])
        return {code: deadwood for bit, deadwood, _ in best_first if (code := melds.CODES[bit]) != self.just_taken}

    def legal(self, felt: Felt) -> list[Legal]:
        if self.phase != "discard":
            names = {"offer": ("pass", "take"), "forced_draw": ("draw",), "draw": ("draw", "take")}[self.phase]
            return [Legal(name) for name in names]
        discards = self._discards(felt)
        knocks = [code for code, deadwood in discards.items() if deadwood <= self.knock_limit]
        return [Legal("discard", cards=list(discards)), *([Legal("knock", cards=knocks)] if knocks else [])]

    def prompt(self, felt: Felt) -> str:
        if self.phase == "discard":
            code, deadwood = next(iter(self._discards(felt).items()))
            if deadwood > self.knock_limit:
                return f"Pick a card to discard. Your least deadwood is {deadwood}."
            leaves = f"leaves {deadwood}" if deadwood else "is gin"
            return f"Pick a card, then discard or knock. Knocking with the {Card.parse(code):symbol} {leaves}."
        deadwood = melds.least_deadwood(melds.set_of(felt.cards(f"hand:{self.to_act}")))
        top = f"{felt.cards(DISCARD)[-1]:symbol}"
        asks = {"offer": f"Take the {top}, or pass.", "forced_draw": "Draw.", "draw": f"Draw, or take the {top}."}
        return f"{asks[self.phase]} Deadwood {deadwood}."

    def act(self, felt: Felt, action: Action) -> None:
        assert self.to_act is not None
        seat, hand = self.to_act, f"hand:{self.to_act}"
        if action.action == "pass":
            self.phase, self.to_act = "forced_draw" if seat == felt.button else "offer", left_of(felt, seat)
        elif action.action == "draw":
            felt.deal(1, [hand])
            self.phase = "discard"
        elif action.action == "take":
            top = felt.cards(DISCARD)[-1]
            felt.move(DISCARD, hand, [top])
            self.phase, self.just_taken = "discard", top.code
            self.known[seat].append(top.code)
        else:
            felt.move(hand, DISCARD, cards_of(action), up=action.action == "discard")
            self.phase, self.just_taken, self.to_act, self.turns = "draw", "", left_of(felt, seat), self.turns + 1
            if action.action == "knock":
                self._knock(felt, seat, self.to_act)
                return
            self.known[seat] = [code for code in self.known[seat] if code not in (action.cards or ())]
            if felt.size("deck") <= LAST_STOCK_CARDS or self.turns >= MOST_TURNS:
                self.outcome = "Nobody knocked, so the hand is a draw"
                felt.announce(self.outcome, result=True)
                self.score_hand(felt, [0, 0])

    def _knock(self, felt: Felt, knocker: int, defender: int) -> None:
        hands = [melds.set_of(felt.cards(f"hand:{seat}")) for seat in (knocker, defender)]
        own, other, laid_off = melds.showdown(*hands)
        for seat, hand, counted, off in ((knocker, hands[0], own, 0), (defender, hands[1], other, laid_off)):
            felt.move(f"hand:{seat}", f"shown:{seat}", melds.cards_in(hand), up=True)
            groups = [_codes(group) for group in counted.groups]
            unmatched = _codes(hand - sum(counted.groups) - off)
            self.shown.append(Shown(seat, groups, _codes(off), unmatched, counted.deadwood))
        if not own.deadwood:
            winner, bonus, how = knocker, self.options.gin_bonus, "gin"
        elif own.deadwood < other.deadwood:
            winner, bonus, how = knocker, 0, "a knock"
        else:
            winner, bonus, how = defender, self.options.undercut_bonus, "an undercut"
        lower, higher = sorted([own.deadwood, other.deadwood])
        points = higher - lower + bonus
        working = f"{points} for {how}: {higher} - {lower}" + (f" + {bonus}" if bonus else "")
        announce(felt, knocker, *(("knock", f"with {own.deadwood}") if own.deadwood else ("have", "gin")))
        announce(felt, winner, "score", working, result=True)
        self.outcome = f"{name_of(winner)} scored {working}"
        parts = [(f"{how}, with deadwood {lower} against {higher}", higher - lower), ("the bonus", bonus)]
        self.score_hand(felt, [parts[: 2 if bonus else 1] if seat == winner else 0 for seat in (0, 1)])

    def groups(self, felt: Felt, seat: int) -> list[list[str]]:
        return _best_melds(melds.set_of(felt.cards(f"hand:{seat}")))

    def public(self, felt: Felt) -> dict[str, Any]:
        return super().public(felt) | {"phase": self.phase, "knock_limit": self.knock_limit, "known": self.known}

    def display(self, felt: Felt) -> Display:
        board = self.scoreboard(felt)
        if self.to_act is None:
            return Display(centre=[_row_of(each) for each in self.shown], status=self.outcome, scoreboard=board)
        discard_action = "discard" if self.phase == "discard" else "take"
        return Display(
            centre=[Pile("deck", "Stock", action="draw"), Pile(DISCARD, "Discards", action=discard_action)],
            status=f"Knock with {self.knock_limit} or less" if self.knock_limit else "Only gin ends this hand",
            scoreboard=board,
        )


def _codes(cards: int) -> list[str]:
    return codes_of(melds.cards_in(cards))


@lru_cache(maxsize=1024)  # A hand is asked for at each of the other seat's turns too.
def _best_melds(hand: int) -> list[list[str]]:
    return [_codes(group) for group in melds.best_melds(hand).groups]


def _row_of(hand: Shown) -> Row:
    named = [("Set" if meld[0][0] == meld[1][0] else "Run", meld) for meld in hand.melds]
    named += [each for each in (("Laid off", hand.laid_off), (f"Deadwood {hand.deadwood}", hand.unmatched)) if each[1]]
    note = "" if hand.deadwood else "No deadwood"
    groups, captions = [cards for _, cards in named], [caption for caption, _ in named]
    return Row("", groups, hand.seat, note, captions=captions, loose=bool(hand.unmatched))
