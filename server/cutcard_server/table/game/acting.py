"""Plays a seat's action, whether it comes from the player, from a house bot or from the clock."""

from random import Random
from typing import Any

from msgspec.structs import replace

from cutcard.errors import IllegalAction
from cutcard.turns import Action, Legal
from cutcard.view import turn_of
from cutcard_server.games import Game, values
from cutcard_server.table import visibility
from cutcard_server.table.context import Context
from cutcard_server.table.facts import Acted, Announced, GameProgress
from cutcard_server.table.game.felt import TableFelt
from cutcard_server.table.game.options import count_option
from cutcard_server.table.game.step import legal_action
from cutcard_server.table.state import Table

_copy_for_a_bot = values.copier(tuple[list[Legal], Action, list[int], dict[str, Any]], 8 * values.STATE_BYTES)


def play_action(
    game: Game, felt: TableFelt, play: GameProgress, seat: int, action: Action, *, auto: bool
) -> GameProgress:
    """In a turn that is taken at once, neither the game nor anyone else learns of an action until the last is in."""
    if not play.at_once:
        felt.facts.append(Acted(seat, action, auto))
        game.act(felt, _copy_of(action))
        return replace(play, turn=play.turn + 1)
    play = replace(play, at_once=play.at_once | {seat: replace(play.at_once[seat], action=action, auto=auto)})
    if play.waiting_on:
        felt.reading_ms = play.reading_ms
        return play
    answers = [Acted(each, turn.action, turn.auto) for each, turn in play.at_once.items() if turn.action]
    felt.facts += answers
    game.act_at_once(felt, {answer.by: _copy_of(answer.action) for answer in answers})
    return replace(play, turn=play.turn + 1, at_once={})


def _copy_of(action: Action) -> Action:
    return action if action.cards is None else replace(action, cards=action.cards.copy())


def waits_for_a_person(table: Table, play: GameProgress, seat: int) -> bool:
    """Whether a seat gets the clock's time. Otherwise a bot plays it, or its default is played at once."""
    if seat not in table.members or table.members[seat].bot or seat in play.stand_ins or seat in play.timed_out:
        return False
    return not (play.tournament and (seat in play.absent or seat in play.sitting_out))


def act_for_seats(table: Table, play: GameProgress, game: Game, felt: TableFelt, context: Context) -> GameProgress:
    """Act for the seats that need no person. If there are none, the clock has run out for all whose turn it is."""
    seats = play.waiting_on
    for seat in [seat for seat in seats if not waits_for_a_person(table, play, seat)] or seats:
        play = _act_for(seat, table, play, game, felt, context)
    return play


def _act_for(
    seat: int, table: Table, play: GameProgress, game: Game, felt: TableFelt, context: Context
) -> GameProgress:
    offered = play.turn_of(seat)
    assert offered
    if seat in table.members and (table.members[seat].bot or seat in play.stand_ins):
        purpose = f"bot {seat}" if play.at_once else "bot"
        turn = turn_of(visibility.view(table, seat), seat, Random(context.randomness(table, purpose, play.turn)(16)))
        assert turn
        # The view shares these with the table, and the bot might change them.
        own = _copy_for_a_bot((turn.legal, turn.default, turn.chips, turn.options))
        turn.legal, turn.default, turn.chips, turn.options = own
        try:
            return play_action(game, felt, play, seat, legal_action(game.bot(turn), offered.legal), auto=False)
        except IllegalAction:
            return play_action(game, felt, play, seat, offered.default, auto=True)
    after = play_action(game, felt, play, seat, offered.default, auto=True)
    most = count_option(type(game), table.options, "sit_out_after")
    if not (most and waits_for_a_person(table, play, seat)):
        return after
    if (timeouts := play.timeouts.get(seat, 0) + 1) < most:
        return replace(after, timeouts=play.timeouts | {seat: timeouts})
    felt.facts.append(Announced("is sat out for taking too long", seat, "You are sat out for taking too long"))
    return replace(after, sitting_out=sorted({*play.sitting_out, seat}), timed_out=sorted([*play.timed_out, seat]))
