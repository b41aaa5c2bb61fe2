"""What a gin player's draws and discards say about its hand. The numbers give the house bot's usual deadwood."""

from typing import Any

from cutcard.events import Acted
from cutcard.turns import Turn
from cutcard_server.engine.plugin.interface import Likelihood
from cutcard_server.games.gin import melds
from cutcard_server.games.gin.melds import BIT

_PER_POINT_AND_TURN = 0.04
_MISSED_MELD = 3
_TELLING_DISCARDS = 6


def likelihood(turn: Turn[Any]) -> Likelihood | None:
    """Its deadwood falls with each turn. It had no meld for the latest discards."""
    events = turn.history.events if turn.history else ()
    turns = sum(type(each) is Acted and each.by != turn.seat and each.action == "discard" for each in events)
    per_point = _PER_POINT_AND_TURN * turns
    discards = [BIT[card.code] for card in turn.pile("discard") if card][-_TELLING_DISCARDS:]

    def fit(seat: int, codes: list[str]) -> float:
        hand = sum([BIT[code] for code in codes])
        missed = sum([bool(melds.meldable(hand | bit) & bit) for bit in discards])
        return -per_point * melds.least_deadwood(hand) - _MISSED_MELD * missed

    return fit if turns else None
