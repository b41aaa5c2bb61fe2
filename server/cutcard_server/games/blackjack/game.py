"""The course of a hand of blackjack: bets, insurance, each spot's play, and settling."""

from collections.abc import Mapping
from typing import Any, ClassVar, cast

from msgspec import field

from cutcard import Pack
from cutcard.about import About, ActionText, OptionText
from cutcard.turns import Action, Legal
from cutcard.wording import listed
from cutcard_server.engine.plugin.interface import Felt, Game
from cutcard_server.games.blackjack.counting import POINTS, Count, Spot, payout
from cutcard_server.games.blackjack.house import BlackjackOptions, House, cards_last_another_split
from cutcard_server.games.blackjack.public import BlackjackPublic, Phase
from cutcard_server.games.blackjack.strategy import basic_strategy
from cutcard_server.games.kit.wording import announce

MOST_SPOTS_A_SEAT = 4

READING_S = 2
"""The time that the dealer's last cards take to land, which is added to the pause between hands."""

_STAND, _HIT, _DOUBLE, _SPLIT, _SURRENDER = map(Legal, ("stand", "hit", "double", "split", "surrender"))


class Blackjack(Game, kw_only=True):
    """Each list of legal actions starts with the harmless one, which makes it the default."""

    title: ClassVar[str] = "Blackjack"
    seats: ClassVar[range] = range(1, 8)
    can_be_sampled: ClassVar[bool] = False  # The shoe carries over from hand to hand.
    bot = staticmethod(basic_strategy)
    about: ClassVar[About] = About(
        summary="Beat the dealer without passing 21",
        rules=[
            "Bet, and get two cards. Court cards count 10, and an ace 1 or 11. You win your bet if you end nearer to "
            "21 than the dealer, and lose it at once if you pass 21. Blackjack, which is 21 in the first two cards, "
            "pays 3 to 2.",
            "Hit to take a card, and stand to stop. On your first two cards you may double your bet for exactly one "
            "more card, or split two cards of equal value into two hands, up to four. Split aces get one card each.",
            "If the dealer shows an ace, you may take insurance. It costs half your bet, and pays 2 to 1 if the dealer "
            "has blackjack. The dealer plays last, and draws to 17.",
        ],
        cards=["Kd", "Ac"],
        options={
            "min_bet": OptionText("Smallest bet"),
            "max_bet": OptionText("Largest bet"),
            "decks": OptionText("Decks"),
            "penetration": OptionText("Percent of the shoe dealt", zero="A fresh shoe each hand"),
            "hit_soft_17": OptionText("The dealer hits soft 17"),
            "surrender": OptionText("Allow surrender", "Give up half the bet instead of playing the first two cards."),
            "six_to_five": OptionText("Blackjack pays 6 to 5"),
        },
        actions={
            "bet": ActionText("Bet", "bets", "You bet"),
            "insure": ActionText("Insure", "takes insurance for", "You take insurance for"),
            "decline": ActionText("Decline", "declines insurance", "You decline insurance"),
            "hit": ActionText("Hit", "hits", "You hit"),
            "stand": ActionText("Stand", "stands", "You stand"),
            "double": ActionText("Double", "doubles", "You double"),
            "split": ActionText("Split", "splits", "You split"),
            "surrender": ActionText("Surrender", "surrenders", "You surrender"),
        },
        layout="layout.js",
        terminal="terminal",
    )
    adjustable_options: ClassVar[tuple[str, ...]] = ("min_bet", "max_bet")
    match_options: ClassVar[Mapping[str, object]] = {"penetration": 0}  # Or one more hit would change all later deals.
    bot_names: ClassVar[Mapping[str, str]] = {"basic": "basic strategy"}

    options: BlackjackOptions
    phase: Phase = "waiting"
    house: House = field(default_factory=lambda: House(Count()))
    waiting: list[int] = field(default_factory=list)
    """The seats yet to be asked for a bet, or about insurance."""
    spots: list[Spot] = field(default_factory=list)
    """In the order of play."""
    at: int = 0
    """The index of the spot being played."""
    insurance: dict[int, int] = field(default_factory=dict)

    def pack(self) -> Pack:
        return Pack.of(decks=self.options.decks)

    def stake(self) -> int:
        return self.options.min_bet

    def begin(self, felt: Felt, players: list[int]) -> None:
        self.house.clear(felt, self.spots, self.options)
        self.phase, self.spots, self.at, self.insurance = "betting", [], 0, {}
        self.to_act, *self.waiting = players

    def legal(self, felt: Felt) -> list[Legal]:
        assert self.to_act is not None
        options, chips = self.options, felt.chips[self.to_act]
        if self.phase == "betting":
            most = min(options.max_bet, chips - chips % options.bet_step)
            return [Legal("bet", options.min_bet, most, options.bet_step)]
        if self.phase == "insurance":
            price = self._spots_of(self.to_act)[0].bet // 2
            return [Legal("decline"), Legal("insure", price, price)]
        spot, legal = self.spots[self.at], [_STAND, _HIT]
        if spot.cards == 2:
            if chips >= spot.bet:
                legal += [_DOUBLE, _SPLIT] if self._may_split(felt, spot) else [_DOUBLE]
            if options.surrender and not spot.split:
                legal.append(_SURRENDER)
        return legal

    def act(self, felt: Felt, action: Action) -> None:
        seat, amount = self.to_act, action.amount or 0
        assert seat is not None
        felt.chips[seat] -= amount
        if self.phase == "playing":
            self._play(felt, self.spots[self.at], action.action)
            self._next_spot(felt)
            return
        if self.phase == "betting":
            self.spots.append(Spot(seat=seat, pile=f"spot1:{seat}", bet=amount))
            if not self.waiting:
                self._deal(felt)
        elif amount:
            self.insurance[seat] = amount
        if self.waiting:
            self.to_act = self.waiting.pop(0)
        else:
            self._peek(felt)

    def public(self, felt: Felt) -> dict[str, Any]:
        dealer, settled = self.house.dealer, self.phase == "settled"
        public: BlackjackPublic = {
            "phase": self.phase,
            "spots": [[] for _ in range(felt.seats)],
            "spot": None,
            "insurance": [0] * felt.seats,
            "dealer_total": dealer.total,
            "dealer_soft": dealer.soft,
            "dealer_result": None,
            "cut_card_out": self.house.cut_card_out,
        }
        for index, spot in enumerate(self.spots):
            own = public["spots"][spot.seat]
            if index == self.at and self.phase == "playing":
                public["spot"] = len(own)
            own.append(spot.public())
        for seat, price in self.insurance.items():
            public["insurance"][seat] = price
        if settled and self.insurance:
            public["insurance_won"] = [self._insurance_won(seat) for seat in range(felt.seats)]
        if settled:
            public["dealer_result"] = "blackjack" if dealer.natural else "bust" if dealer.total > 21 else "stand"
        return cast("dict[str, Any]", public)

    def _spots_of(self, seat: int) -> list[Spot]:
        return [spot for spot in self.spots if spot.seat == seat]

    def _may_split(self, felt: Felt, spot: Spot) -> bool:
        first, second = felt.cards(spot.pile)
        return (
            POINTS[first.code] == POINTS[second.code]
            and len(self._spots_of(spot.seat)) < MOST_SPOTS_A_SEAT
            and cards_last_another_split(self.spots, self.options.decks)
        )

    def _deal(self, felt: Felt) -> None:
        self.house.deal(felt, self.spots)
        for spot in self.spots:
            if spot.natural:
                announce(felt, spot.seat, "have", "blackjack")
        if self.house.dealer.soft:
            self.phase = "insurance"
            self.waiting = [spot.seat for spot in self.spots if felt.chips[spot.seat] >= spot.bet // 2]

    def _peek(self, felt: Felt) -> None:
        if self.house.has_natural(felt):
            self._settle(felt, draw=False)
            return
        if self.house.dealer.total >= 10:
            felt.announce("The dealer peeks, and has no blackjack")
        self.phase = "playing"
        self._next_spot(felt)

    def _play(self, felt: Felt, spot: Spot, action: str) -> None:
        if action in ("double", "split"):
            felt.chips[spot.seat] -= spot.bet
        if action == "split":
            self._split(felt, spot)
            return
        spot.done = action != "hit"
        if action == "surrender":
            spot.result = "surrender"
        elif action != "stand":
            if action == "double":
                spot.bet, spot.doubled = spot.bet * 2, True
            self.house.draw(felt, spot.pile, spot)
            if spot.total > 21:
                spot.result = "bust"
                announce(felt, spot.seat, "bust", f"with {spot.total}")

    def _split(self, felt: Felt, spot: Spot) -> None:
        """The second card starts the seat's next spot. Each gets another card when its turn comes."""
        own = self._spots_of(spot.seat)
        kept = Spot(seat=spot.seat, pile=spot.pile, bet=spot.bet, split=True)
        new = Spot(seat=spot.seat, pile=f"spot{len(own) + 1}:{spot.seat}", bet=spot.bet, split=True)
        first, second = felt.cards(spot.pile)
        felt.move(kept.pile, new.pile, [second], up=True)
        kept.add(first)
        new.add(second)
        self.spots.insert(self.spots.index(own[-1]) + 1, new)
        self.spots[self.at] = kept

    def _next_spot(self, felt: Felt) -> None:
        """Give the turn to the first spot that has a choice, or else finish the hand."""
        while self.at < len(self.spots):
            spot = self.spots[self.at]
            if spot.cards == 1:
                spot.done = spot.soft  # A split ace gets one card.
                self.house.draw(felt, spot.pile, spot)
            if not spot.done and spot.total < 21:
                self.to_act = spot.seat
                return
            spot.done = True
            self.at += 1
        self._settle(felt, draw=any(not (spot.result or spot.natural) for spot in self.spots))

    def _settle(self, felt: Felt, *, draw: bool) -> None:
        self.house.play(felt, self.options, draw=draw)
        dealer = self.house.dealer
        ending = "has blackjack" if dealer.natural else f"{'busts with' if dealer.total > 21 else 'has'} {dealer.total}"
        felt.announce(f"The dealer {ending}", result=True, pause_s=READING_S)
        for spot in self.spots:
            spot.result = spot.against(dealer)
            spot.won = payout(spot.result, spot.bet, six_to_five=self.options.six_to_five)
            self._pay(felt, spot.seat, spot.bet, spot.won)
        for seat, price in self.insurance.items():
            won = self._insurance_won(seat)
            self._pay(felt, seat, price, won)
            announce(felt, seat, "win" if won > 0 else "lose", f"{abs(won):,} on insurance", result=True)
        for seat, won in self.winnings.items():
            overall = " overall" if seat in self.insurance else ""
            own = self._spots_of(seat)
            if len(own) > 1:
                overall += f": {listed([f'{spot.won:+,}' if spot.won else 'a push' for spot in own])}"
            elif own[0].natural:
                overall += " with blackjack"
            if won:
                announce(felt, seat, "win" if won > 0 else "lose", f"{abs(won):,}{overall}", result=True)
            else:
                announce(felt, seat, "break", f"even{overall}", result=True)
        self.phase, self.to_act = "settled", None

    def _insurance_won(self, seat: int) -> int:
        return self.insurance.get(seat, 0) * (2 if self.house.dealer.natural else -1)

    def _pay(self, felt: Felt, seat: int, bet: int, won: int) -> None:
        felt.chips[seat] += bet + won
        self.winnings[seat] = self.winnings.get(seat, 0) + won
