"""Finds games by name, through the entry point `cutcard.games`, and reads their options."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

import msgspec

from cutcard.errors import BadMessage, Unavailable, quoted
from cutcard_server.games import faults
from cutcard_server.games.interface import Game, Options

GROUP = "cutcard.games"

_imported: dict[str, type[Game] | str] = {}
"""Maps an entry point's target to its game, or to the cause of a failed import that was too slow to try again."""


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=GROUP)}


def game_names() -> list[str]:
    """The games that are installed."""
    return sorted(_installed())


def find_game(name: str) -> type[Game]:
    """The game with this name. It is imported on first use, so a broken one spoils only itself."""
    point = _installed().get(name)
    if point is None:
        raise BadMessage(f"there is no game {quoted(name)}; the games are: {', '.join(game_names())}")
    found = _imported.get(point.value) or _import(point)
    if isinstance(found, str):
        raise Unavailable(f"the game {name} cannot be loaded: {found}")
    return found


def _import(point: EntryPoint) -> type[Game] | str:
    """The game, or why it cannot be loaded. A quick failure is not cached, since its cause may be temporary."""
    found: type[Game] | str = ""

    def load() -> type[Game]:
        nonlocal found
        try:
            game: type[Game] = point.load()
        except Exception as error:
            found = f"{type(error).__name__[:80]}: {quoted(error, 120)}"
            raise
        if not (isinstance(game, type) and issubclass(game, Game)):
            found = "it is no Game"
            raise TypeError(found)
        return game

    try:
        found = faults.guarded(load, faults.IMPORT_S)
    except faults.GameFault as fault:
        found = found or fault.cause
        if not fault.slow:
            return found
    _imported[point.value] = found
    return found


def new_game(game: type[Game], options: Mapping[str, object]) -> Game:
    """A game before its first hand."""
    kind: type[Options] = next(field.type for field in msgspec.structs.fields(game) if field.name == "options")
    names = kind.__struct_encode_fields__
    for name in options:
        if name not in names:
            raise BadMessage(f"this game has no option {quoted(name)}; its options are: {', '.join(names)}")
    try:
        return game(options=msgspec.convert(options, kind))
    except msgspec.ValidationError as error:
        fault, _, name = str(error).replace("`", "").partition(" - at $.")
        raise BadMessage(f"option {name}: {fault[:200]}" if name else f"options: {fault[:200]}") from None
