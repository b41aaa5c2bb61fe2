"""A hand of hold'em from the blinds to the payout."""

from functools import lru_cache
from math import ceil
from typing import Annotated, Any, ClassVar, Literal, cast

from msgspec import Meta, field

from cutcard.about import About
from cutcard.errors import BadMessage
from cutcard.turns import Action, Legal
from cutcard_server.engine.plugin.interface import MOST_CHIPS, Chips, Felt, Game, Options, Schedule
from cutcard_server.games.holdem.about import ABOUT
from cutcard_server.games.holdem.betting import Betting
from cutcard_server.games.holdem.blinds import Forced, Rotation, clockwise
from cutcard_server.games.holdem.bot import sensible_bot
from cutcard_server.games.holdem.levels import MOST_LEVELS, levels_of, usual_minutes
from cutcard_server.games.holdem.pots import announce_pot, pots_of, shares, won_pots
from cutcard_server.games.holdem.public import HoldemPublic, Pot, Result, ShownHand, Street
from cutcard_server.games.holdem.strength import describe, strength
from cutcard_server.games.kit.wording import announce

MOST_ACTIONS_LISTED = 200
"""Deep stacks can raise each other almost for ever, and the list is sent with every turn, so only the latest stay."""

_STREET_BY_BOARD: dict[int, Street] = {3: "flop", 4: "turn", 5: "river"}

_FORCED_BETS = ("small_blind", "big_blind", "ante", "big_blind_ante")

SomeChips = Annotated[int, Meta(ge=1, le=MOST_CHIPS)]


class HoldemOptions(Options, frozen=True, kw_only=True):
    chips: SomeChips = 1000
    small_blind: Chips = 5
    big_blind: SomeChips = 10
    ante: Chips = 0
    """Paid by every player."""
    big_blind_ante: Chips = 0
    """Paid by the big blind alone, for the whole table."""
    auto_muck: bool = True
    """A beaten hand is mucked at the showdown without asking."""
    new_players: Literal["free", "post", "wait"] = "free"
    """Whether someone who comes after the first hand plays at once, posts a big blind, or waits for it."""
    tournament: Annotated[str, Meta(max_length=1_000)] = ""
    """The schedule of the blinds, which makes the table a tournament."""
    level_minutes: Annotated[float, Meta(ge=0, le=1_440)] = 0
    level_hands: Annotated[int, Meta(ge=0, le=10_000)] = 0
    rebuy_levels: Annotated[int, Meta(ge=0, le=MOST_LEVELS)] = 0

    def schedule(self) -> Schedule | None:
        if not self.tournament:
            return None
        if self.level_minutes and self.level_hands:
            raise ValueError("give level_minutes or level_hands, not both")
        if self.top_up or self.min_buy_in or self.max_buy_in or self.new_players != "free":
            raise ValueError("a tournament has no top_up, min_buy_in, max_buy_in or new_players")
        minutes = 0 if self.level_hands else self.level_minutes or usual_minutes(self.tournament)
        levels = levels_of(self.tournament, {name: getattr(self, name) for name in _FORCED_BETS})
        if self.rebuy_levels >= len(levels):
            raise ValueError(f"rebuy_levels must be fewer than the {len(levels)} levels, or the tournament cannot end")
        level_ms = ceil(minutes * 60_000)
        return Schedule(levels=levels, level_ms=level_ms, level_hands=self.level_hands, rebuy_levels=self.rebuy_levels)

    def __post_init__(self) -> None:
        # A tournament's checks are left to `schedule`, since options are decoded at each turn.
        if not self.tournament and (self.level_minutes or self.level_hands or self.rebuy_levels):
            raise ValueError("level_minutes, level_hands and rebuy_levels are for a tournament")
        if self.small_blind > self.big_blind:
            raise ValueError(f"small_blind ({self.small_blind}) cannot be more than big_blind ({self.big_blind})")
        if self.ante and self.big_blind_ante:
            raise ValueError("give ante or big_blind_ante, not both")


class Holdem(Game, kw_only=True):
    title: ClassVar[str] = "Texas hold'em"
    seats: ClassVar[range] = range(2, 11)
    bot = staticmethod(sensible_bot)
    about: ClassVar[About] = ABOUT
    adjustable_options: ClassVar[tuple[str, ...]] = (*_FORCED_BETS, "auto_muck", "new_players")
    gathers_when_idle: ClassVar[bool] = True

    options: HoldemOptions
    rotation: Rotation = field(default_factory=Rotation)
    betting: Betting = field(default_factory=Betting)
    street: Street | None = None
    started_with: list[int] = field(default_factory=list)
    all_in: list[int] = field(default_factory=list)
    actions: list[list[Any]] = field(default_factory=list)
    shown: list[int] = field(default_factory=list)
    result: Result | None = None
    waiting_for_big_blind: list[int] = field(default_factory=list)

    def cost_of_a_hand(self) -> int:
        return self.options.big_blind + self.options.ante + self.options.big_blind_ante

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
        order, forced = clockwise(players, felt.button), self.forced_bets(by_seat)
        self.street, self.started_with, self.result = "preflop", felt.chips.copy(), None
        self.all_in, self.actions, self.shown = [], [], []
        self.betting = Betting(players=order, bets=[0] * felt.seats, paid=[0] * felt.seats, least_bet=forced.least_bet)
        felt.shuffle()
        if forced.antes:
            self._post_antes(felt, forced)
        high = 0
        for seat, name, blind in forced.blinds:
            high = max(high, blind)
            if posted := self.betting.put(felt.chips, seat, blind):
                self._log_action(felt, seat, name, posted)
                announce(felt, seat, "post", _blind_in_words(name, posted))
        felt.deal(2, [f"hand:{seat}" for seat in order])
        self.betting.open(felt.chips, forced.last, high)
        self._advance(felt)

    def forced_bets(self, players: dict[int, int]) -> Forced:
        options, small, big = self.options, self.rotation.small, self.rotation.big
        assert big is not None
        blinds = [] if small is None else [(small, "small_blind", options.small_blind)]
        blinds.append((big, "big_blind", options.big_blind))
        for seat in self.rotation.collect_missed(players):
            blinds.append((seat, "missed_blind", options.big_blind))
        ante = options.ante or options.big_blind_ante
        antes = dict.fromkeys(players if options.ante else [big], ante) if ante else {}
        return Forced(antes=antes, matched_antes=options.ante > 0, blinds=blinds, last=big, least_bet=options.big_blind)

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
            betting.dead, betting.bets = sum(betting.bets), [0] * felt.seats

    def on_seat_left(self, felt: Felt, seat: int) -> None:
        """A leaver folds at once. One who is all in has nothing left to decide, and stays in the hand."""
        if seat not in self.betting.live() or seat in self.all_in or self.street == "showdown":
            return
        self.betting.fold_out_of_turn(seat)
        self._log_action(felt, seat, "fold")
        announce(felt, seat, "fold")
        felt.move(f"hand:{seat}", "muck")
        self._advance(felt)

    def legal(self, felt: Felt) -> list[Legal]:
        return [Legal("muck"), Legal("show")] if self.street == "showdown" else self.betting.legal(felt.chips)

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
            felt.move(f"hand:{seat}", "muck")
        elif not felt.chips[seat]:
            announce(felt, seat, "be", "all in")
        self._advance(felt)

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
                self.pay(felt)
                return
            if self.street == "river" or len([seat for seat in live if felt.chips[seat]]) < 2:
                self.street = "showdown"
                self.show_down(felt)
                return
            self.street = _STREET_BY_BOARD[self.deal_street(felt)]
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
        best = max([_strength(felt, seat) for seat in self.shown], default=0) if waiting else 0
        while waiting:
            seat = waiting[0]
            if (own := _strength(felt, seat)) >= best:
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

    def show(self, felt: Felt, seat: int) -> None:
        felt.move(f"hand:{seat}", f"hand:{seat}", up=True)
        self.shown.append(seat)
        self._log_action(felt, seat, "show")

    def muck(self, felt: Felt, seat: int) -> None:
        felt.move(f"hand:{seat}", "muck")
        self.betting.out.append(seat)
        self._log_action(felt, seat, "muck")

    def pay(self, felt: Felt) -> None:
        """Give each pot to the best hand shown for it, and end the hand."""
        hands: list[ShownHand] = []
        for seat in self.shown:
            name, best = describe(felt.cards(f"hand:{seat}") + felt.cards("board"))
            hands.append({"seat": seat, "name": name, "best": [card.code for card in best]})
            announce(felt, seat, "have", name)
        pots = won_pots(pots_of(self.betting), {seat: _strength(felt, seat) for seat in self.shown}, hands)
        won = [0] * felt.seats
        for pot in pots:
            announce_pot(felt, pot)
            for seat, share in shares(pot):
                won[seat] += share
                felt.chips[seat] += share
        self.result = {"won": won, "pots": pots, "hands": hands}
        self.winnings = {seat: felt.chips[seat] - self.started_with[seat] for seat in self.betting.players}
        self.to_act = None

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


def _strength(felt: Felt, seat: int) -> int:
    return strength(felt.cards(f"hand:{seat}") + felt.cards("board"))
