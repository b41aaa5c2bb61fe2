"""Asks a game's house bot for an action. It runs apart from the rules, so its failure costs only that choice."""

from random import Random
from typing import Any

from cutcard.errors import IllegalAction
from cutcard.turns import Action, Legal, checked
from cutcard.view import turn_of
from cutcard_server.engine import visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.play.options import game_class
from cutcard_server.engine.plugin import hangs, values
from cutcard_server.engine.plugin.faults import GameFault, guarded, log_once
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table

_copy_for_a_bot = values.copier(tuple[list[Legal], Action, list[int], dict[str, Any]], 8 * values.STATE_BYTES)


def choice_of_the_bot(table: Table, play: GameProgress, seat: int, context: Context) -> Action | None:
    """None if the bot raises, runs out of time or answers illegally."""
    kind, offered = game_class(table), play.turn_of(seat)
    if hangs.too_often((kind, "bot"), context.now):
        return None
    purpose = f"bot {seat}" if play.at_once else "bot"
    turn = turn_of(visibility.view(table, seat), seat, Random(context.randomness(table, purpose, play.turn)(16)))

    def choose() -> Action | None:
        assert turn and offered
        # The view shares these with the table, and the bot might change them.
        own = _copy_for_a_bot((turn.legal, turn.default, turn.chips, turn.options))
        turn.legal, turn.default, turn.chips, turn.options = own
        try:
            return checked(kind.bot(turn), offered.legal)
        except IllegalAction:
            return None

    try:
        return guarded(choose)
    except GameFault as fault:
        if fault.hung:
            hangs.record((kind, "bot"), context.now)
        log_once(f"the house bot of {table.game} failed, so the default was played", fault.cause, fault.where)
        return None
