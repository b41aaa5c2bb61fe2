"""Lays a refereed game out for drawing: by its own layout, or else from its `display`, or else plainly."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cutcard.terminal_layout import Board
from cutcard.turns import GameState
from cutcard.view import View
from cutcard_tools.output.messages import sanitize
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.boards import plain
from cutcard_tools.terminal.drawing.boards.board import with_names
from cutcard_tools.terminal.drawing.boards.described import DescribedTable
from cutcard_tools.terminal.drawing.game_info import GameInfo

PUBLIC_DEPTH = 8
"""Anything nested deeper in a public state is left out."""


def board_of(
    view: View, state: GameState, place: int | None, style: Style, game: GameInfo, leavers: Mapping[int, str]
) -> Board:
    public, title = _sanitized(state.public, PUBLIC_DEPTH), sanitize(game.title)
    if state.hand and state.to_act is None and state.winnings is None:  # `public` is of the hand before.
        return replace(plain.lay_out(title, view, state, {}, style), stage="called off, and any chips returned")
    if board := game.ask_layout(lambda layout: layout.board(view, state, public, place, style)):
        return board
    if state.display:
        board = DescribedTable(view, state, state.display, style, leavers).board(title, place)
    else:
        board = plain.lay_out(title, view, state, public, style)
    board.prompt = with_names(state.prompt, view, leavers)
    return board


def _sanitized(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        return {sanitize(key): _sanitized(each, depth - 1) for key, each in value.items()} if depth else None
    if isinstance(value, list):
        return [_sanitized(each, depth - 1) for each in value] if depth else None
    return sanitize(value) if isinstance(value, str) else value
