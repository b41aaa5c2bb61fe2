"""A hand of poker from the blinds to the payout."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar, cast

from msgspec import field
from msgspec.structs import replace

from cutcard import Pack
from cutcard.about import About
from cutcard.errors import BadMessage
from cutcard.turns import Action, Answer, Hint, Legal, Turn
from cutcard_server.engine.plugin.interface import Felt, Game, Schedule
from cutcard_server.games.kit.wording import announce
from cutcard_server.games.poker import straddling
from cutcard_server.games.poker.about import ABOUT, with_the_rest
from cutcard_server.games.poker.betting import Betting
from cutcard_server.games.poker.blinds import Forced, Rotation, clockwise
from cutcard_server.games.poker.bot import sensible_bot
from cutcard_server.games.poker.evaluator import WELL_KNOWN, Evaluator
from cutcard_server.games.poker.options import FORCED_BETS, PokerOptions
from cutcard_server.games.poker.pots import announce_pot, pots_of, shares, won_pots
from cutcard_server.games.poker.public import HoldemPublic, Pot, Result, ShownHand, Street
from cutcard_server.games.poker.showing import Unshown

MOST_ACTIONS_LISTED = 200
"""Deep stacks can raise each other almost for ever, and the list is sent with every turn, so only the latest stay."""

MOST_SEATS = 10
BOARD_AND_BURNS = 8

_STREET_BY_BOARD: dict[int, Street] = {3: "flop", 4: "turn", 5: "river"}


class Poker(Game, kw_only=True):
    """Subclass this, and give it a `title` and whichever of `hole_cards`, `evaluator` and `most_to_bet` differ."""

    hole_cards: ClassVar[int] = 2
    evaluator: ClassVar[Evaluator] = Evaluator()

    seats: ClassVar[range] = range(2, MOST_SEATS + 1)
    about: ClassVar[About] = ABOUT
    adjustable_options: ClassVar[tuple[str, ...]] = (*FORCED_BETS, "straddle", "auto_muck", "new_players")
    gathers_when_idle: ClassVar[bool] = True
    can_be_sampled: ClassVar[bool] = False  # Who owes a blind or means to straddle is not public.

    options: PokerOptions
    rotation: Rotation = field(default_factory=Rotation)
    betting: Betting = field(default_factory=Betting)
    street: Street | None = None
    started_with: list[int] = field(default_factory=list)
    all_in: list[int] = field(default_factory=list)
    actions: list[list[Any]] = field(default_factory=list)
    shown: list[int] = field(default_factory=list)
    result: Result | None = None
    waiting_for_big_blind: list[int] = field(default_factory=list)
    straddlers: dict[int, int] = field(default_factory=dict)
    unshown: Unshown = field(default_factory=Unshown)

    def __init_subclass__(cls) -> None:
        """A game has the words and the looks of poker where its `about` is silent, and no more seats than cards."""
        for name, kind in {"hole_cards": int, "evaluator": Evaluator, "about": About, "seats": Sequence}.items():
            if not isinstance(getattr(cls, name), kind):
                raise TypeError(f"declare `{name}` as ClassVar[{kind.__name__}], and give it a value of that type")
        most = (len(Pack.of(cls.evaluator.pack).cards) - BOARD_AND_BURNS) // max(1, cls.hole_cards)
        if cls.hole_cards < (cls.evaluator.from_hole or 1) or most < cls.seats[0]:
            raise ValueError("`hole_cards` must be at least 1 and `from_hole`, and leave enough cards for the board")
        is_well_known = (cls.hole_cards, cls.evaluator) in WELL_KNOWN.values() and cls.most_to_bet is Poker.most_to_bet
        about = cls.about if "about" in vars(cls) else replace(cls.about, featured=False)
        cls.about = with_the_rest(about, cls.evaluator, has_phh=is_well_known)
        cls.seats = range(cls.seats[0], min(cls.seats[-1], most) + 1)

    def most_to_bet(self, high: int, least: int, pot: int) -> int | None:
        """The most that the seat to act may bet or raise to, or None for all its chips. It is not asked with no limit.

        `high` is the bet to match, `least` the smallest bet or raise, and `pot` a raise by the size of the pot.
        """
        return pot if self.options.limit == "pot" else least

    @classmethod
    def bot(cls, turn: Turn[HoldemPublic]) -> Answer:
        return sensible_bot(turn, cls.evaluator)

    def pack(self) -> Pack:
        return Pack.of(self.evaluator.pack)

    def cost_of_a_hand(self) -> int:
        options = self.options
        return options.big_blind * (2 if options.straddle == "always" else 1) + options.ante + options.big_blind_ante

    def tournament_schedule(self) -> Schedule | None:
        try:
            return self.options.schedule()
        except ValueError as error:
            raise BadMessage(f"options: {error}") from None

    def seats_to_deal(self, felt: Felt, ready: list[int]) -> list[int]:
        if self.options.new_players != "wait":
            self.waiting_for_big_blind = []
            return ready
        big = self.rotation.next_big(ready)
        waiting = [seat for seat in ready if seat != big and self.rotation.is_new(felt.players[seat])]
        self.waiting_for_big_blind = waiting if len(ready) - len(waiting) >= 2 else []
        return [seat for seat in ready if seat not in self.waiting_for_big_blind]

    def begin(self, felt: Felt, players: list[int]) -> None:
        by_seat = {seat: felt.players[seat] or 0 for seat in players}
        felt.button = self.rotation.advance(by_seat, felt.button, newcomers_post=self.options.new_players == "post")
        order, forced = clockwise(players, felt.button), self.forced_bets(felt, by_seat)
        self.street, self.started_with, self.result = "preflop", felt.chips.copy(), None
        self.all_in, self.actions, self.shown, self.unshown = [], [], [], Unshown()
        self.betting = Betting(players=order, bets=[0] * felt.seats, paid=[0] * felt.seats)
        self.betting.least_bet, self.betting.big_bet = forced.least_bet, forced.big_bet
        felt.shuffle()
        if forced.antes:
            self._post_antes(felt, forced)
        high = 0
        for seat, name, blind in forced.blinds:
            high = max(high, blind)
            if posted := self.betting.put(felt.chips, seat, blind):
                self._log_action(felt, seat, name, posted)
                announce(felt, seat, "post", _blind_in_words(name, posted))
        felt.deal(self.hole_cards, [f"hand:{seat}" for seat in order])
        self.betting.open(felt.chips, forced.last, high, forced.straddle)
        self._advance(felt)

    def forced_bets(self, felt: Felt, players: dict[int, int]) -> Forced:
        options, small, big = self.options, self.rotation.small, self.rotation.big
        assert big is not None
        blinds = [] if small is None else [(small, "small_blind", options.small_blind)]
        blinds.append((big, "big_blind", options.big_blind))
        for seat in self.rotation.collect_missed(players):
            blinds.append((seat, "missed_blind", options.big_blind))
        ante = options.ante or options.big_blind_ante
        antes = dict.fromkeys(players if options.ante else [big], ante) if ante else {}
        last, straddle = big, 0
        if options.straddle != "off" and len(players) > 2:
            seat = clockwise(list(players), big)[0]
            if straddling.will_straddle(felt, seat, options, self.straddlers):
                last, straddle = seat, 2 * options.big_blind
                blinds = [*(blind for blind in blinds if blind[0] != seat), (seat, "straddle", straddle)]
        return Forced(
            antes=antes,
            matched_antes=options.ante > 0,
            blinds=blinds,
            last=last,
            least_bet=options.big_blind,
            straddle=straddle,
            big_bet=2 * options.big_blind if options.limit == "fixed" else 0,
        )

    def _post_antes(self, felt: Felt, forced: Forced) -> None:
        betting = self.betting
        for seat, ante in forced.antes.items():
            if self.options.big_blind_ante:  # A big blind that cannot pay both pays the blind first.
                ante = min(ante, max(0, felt.chips[seat] - self.options.big_blind))
            if posted := betting.put(felt.chips, seat, ante):
                self._log_action(felt, seat, "ante", posted)
        if any(betting.bets):
            felt.announce(f"Antes put {sum(betting.bets):,} in the pot")
        if forced.matched_antes:
            self._collect(felt)
        else:
            betting.collect_as_dead()

    def on_seat_left(self, felt: Felt, seat: int) -> None:
        """A leaver folds at once. One who is all in has nothing left to decide, and stays in the hand."""
        if seat not in self.betting.live() or seat in self.all_in or self.street == "showdown":
            return
        self.betting.fold_out_of_turn(seat)
        self._log_action(felt, seat, "fold")
        announce(felt, seat, "fold")
        self._throw_in(felt, seat)
        self._advance(felt)

    def legal(self, felt: Felt) -> list[Legal]:
        if self.street == "showdown":
            return [Legal("muck"), Legal("show")]
        return self.betting.legal(felt.chips, None if self.options.limit == "no" else self.most_to_bet)

    def default(self, felt: Felt, legal: list[Legal]) -> Action:
        return Action(legal[0].action)  # Check, fold or muck: whichever is legal is listed first.

    def act(self, felt: Felt, action: Action) -> None:
        seat = self.to_act
        assert seat is not None
        if self.street == "showdown":
            (self.show if action.action == "show" else self.muck)(felt, self.betting.waiting.pop(0))
            self._show_in_turn(felt)
            return
        self.betting.act(felt.chips, action.action, action.amount or 0)
        self._log_action(felt, seat, action.action, action.amount or 0)
        if action.action == "fold":
            self._throw_in(felt, seat)
        elif not felt.chips[seat]:
            announce(felt, seat, "be", "all in")
        self._advance(felt)

    def _throw_in(self, felt: Felt, seat: int) -> None:
        self.unshown.keep(felt, seat)
        felt.move(f"hand:{seat}", "muck")

    def _log_action(self, felt: Felt, seat: int, action: str, amount: int = 0) -> None:
        self.actions.append([self.street or "", seat, action, amount])
        if len(self.actions) > MOST_ACTIONS_LISTED:
            del self.actions[0]
        if amount and not felt.chips[seat]:
            self.all_in.append(seat)

    def _advance(self, felt: Felt) -> None:
        """Give the next seat its turn, or else end the round of betting."""
        betting = self.betting
        if not betting.waiting:
            self._collect(felt)
            live = betting.live()
            if len(live) == 1:
                self.unshown.keep(felt, live[0])
                self.pay(felt)
                return
            if self.street == "river" or len([seat for seat in live if felt.chips[seat]]) < 2:
                self.street = "showdown"
                self.show_down(felt)
                return
            self.street = _STREET_BY_BOARD[self.deal_street(felt)]
            if betting.big_bet and self.street == "turn":
                betting.least_bet = betting.big_bet
            betting.open(felt.chips, betting.players[-1])
        self.to_act = betting.waiting[0]

    def _collect(self, felt: Felt) -> None:
        seat, uncalled = self.betting.collect(felt.chips)
        if uncalled:
            self.all_in = [other for other in self.all_in if other != seat]
            announce(felt, seat, "take", f"back {uncalled:,}, uncalled")

    def deal_street(self, felt: Felt) -> int:
        """Burn a card, deal the flop, the turn or the river, and return the size of the board."""
        felt.deal(1, ["muck"])
        felt.deal(1 if felt.size("board") else 3, ["board"], packet=3, up=True)
        return felt.size("board")

    def show_down(self, felt: Felt) -> None:
        """The betting is over. The last aggressor shows first, or else the first seat from the button's left."""
        betting, live = self.betting, self.betting.live()
        first = live.index(betting.aggressor) if betting.aggressor in live else 0
        betting.waiting = live[first:] + live[:first]
        if any(seat in self.all_in for seat in live):
            # With a player all in, every hand is turned up before the rest of the board comes.
            while betting.waiting:
                self.show(felt, betting.waiting.pop(0))
            while felt.size("board") < 5:
                self.deal_street(felt)
        self._show_in_turn(felt)

    def _show_in_turn(self, felt: Felt) -> None:
        waiting = self.betting.waiting
        best = max([self._strength(felt, seat) for seat in self.shown], default=None) if waiting else None
        while waiting:
            seat = waiting[0]
            own = self._strength(felt, seat)
            if best is None or own >= best:
                best = own
                self.show(felt, seat)
            elif self.options.auto_muck:
                self.muck(felt, seat)
                announce(felt, seat, "muck")
            else:
                self.to_act = seat
                return
            del waiting[0]
        self.pay(felt)

    def _strength(self, felt: Felt, seat: int) -> int:
        return self.evaluator.strength(felt.cards(f"hand:{seat}"), felt.cards("board"))

    def show(self, felt: Felt, seat: int) -> None:
        felt.move(f"hand:{seat}", f"hand:{seat}", up=True)
        self.shown.append(seat)
        self._log_action(felt, seat, "show")

    def muck(self, felt: Felt, seat: int) -> None:
        self._throw_in(felt, seat)
        self.betting.out.append(seat)
        self._log_action(felt, seat, "muck")

    def pay(self, felt: Felt) -> None:
        """Give each pot to the best hand shown for it, and end the hand."""
        hands: list[ShownHand] = []
        for seat in self.shown:
            name, best = self.evaluator.describe(felt.cards(f"hand:{seat}"), felt.cards("board"))
            hands.append({"seat": seat, "name": name, "best": [card.code for card in best]})
            announce(felt, seat, "have", name)
        pots = won_pots(pots_of(self.betting), {seat: self._strength(felt, seat) for seat in self.shown}, hands)
        won = [0] * felt.seats
        for pot in pots:
            announce_pot(felt, pot)
            for seat, share in shares(pot):
                won[seat] += share
                felt.chips[seat] += share
        self.result = {"won": won, "pots": pots, "hands": hands}
        self.winnings = {seat: felt.chips[seat] - self.started_with[seat] for seat in self.betting.players}
        self.to_act = None

    def hint(self, felt: Felt, seat: int) -> Hint:
        if len(hole := felt.cards(f"hand:{seat}")) < self.hole_cards or seat in self.betting.out:
            return Hint()
        name, best = self.evaluator.describe(hole, felt.cards("board"))
        return Hint(f"You have {name}", [card.code for card in best])

    def out_of_turn(self, felt: Felt, seat: int) -> list[Legal]:
        is_gathered = felt.size("deck") == len(self.pack().cards)
        showing = self.unshown.legal(felt, seat) if self.result and not is_gathered else []
        return showing + straddling.legal(felt, seat, self.options, self.straddlers)

    def act_out_of_turn(self, felt: Felt, seat: int, action: Action) -> None:
        if action.cards:
            self.unshown.show(felt, seat, action.cards, self.hole_cards)
        else:
            wants_to = action.action == "straddle"
            self.straddlers = straddling.after_asking(felt, seat, self.options, self.straddlers, to=wants_to)

    def public(self, felt: Felt) -> dict[str, Any]:
        betting = self.betting
        collected = 0 if self.result else betting.dead + sum(betting.paid)
        pots: list[Pot] = pots_of(betting) if collected else []
        state: HoldemPublic = {
            "street": self.street,
            "players": betting.players,
            "small_blind_seat": self.rotation.small,
            "big_blind_seat": self.rotation.big,
            "pot": collected + sum(betting.bets),
            "pots": pots,
            "bets": betting.bets or [0] * felt.seats,
            "folded": _flags(betting.out, felt.seats),
            "all_in": _flags(self.all_in, felt.seats),
            "actions": self.actions,
            "result": self.result,
        }
        if self.waiting_for_big_blind:
            state["waiting_for_big_blind"] = self.waiting_for_big_blind
        return cast("dict[str, Any]", state)

    @staticmethod
    def upgrade_stored(stored: dict[str, Any], players: list[int | None]) -> dict[str, Any]:
        """Format 1 remembers seats in `known` and `missed`, where the rotation now remembers players."""
        rotation = stored.get("rotation", {})
        for seat in rotation.pop("known", ()):
            if players[seat] is not None:
                rotation.setdefault("last_seats", {}).setdefault(players[seat], seat)
        for seat in rotation.pop("missed", ()):
            if players[seat] is not None:
                rotation.setdefault("owing", []).append(players[seat])
        return stored


@lru_cache(maxsize=256)
def _blind_in_words(name: str, amount: int) -> str:
    return f"the {name.replace('_', ' ')}, {amount:,}"


def _flags(chosen: list[int], seats: int) -> list[bool]:
    """For each seat, whether it is one of these."""
    flags = [False] * seats
    for seat in chosen:
        flags[seat] = True
    return flags
