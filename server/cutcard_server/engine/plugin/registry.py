"""Finds games by name, in the package `games` and through the entry point `cutcard.games`, and reads their options."""

import pkgutil
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Literal, get_args, get_origin

import msgspec

from cutcard.errors import BadMessage, Unavailable, quoted
from cutcard_server.engine.plugin import faults
from cutcard_server.engine.plugin.interface import Game, Options

GROUP = "cutcard.games"

_SHARED = ("kit", "poker")
"""The packages among the games that are no game."""

_imported: dict[str, type[Game] | str] = {}
"""Maps an entry point's target to its game, or to the cause of a failed import that was too slow to try again."""


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=GROUP)}


@cache
def _bundled() -> dict[str, EntryPoint]:
    modules = pkgutil.iter_modules([str(Path(__file__).parents[2] / "games")])
    packages = (each.name for each in modules if each.ispkg and each.name not in _SHARED)
    return {name: EntryPoint(name, f"cutcard_server.games.{name}:GAME", GROUP) for name in packages}


def is_bundled(name: str) -> bool:
    """Whether this name means a game that comes with cutcard. An installed game of the same name takes its place."""
    return name in _bundled() and name not in _installed()


def game_names() -> list[str]:
    """The games that are installed."""
    return sorted({*_bundled(), *_installed()})


def find_game(name: str, *, bundled: bool | None = None) -> type[Game]:
    """The game with this name. It is imported on first use, so a broken one spoils only itself.

    A stored table gives `bundled`, so that it never runs another game of the same name.
    """
    point = (_bundled() if (is_bundled(name) if bundled is None else bundled) else _installed()).get(name)
    if point is None:
        raise BadMessage(f"there is no game {quoted(name)}; the games are: {', '.join(game_names())}")
    found = _imported.get(point.value) or _import(point)
    if isinstance(found, str):
        raise Unavailable(f"the game {name} cannot be loaded: {found}")
    return found


@contextmanager
def installed_for_now(game: type[Game]) -> Iterator[str]:
    """Gives a name by which this class is found until the block ends."""
    name = f"game{id(game)}"
    _installed()[name], _imported[name] = EntryPoint(name, name, GROUP), game
    try:
        yield name
    finally:
        del _installed()[name], _imported[name]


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
            found = "it is no Game; an entry point names the class, as in module:Class"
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


@lru_cache(maxsize=256)
def options_type(kind: type[Game]) -> type[Options]:
    options: type[Options] = next(field.type for field in msgspec.structs.fields(kind) if field.name == "options")
    return options


@lru_cache(maxsize=256)
def _inherited_bounds(kind: type[Options]) -> type[msgspec.Struct] | None:
    """Another game's option that is declared again as a plain `int` or the like, for a new default, keeps its range."""
    ancestors = [each for each in kind.__mro__[1:] if issubclass(each, Options) and each is not Options]
    narrowest = {field.name: field.type for each in ancestors for field in msgspec.structs.fields(each)}
    fields = [
        (field.name, narrowest[field.name], None)
        for field in msgspec.structs.fields(kind)
        if field.type in (int, float, str) and narrowest.get(field.name, field.type) is not field.type
    ]
    return msgspec.defstruct("Bounds", fields) if fields else None


def new_game(game: type[Game], options: Mapping[str, object]) -> Game:
    """A game before its first hand."""
    kind = options_type(game)
    names = kind.__struct_encode_fields__
    for name in options:
        if name not in names:
            raise BadMessage(f"this game has no option {quoted(name)}; its options are: {', '.join(names)}")
    try:
        if bounds := _inherited_bounds(kind):
            msgspec.convert(options, bounds)
        return game(options=msgspec.convert(options, kind))
    except msgspec.ValidationError as error:
        fault, _, name = str(error).replace("`", "").partition(" - at $.")
        words = _in_words(fault) + _choices(kind, name)
        raise BadMessage(f"option {name}: {words}" if name else f"options: {fault[:200]}") from None


def _choices(kind: type[Options], name: str) -> str:
    declared = next((field.type for field in msgspec.structs.fields(kind) if field.encode_name == name), None)
    return f"; choose {', '.join(map(str, get_args(declared)))}" if get_origin(declared) is Literal else ""


_KINDS = {"int": "a whole number", "float": "a number", "bool": "true or false", "str": "text"}
_BOUNDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}


def _in_words(fault: str) -> str:
    """What msgspec says of a wrong value, for someone who is no programmer."""
    if found := re.fullmatch(r"Expected (?:int|float) ([<>]=?) (\S+?)(?:\.0)?", fault):
        return f"it must be {_BOUNDS[found[1]]} {found[2]}"
    if found := re.fullmatch(r"Expected (int|float|bool|str), got \w+", fault):
        return f"it must be {_KINDS[found[1]]}"
    return fault[:200].replace("Invalid enum value", "there is no choice")
