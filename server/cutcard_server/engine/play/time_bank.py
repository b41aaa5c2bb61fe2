"""A player's store of time, which pays for the part of a turn that lasts beyond the clock."""

from math import ceil

from msgspec.structs import replace

from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.interface import Options
from cutcard_server.engine.progress import GameProgress

REFILL_S = 1
"""Each hand at the table gives every player so much back."""


def for_the_turn(play: GameProgress, options: Options, seat: int | None) -> GameProgress:
    """Say what the seat to act has left. Without a clock, or when several seats act at once, no bank is used."""
    owner = None if seat is None else play.owners[seat] if play.owners else None
    if owner is None or not options.clock_s:
        return replace(play, bank_s=0)
    return replace(play, bank_s=max(0, values.whole(options.time_bank_s) - play.banks_used.get(owner, 0)))


def charged(play: GameProgress, seat: int, left_s: float | None) -> GameProgress:
    """The seat has acted, with so much left of the clock and its bank together. None means that no clock ran."""
    if left_s is None or left_s >= play.bank_s or play.called_turn_s or (owner := play.owners[seat]) is None:
        return play
    used_s = play.banks_used.get(owner, 0) + ceil(play.bank_s - max(0, left_s))
    return replace(play, banks_used=play.banks_used | {owner: used_s})


def refilled(play: GameProgress) -> GameProgress:
    used = {player: used_s - REFILL_S for player, used_s in play.banks_used.items() if used_s > REFILL_S}
    return replace(play, banks_used=used)
