"""Writes the finished hands of a hold'em table's record as hand histories."""

import json
from collections.abc import Callable
from typing import Any, cast

from cutcard.codecs import Entry
from cutcard.errors import CutcardError
from cutcard.events import Acted, Event, StateChanged
from cutcard.fairness.card_trace import ProofViolation
from cutcard.fairness.checker import checked_fold
from cutcard.records import Start
from cutcard.turns import GameState
from cutcard.view import View
from cutcard_server.games.holdem.phh.history import history_of
from cutcard_server.games.holdem.phh.notation import Unplayable, read_lines, written
from cutcard_server.games.holdem.phh.playing import HandInPlay
from cutcard_server.games.holdem.public import HoldemPublic

_VERBS = {"fold": "f", "check": "cc", "call": "cc", "bet": "cbr", "raise": "cbr"}

MOST_REPLAYED = 400
"""A hand with a leaver is played again in one go, which holds the dealer up. One with more actions is left out."""


class HistoryWriter:
    """Follows a record. A hand that began before the record does is left out. Free text goes through `clean`."""

    def __init__(self, game: str = "holdem", clean: Callable[[str], str] = str) -> None:
        self._game, self._clean = game, clean
        self.hands_written = 0
        self.hands_left_out: list[int] = []
        """The hands in which somebody left in a way that the format cannot express."""
        self._view: View | None = None
        self._hand: _Hand | None = None

    @property
    def in_mid_hand(self) -> bool:
        return self._hand is not None

    def follow(self, entry: Entry, comment: str = "") -> str:
        """Return the history of the hand that this entry ends, or "" if it ends none. An action may have a comment."""
        try:
            return self._follow(entry, comment)
        except (ProofViolation, LookupError, TypeError, ValueError):
            raise CutcardError("the dealer's record is not hold'em as this version of cutcard knows it") from None

    def _follow(self, entry: Entry, comment: str) -> str:
        if isinstance(entry, Start):
            if entry.view.game != self._game:
                raise CutcardError("only a holdem table has hand histories; export this one without --format")
            self._view, self._hand = entry.view, None
        if not isinstance(entry, Event) or not (view := self._view):
            return ""
        last_hand = view.state.hand if view.state else 0
        checked_fold(view, entry)
        if isinstance(entry, Acted) and self._hand:
            self._hand.act(entry, self._clean(comment))
        if not isinstance(entry, StateChanged):
            return ""
        if entry.state.hand > last_hand:
            self._hand = _Hand(view, entry.state, self._clean)
        if entry.state.to_act is None and entry.state.winnings is None:  # It was called off.
            self._hand = None
        if not (hand := self._hand):
            return ""
        hand.note_leavers(entry.state)
        if entry.state.winnings is None:
            if entry.state.public["street"] != "showdown":
                hand.deal_board()
            return ""
        self._hand = None
        if history := hand.history(entry.state, entry.state.winnings):
            self.hands_written += 1
        else:
            self.hands_left_out.append(entry.state.hand)
        return history


class _Hand:
    def __init__(self, view: View, state: GameState, clean: Callable[[str], str]) -> None:
        public = cast(HoldemPublic, state.public)
        self.view, self.seats, self.board_dealt = view, public["players"], 0
        self.names = [clean(person.name) if (person := view.person(seat)) else "" for seat in self.seats]
        self.holes = {seat: self._cards(seat) for seat in self.seats}
        self.forced = _forced(view.options, public)
        self.stacks = {seat: _starting_stack(state, seat) for seat in self.seats}
        self.lines: list[str] = []
        self.folded: set[int] = set()
        self.left_at: dict[int, int] = {}
        """For each player who folded by leaving, how many of the history's actions came before that."""

    def _cards(self, seat: int) -> str:
        return written(self.view.piles[f"hand:{seat}"])

    def _player(self, seat: int) -> str:
        return f"p{self.seats.index(seat) + 1}"

    def act(self, acted: Acted, comment: str) -> None:
        if acted.by is not None and (verb := _VERBS.get(acted.action or "")):
            amount = f" {acted.amount}" if verb == "cbr" else ""
            remark = f" # {comment}" if comment else ""
            self.lines.append(f"{self._player(acted.by)} {verb}{amount}{remark}")
            if verb == "f":
                self.folded.add(acted.by)

    def note_leavers(self, state: GameState) -> None:
        """A leaver's fold is in the state's list of actions, and has no `acted` event."""
        for _, seat, action, _ in state.public["actions"]:
            if action == "fold" and seat not in self.folded:
                self.folded.add(seat)
                self.left_at[self.seats.index(seat)] = len(self.seats) + len(self.lines)

    def deal_board(self) -> None:
        board = self.view.piles.get("board", [])
        while self.board_dealt < len(board):
            upto = max(3, self.board_dealt + 1)
            self.lines.append(f"d db {written(board[self.board_dealt : upto])}")
            self.board_dealt = upto

    def history(self, state: GameState, winnings: list[int]) -> str:
        """The finished hand as text, or "" if the format cannot express it."""
        for _, seat, action, _ in state.public["actions"]:
            if action == "show":
                self.holes[seat] = self._cards(seat)
                self.lines.append(f"{self._player(seat)} sm {self.holes[seat]}")
            elif action == "muck":
                self.lines.append(f"{self._player(seat)} sm")
        self.deal_board()
        fields = {
            "variant": "NT",
            **self.forced,
            "starting_stacks": [self.stacks[seat] for seat in self.seats],
            "actions": [f"d dh {self._player(seat)} {self.holes[seat]}" for seat in self.seats] + self.lines,
            "hand": state.hand,
            "seats": [seat + 1 for seat in self.seats],
            "seat_count": self.view.seats,
            "players": self.names,
            "finishing_stacks": [self.stacks[seat] + winnings[seat] for seat in self.seats],
        }
        if self.left_at:
            if len(self.lines) > MOST_REPLAYED or not (actions := _with_folds_in_turn(fields, self.left_at)):
                return ""
            fields["actions"] = actions
        # These values are the same in JSON as in TOML.
        lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items()]
        return f"[{state.hand}]\n{''.join(lines)}\n"


def _starting_stack(first: GameState, seat: int) -> int:
    """Read from a hand's first state, because by its last a leaver's chips are gone from the seat."""
    if first.winnings is not None:
        return first.chips[seat] - first.winnings[seat]
    return first.chips[seat] + sum(int(amount) for _, by, _, amount in first.public["actions"] if by == seat)


def _forced(options: dict[str, Any], public: HoldemPublic) -> dict[str, Any]:
    seats, big = public["players"], public["big_blind_seat"]
    blinds = {public["small_blind_seat"]: options["small_blind"], big: options["big_blind"]}
    # The format has no notation for a blind posted out of turn, so use PokerKit's, which is a negative amount.
    blinds |= {seat: -options["big_blind"] for _, seat, action, _ in public["actions"] if action == "missed_blind"}
    # The format posts antes first, so a big blind's ante is written as what was left for it after the blind.
    paid = {seat: amount for _, seat, action, amount in public["actions"] if action == "ante"}
    listed = seats[::-1] if len(seats) == 2 else seats
    return {
        "ante_trimming_status": options["ante"] > 0,
        "antes": [options["ante"] or paid.get(seat, 0) for seat in listed],
        "blinds_or_straddles": [blinds.get(seat, 0) for seat in listed],
        "min_bet": options["big_blind"],
    }


def _with_folds_in_turn(fields: dict[str, Any], left_at: dict[int, int]) -> list[str] | None:
    """Return the hand's actions with each leaver folding at its next turn, or mucking if it has no more turns.

    The dealer folds a leaver at once, but PHH has only folds in turn. `left_at` is as in `_Hand`. Returns None if the
    hand would then end with other stacks, as when a player leaves while its own raise is still unanswered.
    """
    actions: list[str] = []

    def add(action: str) -> None:
        hand.follow(read_lines([action], len(history.stacks))[0])
        actions.append(action)

    try:
        history = history_of(fields)
        hand = HandInPlay(history)
        for index, action in enumerate([*fields["actions"], None]):
            gone = [player for player, at in left_at.items() if at <= index]
            while hand.to_bet in gone:
                add(f"p{(hand.to_bet or 0) + 1} f")
            for player in gone:
                if hand.game.street == "showdown" and player not in hand.game.betting.out:
                    add(f"p{player + 1} sm")
            if action:
                add(action)
        outcome = hand.outcome()
    except Unplayable:
        return None
    return actions if outcome.finished and outcome.stacks == fields["finishing_stacks"] else None
