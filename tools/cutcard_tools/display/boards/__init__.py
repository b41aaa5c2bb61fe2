"""Lays a refereed game out for drawing. Each built-in game has its own layout, and `plain` handles any other."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cutcard.turns import GameState
from cutcard.view import View
from cutcard_tools.display.boards import blackjack, holdem, pinochle, plain
from cutcard_tools.display.boards.board import Board
from cutcard_tools.display.style import Style
from cutcard_tools.display.terminal import sanitize

PUBLIC_DEPTH = 8
"""Anything nested deeper in a public state is left out."""

_LAYOUTS: dict[str, Callable[[View, GameState, Any, int | None, Style], Board]] = {
    "holdem": holdem.lay_out,
    "blackjack": blackjack.lay_out,
    "pinochle": pinochle.lay_out,
}


def board_of(view: View, state: GameState, place: int | None, style: Style) -> Board:
    public = _sanitized(state.public, PUBLIC_DEPTH)
    if lay_out := _LAYOUTS.get(view.game or ""):
        # Another dealer's game of the same name, or a damaged record, may have a state of any shape.
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            return lay_out(view, state, public, place, style)
    return plain.lay_out(view, state, public, style)


def _sanitized(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        return {sanitize(key): _sanitized(each, depth - 1) for key, each in value.items()} if depth else None
    if isinstance(value, list):
        return [_sanitized(each, depth - 1) for each in value] if depth else None
    return sanitize(value) if isinstance(value, str) else value
