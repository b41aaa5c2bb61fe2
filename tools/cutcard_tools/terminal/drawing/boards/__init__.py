"""Lays a refereed game out for drawing: by its own layout, or else from its `display`, or else plainly."""

from dataclasses import replace
from typing import Any

from cutcard.terminal_layout import Board
from cutcard.text import sanitize
from cutcard_tools.terminal.drawing.boards import plain
from cutcard_tools.terminal.drawing.boards.described import DescribedTable
from cutcard_tools.terminal.drawing.scene import Scene

PUBLIC_DEPTH = 8
"""Anything nested deeper in a public state is left out."""


def board_of(scene: Scene) -> Board:
    view, state = scene.view, scene.state
    public, title = _sanitized(state.public, PUBLIC_DEPTH), sanitize(scene.game.title)
    called_off = state.hand and state.to_act is None and state.winnings is None and not state.winners
    if called_off:  # `public` is of the hand before.
        return replace(plain.lay_out(title, scene, {}), stage="called off, and any chips returned")
    if board := scene.game.ask_layout(lambda layout: layout.board(view, state, public, scene.place, scene.style)):
        return replace(board, title=board.title or title)
    board = DescribedTable(scene, state.display).board(title) if state.display else plain.lay_out(title, scene, public)
    board.prompt = scene.with_names(state.prompt)
    return board


def _sanitized(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        return {sanitize(key): _sanitized(each, depth - 1) for key, each in value.items()} if depth else None
    if isinstance(value, list):
        return [_sanitized(each, depth - 1) for each in value] if depth else None
    return sanitize(value) if isinstance(value, str) else value
