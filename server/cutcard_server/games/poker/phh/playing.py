"""Plays a hand history through the referee."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from cutcard.turns import Action, Legal
from cutcard_server.engine.local_table import practice_felt
from cutcard_server.games import Felt
from cutcard_server.games.poker import Evaluator, Poker, PokerOptions
from cutcard_server.games.poker.blinds import Forced
from cutcard_server.games.poker.phh.history import HandHistory, forced_bets, posted_blinds
from cutcard_server.games.poker.phh.notation import ActionLine, Unplayable
from cutcard_server.games.poker.phh.stacking import KnownCards, known_cards
from cutcard_server.games.poker.pots import pots_of


class _Recorded(Poker, kw_only=True):
    """Poker in which the history gives the forced bets, and says who shows."""

    forced: Forced

    def forced_bets(self, felt: Felt, players: dict[int, int]) -> Forced:
        return self.forced

    def show_down(self, felt: Felt) -> None:
        self.to_act = None


@cache
def _recorded(cards: int, rules: Evaluator) -> type[_Recorded]:
    class Variant(_Recorded, kw_only=True):
        hole_cards, evaluator = cards, rules

    return Variant


@dataclass(frozen=True)
class Outcome:
    """The state of a hand after its last line. Lists are indexed by player."""

    finished: bool
    stacks: list[int]
    known: KnownCards
    moves: list[tuple[str, int, Action]]
    """Street, player and action of each turn."""
    fates: list[str]
    """Such as "folded" or "a pair of nines"; empty for a hand that was neither given up nor compared."""
    warnings: list[str]


def play(history: HandHistory) -> Outcome:
    """Play by the rules of cutcard's tables, or if they forbid an action, by the looser ones of some sites.

    Raises `Unplayable` at the first line that both forbid.
    """
    try:
        outcome = _played(history, loose=False)
    except Unplayable as refusal:
        if not refusal.action_number:
            raise
        try:
            outcome = _played(history, loose=True)
        except Unplayable as again:
            raise (refusal if 0 < again.action_number <= refusal.action_number else again) from None
        outcome.warnings.insert(0, f"{refusal} at a cutcard table; some sites allow this, so it is played as written")
        return outcome
    if max(posted_blinds(history)) < max(map(abs, history.blinds)):
        with suppress(Unplayable):
            if _played(history, loose=True).stacks != outcome.stacks:
                outcome.warnings.append(
                    "the largest blind is short, and a call is taken to be the whole blind; "
                    "at a site where it is only what was posted, the stacks differ"
                )
    return outcome


def _played(history: HandHistory, *, loose: bool) -> Outcome:
    hand = _HandInPlay(history, loose=loose)
    for line in history.lines:
        hand.follow(line)
    return hand.outcome()


class _HandInPlay:
    """Plays one hand.

    The referee deals by itself, so a line that deals is only checked for coming at the right time. With `loose`,
    the blinds count as `forced_bets` says, and a player with the chips for it may always raise.
    """

    def __init__(self, history: HandHistory, *, loose: bool) -> None:
        count, self._loose = len(history.stacks), loose
        self.unit, self.known = history.unit, known_cards(history)
        kind = _recorded(history.hole_cards, history.evaluator)
        self.game = kind(options=PokerOptions(limit=history.limit), forced=forced_bets(history, loose=loose))
        self.felt = practice_felt(self.game, count)
        self.felt.chips, self.felt.button, self.felt.stacked = history.stacks.copy(), count - 1, self.known.deck()
        self.game.begin(self.felt, list(range(count)))
        self.holes_due, self.board_dealt = history.hole_cards * count, 0
        self.tabled: dict[int, bool] = {}
        """For each player who has shown cards, whether it has shown them all."""
        self.moves: list[tuple[str, int, Action]] = []
        self.warnings: list[str] = []

    def follow(self, line: ActionLine) -> None:
        if line.verb == "dh":
            self.holes_due -= len(line.cards)
            return
        if self.holes_due:
            count = self.game.hole_cards
            raise line.fault(f"not every player has been dealt {count} cards; write {'??' * count} for unknown ones")
        if line.verb == "left":
            self._fold_out_of_turn(line)
            return
        if self._only_check() and (line.verb not in ("cc", "f") or line.player != self.game.to_act):
            self._take(Action("check"))  # Card rooms do not record a turn that leaves no choice.
        if line.verb == "db":
            self._deal_board(line)
        elif line.verb == "sm":
            self._show_or_muck(line)
        else:
            self._bet(line)

    def _fold_out_of_turn(self, line: ActionLine) -> None:
        if self.game.to_act is None:
            raise line.fault(self._what_is_due())
        if line.player in self.game.betting.out:
            raise line.fault(f"p{line.player + 1} is out of the hand")
        self.moves.append((self.game.street or "", line.player, Action("fold")))
        self.game.on_seat_left(self.felt, line.player)

    def _only_check(self) -> bool:
        return self.game.to_act is not None and len(self.game.legal(self.felt)) == 1

    def _deal_board(self, line: ActionLine) -> None:
        due = (5 if self.game.street == "showdown" else self.felt.size("board")) - self.board_dealt
        if len(line.cards) > due:
            raise line.fault(f"only {due} can come to the board now" if due else self._what_is_due())
        self.board_dealt += len(line.cards)

    def _what_is_due(self) -> str:
        if self.board_dealt < self.felt.size("board"):
            return f"the {self.game.street if self.game.to_act is not None else 'board'} has to be dealt first"
        if self.game.to_act is not None:
            return f"it is p{self.game.to_act + 1}'s turn to bet"
        return "the hand is over" if self.game.result else "the betting is over"

    def _bet(self, line: ActionLine) -> None:
        if line.player != self.game.to_act or self.board_dealt < self.felt.size("board"):
            raise line.fault(self._what_is_due())
        legal = {each.action: each for each in self.game.legal(self.felt)}
        if line.verb == "f":
            self._take(Action("fold"))  # Also in place of a check, which card rooms allow.
        elif line.amount is None:
            self._take((legal.get("call") or legal["check"]).least())
        else:
            wager, amount = legal.get("bet") or legal.get("raise"), self.unit.chips(line.amount)
            if self._loose and not (wager and (wager.min or 0) <= amount <= (wager.max or 0)):
                wager = self._loose_raise(line.player)
            if not (wager and wager.min and wager.max):
                raise line.fault(f"p{line.player + 1} may only {' or '.join(legal)}")
            if not wager.min <= amount <= wager.max:
                least, most = self.unit.text(wager.min), self.unit.text(wager.max)
                bounds = f"exactly {most}" if least == most else f"from {least} to {most}"
                raise line.fault(f"a {wager.action} must be {bounds}")
            self._take(Action(wager.action, amount))

    def _loose_raise(self, player: int) -> Legal | None:
        """A whole raise, although the betting is capped, a short all-in has not reopened it, or nobody could call."""
        betting = self.game.betting
        if (most := betting.bets[player] + self.felt.chips[player]) <= betting.high:
            return None
        least = betting.high + (betting.least_bet if betting.big_bet else betting.full_raise)
        if self.game.options.limit != "no":
            most = betting.most_within(self.game.most_to_bet, least, most)
        return Legal("raise", min(least, most), most)

    def _take(self, action: Action) -> None:
        assert self.game.street and self.game.to_act is not None
        self.moves.append((self.game.street, self.game.to_act, action))
        self.game.act(self.felt, action)

    def _show_or_muck(self, line: ActionLine) -> None:
        game, player = self.game, line.player
        if game.to_act is not None:
            raise line.fault(self._what_is_due())
        if game.result:
            return  # With the pot won, anyone may show what they had.
        if player in game.betting.out:
            raise line.fault(f"p{player + 1} is out of the hand")
        if line.cards or line.as_dealt:
            whole = line.as_dealt or sum(card is not None for card in line.cards) == game.hole_cards
            self.tabled[player] = whole or self.tabled.get(player, False)
        else:
            game.muck(self.felt, player)

    def _settle(self) -> None:
        """Pay the pots, unless the history stops before they are decided."""
        game, felt, live = self.game, self.felt, self.game.betting.live()
        if len(live) > 1:
            # A player with no `sm` line counts as showing if all its cards are known.
            # Unknown cards lose, but only to a hand that was explicitly shown.
            shown = [seat for seat in live if self.tabled.get(seat, None not in self.known.holes[seat])]
            undecided = any(seat not in shown and seat not in self.tabled for seat in live)
            if self.board_dealt < 5 or (undecided and not any(self.tabled.values())):
                return
            contests = [pot["seats"] for pot in pots_of(game.betting) if len(pot["seats"]) > 1]
            for seats in contests:
                if not set(seats) & set(shown):
                    shown += self._known_hands(seats)
            for seat in live:
                if seat not in shown and None not in self.known.holes[seat]:
                    self.warnings.append(f"p{seat + 1}'s cards are known but not shown, so they lose to a shown hand")
            if len(shown) > 1 and None in self.known.board:
                raise Unplayable("nobody can tell who won, since a card of the board is unknown")
            while felt.size("board") < 5:
                game.deal_street(felt)
            for seat in live:
                (game.show if seat in shown else game.muck)(felt, seat)
        game.pay(felt)

    def _known_hands(self, seats: list[int]) -> list[int]:
        """Who can win a pot for which nobody shows. Some sites give a hand in the deal, and leave every `sm` blank."""
        known = [seat for seat in seats if None not in self.known.holes[seat]]
        if not known:
            raise Unplayable(f"nobody can tell who won, since {_names(seats)} neither show their cards nor muck")
        self.warnings.append(
            f"{_names(seats)} neither show their cards nor muck, so the pot is decided by the known cards of "
            + _names(known)
        )
        return known

    def outcome(self) -> Outcome:
        game = self.game
        if game.street == "showdown" and not self.holes_due:
            self._settle()
        fates = dict.fromkeys(game.betting.out, "mucked")
        fates |= {player: "folded" for _, player, action in self.moves if action.action == "fold"}
        if game.result and None not in self.known.board:
            fates |= {hand["seat"]: hand["name"] for hand in game.result["hands"]}
        by_player = [fates.get(player, "") for player in range(self.felt.seats)]
        return Outcome(game.result is not None, self.felt.chips, self.known, self.moves, by_player, self.warnings)


def _names(players: list[int]) -> str:
    return " and ".join(f"p{player + 1}" for player in players)
