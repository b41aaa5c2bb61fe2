"""Finds slips that no table would stop for: in a game's class attributes, and names that match nothing."""

from collections.abc import Iterable

from cutcard.display import Pile, Trick
from cutcard_server.engine.facts import GameProgress
from cutcard_server.engine.plugin.description import described
from cutcard_server.engine.plugin.overrides import own_about
from cutcard_server.games import Game


def check_declarations(kind: type[Game]) -> None:
    for name in ("title", "seats", "about", "lowest_wins"):
        if name in kind.__struct_fields__:
            raise AssertionError(f"`{name}` is declared as a field; give it the type ClassVar[...], or no type")
    if own_about(kind) and not kind.title:
        raise AssertionError("the game has no `title`")
    described(kind)


class Names:
    """The piles and actions that a game's looks refer to, against those that its play has."""

    def __init__(self, kind: type[Game]) -> None:
        self._actions = about.actions.keys() if (about := own_about(kind)) else None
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
