"""The whole of a table as one array, hidden cards included, for a central critic. No observation uses this."""

from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import NDArray

from cutcard import Card
from cutcard.turns import Turn
from cutcard_server.games import LocalTable
from cutcard_tools.rl.choosing import Decision
from cutcard_tools.rl.encoding import Encoding
from cutcard_tools.rl.layout import Layout
from cutcard_tools.rl.playing import NewTable, positions
from cutcard_tools.rl.survey import FeatureSurvey


def state_encoding(layout: Layout, new_table: NewTable) -> Encoding:
    """It has the actions of `layout`, and so its features for what has been picked."""
    found = FeatureSurvey(layout.cards)
    for table in positions(new_table):
        found.note(_open_view(table))
    return Encoding(replace(layout, own_features=False, piles=found.piles(), numbers=found.scales()))


def state_of(table: LocalTable, decision: Decision | None, encoding: Encoding) -> NDArray[np.float32]:
    values = encoding.values(_open_view(table), decision.picked if decision else ())
    values[-1] = table.game.to_act is None
    return values


def _open_view(table: LocalTable) -> Turn[Any]:
    """Seat 0's view with every card face up, and with the game's private fields and any secret answers in `public`."""
    view, felt = table.view(0), table.felt
    chosen = {str(seat): answer.action for seat, answer in table.at_once.items() if answer}
    private = asdict(table.game) | {"to_act": str(table.game.to_act), "chosen at once": chosen}
    del private["options"]

    def pile(name: str) -> list[Card | None]:
        return [felt.pack[card] for card in felt.table.piles.get(name, ())]

    return replace(view, public=view.public | msgspec.to_builtins(private, order="deterministic"), pile=pile)
