"""What a cribbage player's choices say about its hand."""

from typing import Any

from cutcard.turns import Turn
from cutcard_server.engine.plugin.interface import Likelihood
from cutcard_server.games.cribbage import counting
from cutcard_server.games.cribbage.bot import shows
from cutcard_server.games.cribbage.counting import PIPS, RANK_OF

_PER_POINT_KEPT = 0.38 / 48
"""`shows` adds a hand's points up over 48 starters."""
_PER_POINT_MISSED = 1.5


def likelihood(turn: Turn[Any]) -> Likelihood | None:
    """It kept four cards that score well together, and had none that would have pegged more in this count."""
    if not turn.public["starter"]:
        return None
    other, ranks, count = 1 - turn.seat, list[int](), 0
    played = [RANK_OF[card.code] for card in turn.pile(f"played:{other}") if card]
    missed = [0] * len(PIPS)
    for card, seat in zip(filter(None, turn.pile("count")), turn.public["played_by"], strict=True):
        rank = RANK_OF[card.code]
        if seat == other:
            played.append(rank)
            points = counting.scoring_ranks(ranks, count)
            for each, more in points.items():
                missed[each] = max(missed[each], more - points.get(rank, 0))
        ranks, count = [*ranks, rank], count + PIPS[rank]

    def fit(seat: int, codes: list[str]) -> float:
        held = [RANK_OF[code] for code in codes]
        _, kept = shows(tuple(sorted(played + held)))
        return _PER_POINT_KEPT * kept - _PER_POINT_MISSED * sum([missed[rank] for rank in held])

    return fit
