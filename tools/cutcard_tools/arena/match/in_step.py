"""Keeps a match duplicate when its tables could drift apart.

The rotations of a deal are played at tables with one seed. But a game may end at one table and go on at another, or a
game's deal may depend on how earlier hands went. The match then leaves all its tables, and opens new ones.
"""

from collections.abc import Sequence

from cutcard_tools.arena.match.plan import MatchPlan


def out_of_step(plan: MatchPlan, dealt: Sequence[object], new_game: Sequence[bool]) -> bool:
    """Whether the hands that have just begun differ. For each table, give its cards and whether its game is new."""
    return not plan.independent and (len(set(new_game)) > 1 or any(cards != dealt[0] for cards in dealt))
