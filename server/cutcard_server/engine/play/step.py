"""Runs one step of a game's own code, and turns what it did into facts.

That code runs only while deciding, on a state decoded afresh. What it did is stored as facts, with the state that it
left, so recovery never runs it. A fault in that code, or in a value from it, calls the hand off.
"""

import logging
from collections.abc import Callable, Mapping
from inspect import ismethod

from msgspec import msgpack
from msgspec.structs import replace

from cutcard.turns import Action, Answer, Legal, checked
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact, GameProgress, OptionsChanged, SeatTurn, StateChanged
from cutcard_server.engine.play import terms
from cutcard_server.engine.play.calling_off import called_off
from cutcard_server.engine.play.felt import TableFelt
from cutcard_server.engine.play.options import checked_game, game_class, options_of
from cutcard_server.engine.plugin import hangs, values
from cutcard_server.engine.plugin.description import display_of, prompt_of
from cutcard_server.engine.plugin.faults import GameFault, guarded
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.plugin.overrides import own_about, own_options
from cutcard_server.engine.state import Table

log = logging.getLogger("cutcard")

_copy_legal = values.copier(list[Legal])
_copy_action = values.copier(Action)

Step = Callable[[Game, TableFelt], GameProgress]
"""It calls the game, and returns the progress with the dealer's own fields brought up to date."""


def run_step(table: Table, play: GameProgress, context: Context, step: Step) -> list[Fact]:
    """The facts of the step, which end with the new state."""
    kind = game_class(table)

    def run() -> list[Fact]:
        game = _decoded(kind, play.state)
        if play.to_act is None:  # A hand may have been called off with no earlier state to go back to.
            game.to_act = None
        felt = TableFelt(table, play.chips.copy(), context)
        felt.players = list(range(table.seats) if play.owners is None else play.owners)
        felt.fills_in_names = own_about(kind) is not None
        after = step(game, felt)
        if after.next_options and game.to_act is None and not felt.asked_at_once:
            cost_before = values.whole(game.cost_of_a_hand())
            change_options(game, felt, after.next_options)
            after, said = terms.in_force(table, after, cost_before, values.whole(game.cost_of_a_hand()), context.limits)
            felt.facts += said
        after = progress_after(after, game, felt)
        return [*felt.facts, StateChanged(after)]

    try:
        return guarded(run)
    except GameFault as fault:
        if fault.hung:
            hangs.record(kind, context.now)
        return stopped(table, play, fault.cause, fault.where)


def _decoded(kind: type[Game], state: bytes) -> Game:
    """A game whose fields have changed has a class method `upgrade`, which turns any stored ones into today's."""
    if ismethod(upgrade := getattr(kind, "upgrade", None)):
        state = msgpack.encode(upgrade(msgpack.decode(state)))
    game: Game = values.decoder_of(kind)(state)
    return game


def change_options(game: Game, felt: TableFelt, changes: Mapping[str, object]) -> None:
    game.options = checked_game(type(game), options_of(game) | dict(changes), felt.seats).options
    felt.facts.append(OptionsChanged(options_of(game)))


def stopped(table: Table, play: GameProgress, cause: str, where: str) -> list[Fact]:
    """After a fault in the rules, call off any hand in play, and wait for the host to start the next."""
    log.error("the game %s stopped at one table: %s\n%s", table.game, cause, where)
    return called_off(table, replace(play, stopped=cause, paused=not play.finishing, next_options={}))


def progress_after(play: GameProgress, game: Game, felt: TableFelt) -> GameProgress:
    """The game as it now stands. All that came from its code is checked and copied, as it will be stored and sent."""
    kind = type(game)
    to_act, turn, at_once = _next_turn(play, game, felt)
    state = values.within(values.to_msgpack(game), values.STATE_BYTES)
    values.decoder_of(kind)(state)  # Encoding checks no types, and the next turn's decoding does.
    public = values.json_map(game.public(felt))
    stake = values.whole(game.stake())
    if felt.winners:
        if to_act is not None:
            raise ValueError("end_game goes with the end of a hand, so set to_act to None")
        waits = game.options.manual_rematch is True and "manual_rematch" not in own_options(kind)
        play = replace(play, winners=felt.winners, paused=play.paused or (waits and not play.finishing))
    chips = values.wholes(felt.chips)
    if len(chips) != len(play.chips):
        raise ValueError("chips has one number for each seat")
    winnings = play.winnings if to_act is None else None
    if to_act is None and (play.to_act is not None or play.started_with):
        won = {values.whole(seat): amount for seat, amount in game.winnings.items()}
        winnings = [values.whole(won.get(seat, 0)) for seat in range(len(chips))]
    return replace(
        play,
        state=state,
        public=public,
        stake=stake,
        chips=chips,
        to_act=to_act,
        legal=turn.legal if turn else [],
        default=turn.default if turn else None,
        winnings=winnings,
        gathers_when_idle=to_act is None and kind.gathers_when_idle is True,
        display=display_of(game, felt, play.display),
        prompt=turn.prompt if turn else "",
        at_once=at_once,
        reading_ms=felt.reading_ms if game.options.bot_s else 0,
    )


def _next_turn(
    play: GameProgress, game: Game, felt: TableFelt
) -> tuple[int | None, SeatTurn | None, dict[int, SeatTurn]]:
    """The seat to act, what it is offered, and all the seats of a turn that is taken at once."""
    at_once = play.at_once if play.at_once and at_once_goes_on(play, game) else {}
    if felt.asked_at_once:
        at_once = {seat: _turn_of(seat, play, game, felt) for seat in felt.asked_at_once}
        game.to_act = felt.asked_at_once[0]
    if at_once:
        return next((seat, turn, at_once) for seat, turn in at_once.items() if turn.action is None)
    if game.to_act is None:
        return None, None, at_once
    return (seat := values.whole(game.to_act)), _turn_of(seat, play, game, felt), at_once


def at_once_goes_on(play: GameProgress, game: Game) -> bool:
    """A game calls off a turn that is being taken at once by changing `to_act`, as it may when a player leaves."""
    return bool(play.at_once) and game.to_act == next(iter(play.at_once))


def _turn_of(seat: int, play: GameProgress, game: Game, felt: TableFelt) -> SeatTurn:
    game.to_act = seat
    legal = _copy_legal(game.legal(felt))
    if seat not in play.playing or not legal:
        raise ValueError("the seat to act must be in the hand, and have something that it may do")
    answer = game.default(felt, legal)
    legal = _copy_legal(legal)  # The game may have changed the list.
    default = legal_action(answer, legal)
    for each in legal:
        if each.step == 0 and each.min is not None:
            raise ValueError("an amount cannot go in steps of 0")
    return SeatTurn(legal, default, prompt_of(game, felt))


def legal_action(answer: Answer, legal: list[Legal]) -> Action:
    """The answer of a game's `default` or `bot` as a plain, legal action, or `IllegalAction`."""
    action: Action = _copy_action(checked(answer, legal))
    return action
