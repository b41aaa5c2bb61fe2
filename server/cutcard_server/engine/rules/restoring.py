"""The rule for a table whose store may have gone back in time: it uses no order that anyone may have seen since."""

from cutcard.limits import REFEREE
from cutcard.shuffling import Randomness, permuted
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact, Restored
from cutcard_server.engine.piles import DECK, HOLDER
from cutcard_server.engine.play.calling_off import called_off
from cutcard_server.engine.play.follow_up import with_follow_up
from cutcard_server.engine.rules.shuffles import commit, gathered
from cutcard_server.engine.state import Table


def restored(table: Table, generation: str, context: Context) -> list[Fact]:
    """A game's hand is called off, since its cards may have been shown. Elsewhere the hidden cards are mixed again."""
    commitment = table.commitment and commit(len(table.codes), context.random)
    if table.seed is not None or table.fresh or not table.shuffles:  # There is no secret order yet, or never is.
        return [Restored(generation, commitment, {})]
    if table.play and table.play.to_act is not None:
        return [*with_follow_up(table, called_off(table, table.play), context), Restored(generation, commitment, {})]
    if table.play and table.play.gathers_when_idle:
        return [gathered(table, REFEREE), Restored(generation, commitment, {})]
    return [Restored(generation, commitment, _mixed(table, context.random))]


def _mixed(table: Table, random: Randomness) -> dict[str, list[int]]:
    """Hidden cards that nobody has handled change places with the deck's. The others stay in their own pile."""
    piles = {name: pile.copy() for name, pile in table.piles.items() if name not in HOLDER}
    groups: dict[str, list[tuple[str, int]]] = {}
    for name, pile in piles.items():
        for position, card in enumerate(pile):
            if card not in table.up:
                groups.setdefault(name if card in table.handled else DECK, []).append((name, position))
    for spots in groups.values():
        cards = permuted([piles[name][position] for name, position in spots], random)
        for (name, position), card in zip(spots, cards, strict=True):
            piles[name][position] = card
    return piles
