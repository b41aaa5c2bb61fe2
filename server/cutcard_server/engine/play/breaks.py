"""Whoever steps away during a pause, with chips at stake, has `break_s` to come back before the game goes on.

Otherwise a host could call a break, start again while the others are away, and win whatever they had in play.
"""

from math import ceil, inf

from msgspec.structs import replace

from cutcard.wording import counted
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import AboutAPlace, Announced, Fact, StateChanged, WentAway
from cutcard_server.engine.play.readiness import has_chips_at_stake
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table
from cutcard_server.engine.wording import names_at


def after_a_change(table: Table, play: GameProgress, fact: AboutAPlace) -> GameProgress:
    """A seat has come, gone or lost its connection. A pause that waited only for that seat ends."""
    seat = fact.place
    if isinstance(fact, WentAway):
        stays = play.paused and not play.resume_s and has_chips_at_stake(table, play, seat)
        return replace(play, on_break=[*play.on_break, seat]) if stays else play
    if seat not in play.on_break:
        return play
    play = replace(play, on_break=[each for each in play.on_break if each != seat])
    return resumed(play) if play.resume_s and not play.on_break else play


def end_the_pause(table: Table, play: GameProgress, text: str, context: Context) -> list[Fact]:
    """Announce `text` and go on: at once, or when those who are on a break are back or have had their time."""
    away = (table.members[seat] for seat in play.on_break if has_chips_at_stake(table, play, seat))
    away_s = min((max(0, context.now - (member.away_since or 0)) for member in away), default=inf)
    if (left_s := context.limits.break_s - away_s) <= 0:
        return [Announced(text, None), StateChanged(resumed(play))]
    waits = f"It waits up to {counted(ceil(left_s / 60), 'minute')} for {names_at(table, play.on_break)} to come back"
    return [Announced(text, None), Announced(waits, None, result=True), StateChanged(replace(play, resume_s=left_s))]


def resumed(play: GameProgress) -> GameProgress:
    return replace(play, paused=False, on_break=[], resume_s=0)
