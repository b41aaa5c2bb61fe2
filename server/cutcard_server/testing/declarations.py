"""Finds slips that no table would stop for: in a game's class attributes, and names that match nothing."""

from collections.abc import Iterable
from inspect import getmembers, isfunction, ismemberdescriptor, signature

from msgspec.structs import fields

from cutcard.about import About
from cutcard.display import Pile, Trick
from cutcard_server.engine.plugin.description import described
from cutcard_server.engine.plugin.packages import required_module, web_folder
from cutcard_server.engine.plugin.registry import options_type
from cutcard_server.engine.progress import GameProgress
from cutcard_server.games import Game
from cutcard_server.games.poker import Poker
from cutcard_server.testing.poker_slips import check_poker


def check_declarations(kind: type[Game]) -> None:
    for field in fields(kind):
        if field.required and field.name != "options":
            raise AssertionError(f"the field `{field.name}` needs a default")
    for name in kind.__struct_fields__:
        if isfunction(getattr(Game, name, None)):
            raise AssertionError(f"the field `{name}` hides the method of that name; give it another")
        if name == "lowest_wins" or (hasattr(Game, name) and name not in Game.__struct_fields__):
            raise AssertionError(f"`{name}` is declared as a field; give it the type ClassVar[...], or no type")
    for name, usual in getmembers(Game, isfunction):
        parameters = signature(usual).parameters
        try:
            signature(getattr(kind, name)).bind(*parameters)
        except TypeError:
            raise AssertionError(f"`{name}` must be a method that takes ({', '.join(parameters)})") from None
    if missing := [name for name in ("begin", "legal") if getattr(kind, name) is getattr(Game, name)]:
        raise AssertionError(f"the game has no method `{missing[0]}`")
    if not (isinstance(kind.seats, range | tuple | list) and kind.seats):
        raise AssertionError("`seats` is a range, such as range(2, 3) for exactly two players")
    if kind.about is not Game.about and not kind.title:
        raise AssertionError("the game has no `title`")
    _check_options(kind)
    if issubclass(kind, Poker):
        check_poker(kind)
    _check_files(kind, described(kind))


def _check_options(kind: type[Game]) -> None:
    if not ismemberdescriptor(kind.options):
        raise AssertionError("`options` is a field: write `options: MyOptions`, with a colon")
    for name in (options := options_type(kind)).__struct_fields__:
        if not ismemberdescriptor(getattr(options, name)):
            raise AssertionError(f"the option `{name}` needs its type as well as its default, as in `{name}: int = 5`")


def _check_files(kind: type[Game], about: About) -> None:
    """Without one of these, a client would draw the game in the plain way, and nobody would be told why."""
    try:
        if about.layout:
            web_folder(kind)
        exports = dict.fromkeys(about.formats, "WRITER") | ({about.terminal: "LAYOUT"} if about.terminal else {})
        for name, export in exports.items():
            if not hasattr(required_module(kind, name), export):
                raise ValueError(f"the module {name} has no {export}")
    except ValueError as error:
        raise AssertionError(f"`about` names what the game lacks: {error}") from None


class Names:
    """The piles and actions that a game's looks refer to, against those that its play has."""

    def __init__(self, kind: type[Game]) -> None:
        self._actions = kind.about.actions.keys()
        self._piles_drawn: set[str] = set()
        self._piles_used: set[str] = set()

    def follow(self, play: GameProgress, piles: Iterable[str]) -> None:
        parts = [part for part in play.display.centre if isinstance(part, Pile | Trick)] if play.display else []
        self._piles_drawn.update(part.pile.partition(":")[0] for part in parts)
        self._piles_used.update(pile.partition(":")[0] for pile in piles)
        actions = {each.action for each in play.legal} | {part.action for part in parts if isinstance(part, Pile)}
        if self._actions and (unlisted := actions - self._actions - {""}):
            raise AssertionError(f"`legal` or a `Pile` has actions that about.actions lacks: {sorted(unlisted)}")

    def check_piles(self) -> None:
        if unused := self._piles_drawn - self._piles_used:
            raise AssertionError(f"`display` shows piles that never had a card: {sorted(unused)}; the stock is `deck`")
