"""Plays a seat's action: the player's own, the one that a house bot is asked for, or the clock's default."""

from collections.abc import Mapping
from random import Random
from typing import Any

from msgspec.structs import replace

from cutcard.errors import IllegalAction
from cutcard.turns import Action, Legal, checked
from cutcard.view import turn_of
from cutcard_server.engine import visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Acted, Announced, Fact
from cutcard_server.engine.play.live_game import LiveGame
from cutcard_server.engine.play.options import game_class
from cutcard_server.engine.play.step import run_step
from cutcard_server.engine.plugin import hangs, values
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table
from cutcard_server.engine.wording import SAT_OUT

_copy_for_a_bot = values.copier(tuple[list[Legal], Action, list[int], dict[str, Any]], 8 * values.STATE_BYTES)


def play_action(live: LiveGame, play: GameProgress, seat: int, action: Action, *, auto: bool) -> GameProgress:
    if live.play_action(seat, action, auto):
        return replace(play, turn=play.turn + 1)
    live.felt.reading_ms = play.reading_ms
    return play


def called_for(table: Table, play: GameProgress, seat: int) -> Acted | None:
    """The seat's action, if cuts have been called for a shuffle that it leads to.

    The call tells part of what comes of that action, so the seat can no longer choose another.
    """
    acted = call.acted if (call := table.call_in(play.turn)) else ()
    return next((each for each in acted if each.by == seat), None)


def waits_for_a_person(table: Table, play: GameProgress, seat: int) -> bool:
    """Whether a seat gets the clock's time. Otherwise a bot plays it, or its default is played at once."""
    member = table.members.get(seat)
    if member is None or member.bot or seat in play.timed_out or (play.stand_ins and play.bot_stands_in(seat)):
        return False
    return not (play.tournament and (seat in play.absent or seat in play.sitting_out))


def act_for_seats(table: Table, play: GameProgress, searched: Mapping[int, Action], context: Context) -> list[Fact]:
    """Act for the seats that need no person. If there are none, the clock has run out for all whose turn it is."""
    seats = [seat for seat in play.waiting_on if not waits_for_a_person(table, play, seat)] or play.waiting_on
    choices = {seat: _choice_for(table, play, seat, searched.get(seat), context) for seat in seats}

    def step(live: LiveGame) -> GameProgress:
        after = play
        for seat in seats:
            if choice := choices[seat]:
                after = play_action(live, after, seat, choice, auto=False)
            else:
                after = _play_default(seat, table, after, live)
        return after

    try:
        return run_step(table, play, context, step, may_refuse=any(choices.values()) and not play.at_once)
    except IllegalAction:
        choices = dict.fromkeys(seats)
        return run_step(table, play, context, step)


def _choice_for(
    table: Table, play: GameProgress, seat: int, searched: Action | None, context: Context
) -> Action | None:
    """None if the default is to be played."""
    if table.call and (called := called_for(table, play, seat)):
        return None if called.auto else called.action
    return searched or _choice_of_the_bot(table, play, seat, context) if _has_a_bot(table, play, seat) else None


def seats_of_bots(table: Table, play: GameProgress) -> list[int]:
    """Those that are to act."""
    return [] if table.call else [seat for seat in play.waiting_on if _has_a_bot(table, play, seat)]


def _has_a_bot(table: Table, play: GameProgress, seat: int) -> bool:
    return seat in table.members and (table.members[seat].bot or play.bot_stands_in(seat))


def _play_default(seat: int, table: Table, play: GameProgress, live: LiveGame) -> GameProgress:
    offered = play.turn_of(seat)
    assert offered
    after = play_action(live, play, seat, offered.default, auto=True)
    no_second_chance = play.is_called(seat) or (seat in play.unagreed and not play.tournament)
    most = 1 if no_second_chance else table.options["sit_out_after"]
    if not (most and waits_for_a_person(table, play, seat)):
        return after
    if (timeouts := play.timeouts.get(seat, 0) + 1) < most:
        return replace(after, timeouts=play.timeouts | {seat: timeouts})
    live.felt.facts.append(Announced(SAT_OUT, seat, "You are sat out for taking too long"))
    return replace(after, sitting_out=sorted({*play.sitting_out, seat}), timed_out=sorted([*play.timed_out, seat]))


def _choice_of_the_bot(table: Table, play: GameProgress, seat: int, context: Context) -> Action | None:
    """None if the bot raises, runs out of time or answers illegally. It runs apart from the rules, which go on."""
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

    failure = f"the house bot of {table.game} failed, so the default was played"
    return hangs.guarded_or_none(choose, (kind, "bot"), context.now, failure)
