"""The house's cribbage player. It keeps the hand with the best average, and pegs with one reply in mind."""

from functools import cache
from itertools import combinations
from typing import Any

from cutcard.turns import Action, Turn
from cutcard_server.games.cribbage import counting
from cutcard_server.games.cribbage.counting import PIPS, RANK_OF

_JACK, _KING = 11, 13
_STARTERS = 46


def reckoning(turn: Turn[Any]) -> Action:
    codes = turn.legal[0].cards or []
    if turn.legal[0].action == "crib":
        return Action("crib", None, _for_the_crib(codes, turn.seat == turn.button))
    return Action("play", None, [codes[0] if len(codes) == 1 else _peg(turn, codes)])


def _for_the_crib(codes: list[str], is_own: bool) -> list[str]:
    hand = sorted(codes, key=RANK_OF.__getitem__)
    ranks = [RANK_OF[code] for code in hand]
    choice, most = [], -99.0
    # The first four cards leave the last two, and so on.
    gifts = reversed([*combinations(hand, 2)])
    for kept, kept_ranks, (low, high) in zip(combinations(hand, 4), combinations(ranks, 4), gifts, strict=True):
        by_starter, points = shows(kept_ranks)
        worth = (points - by_starter[RANK_OF[low]] - by_starter[RANK_OF[high]]) / _STARTERS
        worth += 4.2 * (kept[0][1] == kept[1][1] == kept[2][1] == kept[3][1]) + 0.25 * kept_ranks.count(_JACK)
        crib = _worth_in_the_crib(RANK_OF[low], RANK_OF[high])
        worth += crib if is_own else -crib
        if worth > most:
            choice, most = [low, high], worth
    return choice


@cache
def shows(kept: tuple[int, ...]) -> tuple[list[int], int]:
    """What four ranks score with a starter of each rank, and the sum of that over the other 48 cards."""
    scores = [counting.by_rank(tuple(sorted((*kept, starter)))) for starter in range(1, 14)]
    by_starter = [0, *(sum([points for _, points in score]) for score in scores)]
    return by_starter, 4 * sum(by_starter) - sum([by_starter[rank] for rank in kept])


@cache
def _worth_in_the_crib(low: int, high: int) -> float:
    """Roughly the points that two ranks add to a crib."""
    pips, given = PIPS[low] + PIPS[high], (low, high)
    together = {0: 1.8, 1: 1.0, 2: 0.4}.get(high - low, 0) + {5: 1.4, 15: 1.5}.get(pips, 0)
    return together + 1.9 * given.count(5) + 0.25 * given.count(_JACK) - 0.3 * given.count(_KING)


def _peg(turn: Turn[Any], codes: list[str]) -> str:
    """The card with the most points, less those of the replies that the other player is likely to have."""
    ranks, count = [RANK_OF[card.code] for card in turn.pile("count") if card], turn.public["count"]
    held = [RANK_OF[card.code] for card in turn.hand]
    seen, points = [*ranks, *held, RANK_OF[turn.public["starter"]]], counting.scoring_ranks(ranks, count)
    chance = 0.02 * len(turn.pile(f"hand:{1 - turn.seat}"))  # That the other player has any one unseen card.
    choice, most = "", -99.0
    for code in codes:
        rank = RANK_OF[code]
        worth = points.get(rank, 0) + 0.04 * PIPS[rank]
        if held.count(rank) > 1 and count + 3 * PIPS[rank] <= counting.MOST_COUNT:
            worth += 0.4  # If it is paired, it makes three of a kind.
        for reply, loss in counting.scoring_ranks([*ranks, rank], count + PIPS[rank]).items():
            worth -= chance * (4 - seen.count(reply)) * loss
        if worth > most:
            choice, most = code, worth
    return choice
