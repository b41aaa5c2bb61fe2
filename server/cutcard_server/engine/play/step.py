"""Runs one step of a game at the dealer, under a time limit, and turns what it did into facts.

The facts end with the state that the step left, so recovery runs no rule. The table keeps the game's object for the
next step. After a load or a fault, or if the facts were never applied, it is read from the stored state.
A fault in the game's code, or in a value from it, calls the hand off.
"""

import logging
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from cutcard.display import with_names
from cutcard.errors import IllegalAction
from cutcard.turns import Legal, checked
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Acted, Fact, StateChanged
from cutcard_server.engine.play import terms, time_bank
from cutcard_server.engine.play.calling_off import called_off
from cutcard_server.engine.play.felt import TableFelt
from cutcard_server.engine.play.live_game import LiveGame
from cutcard_server.engine.play.options import REFUSAL_CHARS, game_class
from cutcard_server.engine.plugin import hangs, values
from cutcard_server.engine.plugin.description import display_of, groups_of, prompt_of
from cutcard_server.engine.plugin.faults import GameFault, guarded
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.progress import GameProgress, SeatTurn
from cutcard_server.engine.state import Table
from cutcard_server.engine.wording import name_at

log = logging.getLogger("cutcard")

_copy_legal = values.copier(list[Legal])

Step = Callable[[LiveGame], GameProgress]
"""It calls the game, and returns the progress with the dealer's own fields brought up to date."""


def run_step(table: Table, play: GameProgress, context: Context, step: Step, *, may_refuse: bool = False) -> list[Fact]:
    """The facts of the step, which end with the new state. With `may_refuse`, the game's `IllegalAction` is raised."""
    game = table.live.take(play.state)
    kind = game_class(table) if game is None else type(game)

    def run() -> list[Fact] | str:
        live = resumed(table, play, stored_game(kind, play) if game is None else game, context)
        try:
            after, felt = step(live), live.felt
        except IllegalAction as refusal:
            if not may_refuse:
                raise
            return values.printable(str(refusal), REFUSAL_CHARS)
        if play.bank_s and after.turn != play.turn:
            after = replace(after, banks_used=time_bank.charged(table, play, context).banks_used)
        if after.next_options and live.game.to_act is None and not felt.asked_at_once:
            cost_before = values.whole(live.game.cost_of_a_hand())
            live.change_options(after.next_options)
            cost = values.whole(live.game.cost_of_a_hand())
            after, said = terms.in_force(table, after, cost_before, cost, context.limits)
            felt.facts += said
        after = progress_after(after, live)
        # Encoding checks no types, and what cannot be read back must not be stored. The copy is also the one to keep:
        # it shares no list with another field, or with another table.
        table.live.keep(after.state, values.decoder_of(kind)(after.state))
        return [*felt.facts, StateChanged(after)]

    try:
        outcome = guarded(run)
    except GameFault as fault:
        if fault.hung:
            hangs.record(kind, context.now)
        log.error("the game %s stopped at one table: %s\n%s", table.game, fault.cause, fault.where)
        return called_off(table, replace(play, stopped=fault.cause, paused=not play.finishing, next_options={}))
    if isinstance(outcome, str):
        raise IllegalAction(with_names(outcome, partial(name_at, table)))
    return outcome


def stored_game(kind: type[Game], play: GameProgress) -> Game:
    game: Game = values.decoder_of(kind)(play.state)
    game.to_act = play.to_act
    return game


def resumed(table: Table, play: GameProgress, game: Game, context: Context) -> LiveGame:
    felt = TableFelt(table, play.chips.copy(), play.owners.copy(), context)
    answers: dict[int, Acted | None] = {}
    for seat, turn in play.at_once.items():
        answers[seat] = Acted(seat, turn.action, turn.auto) if turn.action else None
    return LiveGame(game, felt, play.playing, answers)


def progress_after(play: GameProgress, live: LiveGame) -> GameProgress:
    """The game as it now stands. All that came from its code is checked and copied, as it will be stored and sent."""
    game, felt, kind = live.game, live.felt, type(live.game)
    is_new = bool(felt.asked_at_once)
    to_act = live.next_seat()
    at_once: dict[int, SeatTurn] = {}
    for seat, answer in live.at_once.items():
        offered = _turn_of(seat, live) if is_new else play.at_once[seat]
        at_once[seat] = replace(offered, action=answer.action, auto=answer.auto) if answer else offered
    turn = None if to_act is None else at_once.get(to_act) or _turn_of(to_act, live)
    game.to_act = to_act
    state = values.within(values.to_msgpack(game), values.STATE_BYTES)
    chips = play.chips if felt.chips == play.chips else values.wholes(felt.chips)
    if len(chips) != len(play.chips):
        raise ValueError("chips has one number for each seat")
    if felt.winners:
        waits = bool(game.options.manual_rematch) and not play.finishing
        play = replace(play, winners=felt.winners, paused=play.paused or waits)
    if kind.groups is not Game.groups:
        play = replace(play, groups={} if to_act is None else groups_of(game, felt, live.playing))
    if game.options.time_bank_s or play.bank_s:
        play = time_bank.for_the_turn(play, game.options, None if at_once else to_act)
    winnings = None
    if to_act is None:
        winnings = live.winnings() if play.to_act is not None or play.started_with else play.winnings
    return replace(
        play,
        state=state,
        public=values.json_map(game.public(felt)),
        stake=values.whole(game.stake()),
        chips=chips,
        playing=live.playing,
        to_act=to_act,
        legal=turn.legal if turn else [],
        default=turn.default if turn else None,
        winnings=winnings,
        gathers_when_idle=to_act is None and bool(kind.gathers_when_idle),
        display=display_of(game, felt, play.display),
        prompt=turn.prompt if turn else "",
        at_once=at_once,
        reading_ms=felt.reading_ms if game.options.bot_s else 0,
    )


def _turn_of(seat: int, live: LiveGame) -> SeatTurn:
    given = live.legal_for(seat)
    legal = copy_of_legal(given)
    return SeatTurn(legal, checked(live.game.default(live.felt, given), legal), prompt_of(live.game, live.felt))


def copy_of_legal(given: list[Legal]) -> list[Legal]:
    legal: list[Legal] = _copy_legal(given)
    for each in legal:
        if each.step == 0 and each.min is not None:
            raise ValueError("an amount cannot go in steps of 0")
        if each.sets is not None and (each.cards is not None or not (each.sets and all(each.sets))):
            raise ValueError("sets needs at least one set, each with a card, and cannot go with cards")
    return legal
