"""What the terminal knows of a table's game: its description, and its own layout if that is installed here."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeVar

from cutcard.about import About
from cutcard.replies import GameListing
from cutcard.terminal_layout import TerminalLayout
from cutcard.turns import Action, Legal
from cutcard.view import View
from cutcard_tools.terminal.drawing.words import is_open_ended

T = TypeVar("T")


@dataclass(frozen=True)
class GameInfo:
    """The texts in `title` and `about` may come from a dealer, and are not yet sanitized."""

    title: str = ""
    about: About = field(default_factory=About)
    layout: TerminalLayout = field(default_factory=TerminalLayout)

    @property
    def has_own_layout(self) -> bool:
        return type(self.layout) is not TerminalLayout

    def ask_layout(self, question: Callable[[TerminalLayout], T]) -> T | None:
        """None if the layout fails. Another game of the same name, or a damaged record, has a state of any shape."""
        with suppress(Exception):
            return question(self.layout)
        return None

    def shortcut(self, phrase: str, legal: list[Legal], view: View) -> Action | None:
        return self.ask_layout(lambda layout: layout.shortcut(phrase, legal) if layout.offers(phrase, view) else None)

    def offered_shortcuts(self, legal: list[Legal], view: View) -> list[str]:
        """The shortcuts that are worth showing: those that spare the player an argument."""
        needs_nothing = [each.least() for each in legal if not is_open_ended(each)]
        return [
            phrase
            for phrase in self.layout.shortcuts
            if self.shortcut(phrase, legal, view) not in (None, *needs_nothing)
        ]


def listed_game(name: str | None, listings: Iterable[GameListing]) -> GameInfo:
    """The game as its dealer describes it. If the dealer does not list it, this is the game that is installed here."""
    listing = next((each for each in listings if each.game == name), None)
    if listing is None:
        return installed_game(name)
    game = GameInfo(listing.title, listing.about)
    # The dealer says only whether there is a layout. The name of the module to import never comes from it.
    return replace(game, layout=installed_game(name).layout) if listing.about.terminal else game


@cache
def installed_game(name: str | None) -> GameInfo:
    """The game of this name on this machine. One that is missing or broken has no description."""
    game = GameInfo(name or "")
    if name:
        from cutcard_server.engine.plugin.description import described
        from cutcard_server.engine.plugin.packages import required_module
        from cutcard_server.games import find_game

        with suppress(Exception):
            kind = find_game(name)
            game = GameInfo(kind.title or name, described(kind))
            if game.about.terminal:
                game = replace(game, layout=required_module(kind, game.about.terminal).LAYOUT())
    return game
