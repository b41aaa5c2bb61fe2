"""A player's store of time, which pays for the part of a turn that lasts beyond the clock."""

from math import ceil

from msgspec.structs import replace

from cutcard_server.engine.context import Context
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.interface import Options
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table

REFILL_S = 1
"""Each hand at the table gives every player so much back."""


def for_the_turn(play: GameProgress, options: Options, seat: int | None) -> GameProgress:
    """Say what the seat to act has left. Without a clock, or when several seats act at once, no bank is used."""
    owner = None if seat is None else play.owners[seat] if play.owners else None
    if owner is None or not options.clock_s:
        return replace(play, bank_s=0)
    return replace(play, bank_s=max(0, values.whole(options.time_bank_s) - play.banks_used.get(owner, 0)))


def charged(table: Table, play: GameProgress, context: Context) -> GameProgress:
    """The seat to act pays for its time beyond the clock. This is due when its turn ends in any way, or at a pause."""
    left_s = context.turn_left_s(table) if context.turn_left_s else None
    owner = None if play.to_act is None else play.owners[play.to_act]
    if left_s is None or left_s >= play.bank_s or play.called_turn_s or owner is None:
        return play
    spent_s = ceil(play.bank_s - max(0, left_s))
    used = play.banks_used | {owner: play.banks_used.get(owner, 0) + spent_s}
    return replace(play, bank_s=play.bank_s - spent_s, banks_used=used)


def refilled(play: GameProgress, bank_s: int) -> GameProgress:
    missing = {player: min(used_s, bank_s) - REFILL_S for player, used_s in play.banks_used.items()}
    return replace(play, banks_used={player: seconds for player, seconds in missing.items() if seconds > 0})
