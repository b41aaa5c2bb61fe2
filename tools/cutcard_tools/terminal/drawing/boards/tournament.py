"""A tournament's level and standings in words."""

import math

from cutcard.text import sanitize
from cutcard.turns import GameState, TournamentState
from cutcard.wording import counted


def level_facts(state: GameState, seconds_left: float | None) -> list[str]:
    """Without a live `seconds_left`, this gives the time that was left when the state was sent."""
    if not (tournament := state.tournament) or state.over:
        return []
    facts = [f"level {tournament.level}{_remainder(tournament, seconds_left)}"]
    if (following := tournament.next_options) and {"small_blind", "big_blind"} <= following.keys():
        facts.append(sanitize(f"next {following['small_blind']}/{following['big_blind']}"))
    if tournament.rebuys_open and state.hand:
        facts.append("rebuys open")
    return facts


def _remainder(tournament: TournamentState, seconds_left: float | None) -> str:
    if tournament.left_ms is not None:
        minutes, seconds = divmod(math.ceil(tournament.left_ms / 1000 if seconds_left is None else seconds_left), 60)
        return f", {minutes}:{seconds:02} left" if minutes or seconds else ", ends with this hand"
    if tournament.hands_left is not None:
        return f", {counted(tournament.hands_left, 'more hand')}" if tournament.hands_left else ", ends with this hand"
    return ""


def final_standings(state: GameState) -> list[str]:
    standings = state.tournament.standings if state.tournament and state.over else []
    return [f"{each.rank}. {sanitize(each.name)}" for each in standings]
