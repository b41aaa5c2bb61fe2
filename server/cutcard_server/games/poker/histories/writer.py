"""Follows a record, and has a format write each hand in it."""

from cutcard.codecs import Entry
from cutcard.errors import Unavailable
from cutcard.events import Acted, Event, Gathered, Left, Moved, Reseated, StateChanged
from cutcard.fairness.card_trace import ProofViolation
from cutcard.fairness.checker import checked_fold
from cutcard.records import Start
from cutcard.text import sanitize
from cutcard.turns import GameState
from cutcard.view import View, fold
from cutcard_server.games.poker import Poker
from cutcard_server.games.poker.evaluator import WELL_KNOWN
from cutcard_server.games.poker.histories.hand import Move, SeenHand

_BETTING = ("fold", "check", "call", "bet", "raise")


class HistoryWriter:
    """A format gives `line` and `text`. A hand that began before the record does is left out."""

    def __init__(self, game: type[Poker], *, trusted: bool = False) -> None:
        """The events of a `trusted` record are not checked."""
        self.game, self._fold = game, fold if trusted else checked_fold
        self.known_as = next((name for name in WELL_KNOWN if WELL_KNOWN[name] == (game.hole_cards, game.evaluator)), "")
        self.table = ""
        self.viewer: int | None = None
        self._view: View | None = None
        self._hand: SeenHand | None = None
        self._lines: list[tuple[Move, str]] = []

    def line(self, hand: SeenHand, move: Move) -> str:
        """The text for one move, or "" for none."""
        raise NotImplementedError

    def text(self, hand: SeenHand, lines: list[tuple[Move, str]]) -> str:
        """The whole history. Each line comes with its move."""
        raise NotImplementedError

    @property
    def in_mid_hand(self) -> bool:
        """Cards may be shown until they are gathered, so a hand is held back until then."""
        return self._hand is not None

    def follow(self, entry: Entry, comment: str = "") -> str:
        """Return the history of the hand that this entry completes, or "". An action may have a comment."""
        try:
            return self._follow(entry, comment and sanitize(comment))
        except (ProofViolation, LookupError, TypeError, ValueError):
            raise Unavailable("the record is not poker as this version of cutcard knows it") from None

    def close(self) -> str:
        return self._written() if self._hand and self._hand.last_state else ""

    def _written(self) -> str:
        hand, lines, self._hand, self._lines = self._hand, self._lines, None, []
        return self.text(hand, lines) if hand else ""

    def _follow(self, entry: Entry, comment: str) -> str:
        if isinstance(entry, Start):
            written = self.close()
            self._view, self._hand, self.table, self.viewer = entry.view, None, entry.table, entry.place
            return written
        if not isinstance(entry, Event) or not (view := self._view):
            return ""
        last_hand, hand = view.state.hand if view.state else 0, self._hand
        self._fold(view, entry)
        if isinstance(entry, StateChanged):
            return self._follow_state(view, entry.state, entry.at, is_new=entry.state.hand > last_hand)
        if isinstance(entry, Reseated) and self.viewer is not None:
            self.viewer = entry.place_after(self.viewer)
        if hand is None:
            return ""
        if isinstance(entry, Acted) and entry.by is not None and entry.action in _BETTING:
            hand.act(entry.by, entry.action, entry.amount or 0, comment)
        elif isinstance(entry, Moved) and hand.last_state and (step := entry.steps[0]).to.startswith("hand:"):
            hand.see_shown(int(step.to.removeprefix("hand:")), step.cards)
        elif isinstance(entry, Gathered):
            hand.called_off = hand.last_state is None
            return self._written()
        elif isinstance(entry, Left) and entry.place == self.viewer and self.viewer in hand.seats:
            return self._written()  # Its record ends here, even in mid-hand.
        return ""

    def _follow_state(self, view: View, state: GameState, at: int | None, *, is_new: bool) -> str:
        written = ""
        if is_new:
            written = self.close()
            self._lines, self._hand = [], SeenHand(view, state, at, self._note)
            self._hand.post()
        if (hand := self._hand) and hand.last_state is None:
            if state.to_act is None and state.winnings is None:
                hand.called_off = True
                return written + self._written()
            hand.follow(state, view.piles.get("board", []))
            if state.winnings is not None:
                hand.finish(state, view)
        return written

    def _note(self, move: Move) -> None:
        if self._hand and (line := self.line(self._hand, move)):
            self._lines.append((move, line))
