"""What a gin player's draws and discards say about its hand."""

from typing import Any

from cutcard.events import Acted
from cutcard.turns import Turn
from cutcard_server.engine.plugin.interface import Likelihood
from cutcard_server.games.gin import melds
from cutcard_server.games.gin.melds import BIT
import os
_PER_POINT = float(os.environ.get("PP", 0.042))
_MOST = float(os.environ.get("MO", 0.22))
_NO_KNOCK = 4
_MISSED_MELD = 3


def likelihood(turn: Turn[Any]) -> Likelihood:
    """With each turn its deadwood falls. It could not knock, and had no meld for a card that lies among the discards."""
    events = turn.history.events if turn.history else ()
    turns = sum(type(each) is Acted and each.by != turn.seat and each.action == "discard" for each in events)
    per_point, limit = min(_MOST, _PER_POINT * turns), turn.public["knock_limit"] if turns else -1
    passed_over = [BIT[card.code] for card in turn.pile("discard") if card][-6 * bool(turns):] if turns else []

    def fit(seat: int, codes: list[str]) -> float:
        hand = sum([BIT[code] for code in codes])
        deadwood = melds.points_of(hand) - melds.best_melds(hand).points
        missed = sum([bool(melds.meldable(hand | bit) & bit) for bit in passed_over])
        return -per_point * deadwood - _NO_KNOCK * (deadwood <= limit) - _MISSED_MELD * missed

    return fit
