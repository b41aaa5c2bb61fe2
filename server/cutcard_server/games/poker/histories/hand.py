"""One hand of a record as a list of moves, in an order that hand histories allow.

The dealer folds a leaver at once, but a history has only folds in turn. So the hand is followed on a `Betting` of its
own, in which a leaver folds when its turn comes.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from cutcard.text import sanitize
from cutcard.turns import GameState
from cutcard.view import View
from cutcard_server.games.poker.betting import Betting
from cutcard_server.games.poker.public import HoldemPublic

BLINDS = ("small_blind", "big_blind", "missed_blind", "straddle")


class Move(NamedTuple):
    """`action` is one of the game's, or `board`, `uncalled`, `show_after`, or `left` where a leaver really folded."""

    action: str
    seat: int = -1
    amount: int = 0
    """The chips put in or taken back. For a bet or a raise, the seat's whole bet on this street."""
    by: int = 0
    """By how much a raise is more than the bet before it."""
    all_in: bool = False
    cards: Sequence[str | None] = ()
    """The whole board so far, or the cards shown."""
    comment: str = ""
    implied: bool = False
    """Whether this is a turn that there would have been, had a leaver stayed in the hand until it."""


class SeenHand:
    """Made from the hand's first state. `note` is given each move as soon as its place in the order is known."""

    def __init__(self, view: View, state: GameState, at: int | None, note: Callable[[Move], None]) -> None:
        public = cast(HoldemPublic, state.public)
        self.number, self.at, self.tournament = state.hand, at, state.tournament
        self.options: dict[str, Any] = {"limit": "no"} | view.options
        self.seat_count, self.button, self.seats = view.seats, view.button, public["players"]
        self.small_blind, self.big_blind = public["small_blind_seat"], public["big_blind_seat"]
        self.names = {seat: sanitize(person.name) if (person := view.person(seat)) else "" for seat in self.seats}
        self.holes = {seat: list(view.piles[f"hand:{seat}"]) for seat in self.seats}
        """The cards that the viewer has seen, with None for each of the others."""
        self.posts = [(seat, name, amount) for _, seat, name, amount in public["actions"] if name in ("ante", *BLINDS)]
        self.stacks = {seat: self._starting_stack(state, seat) for seat in self.seats}
        self.board: list[str | None] = []
        self.folded_on: dict[int, int] = {}
        """For each seat that has folded, the size of the board then."""
        self.last_state: GameState | None = None
        """None unless the hand was seen to be paid."""
        self.called_off = False
        self.chips = [self.stacks.get(seat, 0) for seat in range(view.seats)]
        self.betting = Betting(players=self.seats, bets=[0] * view.seats, paid=[0] * view.seats)
        self._note = note
        self._gone: list[int] = []
        """The leavers that have yet to fold here."""

    def _starting_stack(self, first: GameState, seat: int) -> int:
        """Read from a hand's first state, because by its last a leaver's chips are gone from the seat."""
        if first.winnings is not None:
            return first.chips[seat] - first.winnings[seat]
        posted = {"ante": 0} | {name: amount for by, name, amount in self.posts if by == seat}
        antes = sorted([0, 0, *(amount for _, name, amount in self.posts if name == "ante")])
        if self.options["ante"]:  # What nobody could match of an ante has gone straight back.
            posted["ante"] = min(posted["ante"], antes[-2])
        return first.chips[seat] + sum(posted.values())

    def post(self) -> None:
        """The antes, and then the blinds."""
        self._post(("ante",))
        if self.options["ante"]:
            self._collect()
        else:
            self.betting.collect_as_dead()
        self._post(BLINDS)
        straddles = [seat for seat, name, _ in self.posts if name == "straddle"]
        last = straddles[0] if straddles else self.big_blind or 0
        self.betting.open(self.chips, last, self.options["big_blind"] * (2 if straddles else 1))

    def _post(self, names: Sequence[str]) -> None:
        for seat, name, amount in self.posts:
            if name in names:
                self.betting.put(self.chips, seat, amount)
                self._note(Move(name, seat, amount, all_in=not self.chips[seat]))

    def act(self, seat: int, action: str, amount: int = 0, comment: str = "") -> None:
        self._pass_turns(until=seat)
        if self.betting.waiting[:1] != [seat]:
            raise ValueError("the record has an action out of turn")
        self._take(action, amount, comment)

    def follow(self, state: GameState, board: list[str | None]) -> None:
        """A leaver's fold is in the state's list of actions, and has no `acted` event."""
        if sum(state.public["folded"]) > len(self.folded_on) + len(self._gone):
            folds = [seat for _, seat, action, _ in state.public["actions"] if action == "fold"]
            for seat in folds:
                if seat not in self.folded_on and seat not in self._gone:
                    self._leave(seat)
        if state.public["street"] != "showdown":
            self._deal(board)

    def _leave(self, seat: int) -> None:
        if self.betting.waiting[:1] == [seat] and not self._gone:
            self._take("fold")
        else:
            self._gone.append(seat)
            self._note(Move("left", seat))

    def finish(self, state: GameState, view: View) -> None:
        board = view.piles.get("board", [])
        if state.public["street"] == "showdown":
            self._deal(board, while_gone=True)
        if state.public["street"] == "showdown" or self._checks_reach_the_gone():
            self._pass_turns()
        self._fold_the_gone()
        is_showdown = not self.betting.waiting and (len(self.board) == 5 or not self._two_could_bet())
        for seat in self._gone:
            self.folded_on[seat] = len(self.board)
            self._note(Move("muck" if is_showdown else "fold_without_a_turn", seat, implied=True))
        self._gone, self.betting.waiting = [], []
        self._collect()
        for _, seat, action, _ in state.public["actions"]:
            if action == "show":
                self.holes[seat] = list(view.piles[f"hand:{seat}"])
            if action in ("show", "muck"):
                self._note(Move(action, seat, cards=self.holes[seat] if action == "show" else ()))
        self._deal(board, betting=False)
        self.last_state = state

    def see_shown(self, seat: int, cards: Sequence[str | None]) -> None:
        """Cards that were shown when the hand was over."""
        known = [*dict.fromkeys(card for card in (*self.holes[seat], *cards) if card)]
        self.holes[seat] = [*known, *[None] * (len(self.holes[seat]) - len(known))]
        self._note(Move("show_after", seat, cards=cards))

    def _take(self, action: str, amount: int = 0, comment: str = "", *, implied: bool = False) -> None:
        seat, high = self.betting.waiting[0], max(self.betting.bets)
        self.betting.act(self.chips, action, amount)
        if action == "fold":
            self.folded_on[seat] = len(self.board)
        self._note(
            Move(action, seat, amount, amount - high, bool(amount) and not self.chips[seat], (), comment, implied)
        )

    def _fold_the_gone(self) -> None:
        while self.betting.waiting and (seat := self.betting.waiting[0]) in self._gone:
            self._gone.remove(seat)
            self._take("fold", implied=True)

    def _pass_turns(self, until: int | None = None) -> None:
        """Play the turns that there would have been with the leavers still in the hand. They cost nothing."""
        self._fold_the_gone()
        while self.betting.waiting and self.betting.waiting[0] != until:
            self._take("check", implied=True)
            self._fold_the_gone()

    def _checks_reach_the_gone(self) -> bool:
        waiting, bets = self.betting.waiting, self.betting.bets
        return set(self._gone) <= set(waiting) and all(
            seat in self._gone or bets[seat] == max(bets) for seat in waiting
        )

    def _two_could_bet(self) -> bool:
        return sum(self.chips[seat] > 0 for seat in self.betting.live()) > 1

    def _deal(self, board: list[str | None], *, while_gone: bool = False, betting: bool = True) -> None:
        while len(self.board) < len(board):
            self._pass_turns()
            if while_gone and not (self._gone and self._two_could_bet()):
                return
            self._collect()
            self.board = board[: max(3, len(self.board) + 1)]
            self._note(Move("board", cards=self.board))
            if betting:
                self.betting.open(self.chips, self.seats[-1])

    def _collect(self) -> None:
        seat, uncalled = self.betting.collect(self.chips)
        if uncalled:
            self._note(Move("uncalled", seat, uncalled))
