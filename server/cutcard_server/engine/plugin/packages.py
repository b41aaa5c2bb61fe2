"""Finds a game's files. Each is in the game's own package, or else in that of a class that it extends."""

import sys
from importlib import import_module, resources
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from types import ModuleType

from cutcard_server.engine.plugin.interface import Game


def module_of(game: type[Game], name: str) -> ModuleType | None:
    paths = (f"{package}.{name.removesuffix('.py')}" for package in _packages(game))
    return next((import_module(path) for path in paths if find_spec(path)), None)


def required_module(game: type[Game], name: str) -> ModuleType:
    """One that the game's `about` names."""
    if (module := module_of(game, name)) is None:
        raise _missing(game, f"{name}.py")
    return module


def web_folder(game: type[Game]) -> Traversable:
    """The folder that holds the layout which the game's `about` names."""
    for package in _packages(game):
        if (folder := resources.files(package) / "web").joinpath(game.about.layout).is_file():
            return folder
    raise _missing(game, f"web/{game.about.layout}")


def _packages(game: type[Game]) -> list[str]:
    modules = (sys.modules.get(each.__module__) for each in game.__mro__ if issubclass(each, Game) and each is not Game)
    return list(dict.fromkeys(module.__package__ for module in modules if module and module.__package__))


def _missing(game: type[Game], file: str) -> ValueError:
    if packages := _packages(game):
        return ValueError(f"{' or '.join(packages)} has no file {file}")
    return ValueError(f"it is a single module, and only a package can hold {file}")
