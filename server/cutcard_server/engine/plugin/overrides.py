"""Tells a game's overrides from things of its own that only share a name with a later part of the interface."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from inspect import get_annotations, isfunction, signature
from typing import Any

import msgspec

from cutcard.about import About
from cutcard_server.engine.plugin.interface import Game, Options

LATER_OPTIONS = ("manual_start", "sit_out_after", "min_buy_in", "max_buy_in", "manual_rematch")


@lru_cache(maxsize=256)
def method_of(kind: type[Game], name: str) -> Callable[..., Any]:
    """The game's method if it takes the interface's arguments. For a field or another method, that of `Game`."""
    usual: Callable[..., Any] = getattr(Game, name)
    own = getattr(kind, name)
    if not isfunction(own):
        return usual
    try:
        signature(own).bind(*signature(usual).parameters)
    except TypeError:
        return usual
    return own


def own_about(kind: type[Game]) -> About | None:
    return kind.about if isinstance(kind.about, About) else None


@lru_cache(maxsize=256)
def options_type(kind: type[Game]) -> type[Options]:
    options: type[Options] = next(field.type for field in msgspec.structs.fields(kind) if field.name == "options")
    return options


def adjustable_options(kind: type[Game]) -> tuple[str, ...]:
    return kind.adjustable_options if isinstance(kind.adjustable_options, tuple | list) else ()


@lru_cache(maxsize=256)
def own_options(kind: type[Game]) -> frozenset[str]:
    """Those of the later common options that the game declares itself. The dealer gives them no meaning."""
    subclasses = (each for each in options_type(kind).__mro__ if each is not Options)
    return frozenset(name for each in subclasses for name in get_annotations(each) if name in LATER_OPTIONS)


def common_option(kind: type[Game], options: Mapping[str, Any], name: str) -> Any:
    """The option's value, or None if it is one of `own_options` or a stored table lacks it."""
    return None if name in own_options(kind) else options.get(name)
