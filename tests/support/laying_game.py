"""A plug-in with sets, several forms of one action and a refusal. At a practice table seat 0 holds `HAND`."""

from itertools import combinations

from cutcard.about import About, ActionText
from cutcard.display import Display, Pile
from cutcard.errors import IllegalAction
from cutcard.turns import Legal
from cutcard_server.games import Game, cards_of, codes_of

HAND = "4c 8s 9h 9s 9d Kh Kd"
KINGS_STAY = "kings stay in the hand"


def pairs_in(hand):
    return [codes_of(pair) for pair in combinations(hand, 2) if pair[0].rank == pair[1].rank]


class Laying(Game, kw_only=True):
    """Seat 0 takes three turns. It lays a pair, a low card, or an eight with a colour, and may not lay kings."""

    title = "Laying"
    seats = range(2, 3)
    about = About(actions={name: ActionText(name.title()) for name in ("pass", "lay", "bid", "show")})

    turns: int = 0

    def begin(self, felt, players):
        felt.stacked = HAND
        felt.shuffle()
        felt.deal(7, ["hand:0"])
        felt.deal(7, ["hand:1"])
        self.to_act, self.turns = 0, 0

    def legal(self, felt):
        hand = felt.cards("hand:0")
        low, eights = ([card.code for card in hand if card.code[0] == rank] for rank in "48")
        forms = [Legal("lay", sets=pairs_in(hand)), Legal("lay", cards=low)]
        forms.append(Legal("lay", cards=eights, choices=["red", "black"]))
        return [Legal("pass"), *(each for each in forms if each.sets or each.cards)]

    def act(self, felt, action):
        felt.move("hand:0", "laid", cards := cards_of(action), up=True)
        if any(card.code[0] == "K" for card in cards):
            raise IllegalAction(self.refusal(felt))
        self.turns += 1
        if self.turns == 3:
            self.to_act, self.winnings = None, {0: 0, 1: 0}

    def refusal(self, felt):
        return KINGS_STAY

    def display(self, felt):
        return Display(centre=[Pile("laid", spread=True, action="lay")])


class Bidding(Laying, kw_only=True):
    def legal(self, felt):
        return [Legal("bid", 10, 50), Legal("bid", 100, 200, 10)]


class Showing(Laying, kw_only=True):
    """Seat 1 has the turn, and meanwhile seat 0 may show a pair, but not of kings."""

    def begin(self, felt, players):
        super().begin(felt, players)
        self.to_act = 1

    def legal(self, felt):
        return [Legal("pass")]

    def out_of_turn(self, felt, seat):
        pairs = pairs_in(felt.cards("hand:0")) if seat == 0 else []
        return [Legal("show", sets=pairs)] if pairs else []

    def act_out_of_turn(self, felt, seat, action):
        if action.cards[0][0] == "K":
            raise IllegalAction(self.refusal(felt))
        felt.move("hand:0", "laid", cards_of(action), up=True)

    def display(self, felt):
        return Display()
