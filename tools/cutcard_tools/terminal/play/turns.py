"""Which turn a typed action answers."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import asdict

from cutcard.commands import Act
from cutcard.errors import Conflict, NotYourTurn
from cutcard.events import Acted, Event
from cutcard_client import Table
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.boards.turn_line import paused_line, why_not_dealt_in
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.play.actions import named, read_action, read_out_of_turn
from cutcard_tools.terminal.play.arguments import InputError

_LATE = "Too late: that turn is over, so this was not played."


class TypedLine(NamedTuple):
    """A line from the keyboard. `turn` is the turn in which it was typed, or None if that was not this seat's turn."""

    text: str
    turn: int | None


class TurnTracker:
    def __init__(self, table: Table, scene: Callable[[], Scene]) -> None:
        self._table, self._scene = table, scene
        self._timed_out = False

    @property
    def own(self) -> int | None:
        """The number of the turn, if it is this seat's."""
        state = self._table.view.state
        return state.turn if state and state.legal else None

    def saw(self, event: Event) -> None:
        if isinstance(event, Acted) and event.by == self._table.place:
            self._timed_out = event.auto

    async def wait(self) -> int:
        """Wait for this seat's turn, for a line from a pipe. Raises `InputError` if no turn can come."""
        timed_out, self._timed_out = self._timed_out, False
        if timed_out and self.own is None:
            raise InputError(_LATE)
        await self._table.until(lambda: self.own is not None or self._why_no_turn())
        if (turn := self.own) is None:
            raise InputError(self._why_no_turn())
        return turn

    async def answer_out_of_turn(self, text: str) -> bool:
        """Play the line if it is an action that the game takes out of turn, and return whether it was."""
        state, game = self._table.view.state, self._scene().game
        if not (state and game.about.hints) or self._table.seat is None or named(text, state.legal, game):
            return False
        _, offered = await self._table.hint()
        for action in (actions := read_out_of_turn(text, offered, game)):
            await self._table.send(Act(**asdict(action)))
        return bool(actions)

    async def answer(self, text: str, turn: int | None) -> None:
        view = self._table.view
        if view.state and view.state.chosen and turn in (None, view.state.turn):
            raise InputError("You have made your choice, and others are still making theirs.")
        if turn is None:
            to_act = view.state.to_act if view.state else None
            whose = (
                "" if to_act in (None, self._table.place) else f": {self._scene().short_name(to_act or 0)} is to act"
            )
            raise InputError(self._why_no_turn() or f"It is not your turn{whose}.")
        if turn != self.own:
            raise InputError(_LATE)
        action = read_action(text, view, self._scene().game)
        try:
            await self._table.send(Act(**asdict(action), turn=turn))
        except (Conflict, NotYourTurn):
            self._timed_out = False
            raise InputError(_LATE) from None

    def _why_no_turn(self) -> str:
        view = self._table.view
        if self._table.seat is None or view.state is None:
            return "You are watching, so you have no turns."
        if view.state.over:
            return "The game is over."
        # Only the host can go on, so its line must not wait.
        if (view.state.paused or view.state.stopped) and view.host == self._table.place:
            won = ["The game has been won."] if view.state.winners and not view.state.stopped else []
            return " ".join(won + paused_line(replace(self._scene(), style=Style())))
        return why_not_dealt_in(view, view.state, self._table.place)
