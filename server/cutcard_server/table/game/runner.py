"""Runs a game at a table: hands begun, turns taken, and what happens when nobody acts.

The game's own code runs only while deciding, on a state decoded afresh. What it did is stored as facts, with the
state that it left, so recovery never runs it. A fault in that code, or in a value from it, stops the table.
"""

import logging
from collections.abc import Callable
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from cutcard import commands
from cutcard.errors import BadMessage, Conflict, IllegalAction, NotAllowed, NotYourTurn, Unavailable
from cutcard.turns import Action, Answer, Legal, checked
from cutcard.view import turn_of
from cutcard_server.games import Game, find_game, hangs, values
from cutcard_server.games.faults import GameFault, guarded
from cutcard_server.table import visibility
from cutcard_server.table.context import Context, check_text, read_cards, require_seat
from cutcard_server.table.facts import Acted, Fact, GameProgress, StateChanged
from cutcard_server.table.game.felt import TableFelt
from cutcard_server.table.game.readiness import chips_to_start, readiness, with_readiness
from cutcard_server.table.state import Table

log = logging.getLogger("cutcard")

FIRST_PAUSE_S = 1.5

_LEGAL = list[Legal]
_BOT_COPIES = tuple[_LEGAL, Action, list[int], dict[str, Any]]


def initial_progress(table: Table, game: Game, context: Context) -> GameProgress:
    """The game's state before the first hand. This runs the game's code, so call it inside `guarded`."""
    chips = [table.options["chips"] if seat in table.members else 0 for seat in range(table.seats)]
    play = GameProgress(state=b"", public=b"", stake=0, fewest=values.whole(game.seats[0]), chips=chips)
    play = _progress_after(play, game, TableFelt(table, chips.copy(), context))
    return replace(play, readiness=readiness(table, play))


def act(table: Table, place: int, command: commands.Act, context: Context) -> list[Fact]:
    require_seat(table, place, "act")
    action = Action(command.action, command.amount, command.cards and read_cards(command.cards), command.choice)
    if table.referee:
        texts = [command.action, command.choice, *(command.data or {}), *_values(command.data or {})]
        for text in texts:
            if isinstance(text, str):
                check_text(text, "a text in act", "note_chars", context.limits, blank=text is not command.action)
        if command.turn is not None:
            raise BadMessage("a referee's table does not count turns; use if_seq or data")
        return [Acted(place, action, False, command.data, for_referee=True)]

    play = running(table)
    if command.data is not None:
        raise BadMessage("data is for a referee's table; this game takes amount, cards and choice")
    if play.to_act != place:
        raise NotYourTurn("no hand is being played" if play.to_act is None else f"it is seat {play.to_act}'s turn")
    if command.turn not in (None, play.turn):
        raise Conflict(f"turn {command.turn} is over, and this is turn {play.turn}; decide again")
    try:
        action = checked(action, play.legal)
    except ValueError:  # A stored table may hold bounds with a step of 0.
        return _stopped(table, play, "its rules gave bounds that no amount can meet", "")
    return _run(table, play, context, lambda game, felt: _play_action(game, felt, play, action, auto=False))


def _values(data: dict[str, Any]) -> list[object]:
    return [each for value in data.values() for each in (value if isinstance(value, list) else [value])]


def running(table: Table) -> GameProgress:
    """The progress of the table's game. Refuses if the table has no game, or the game has stopped."""
    if table.play is None:
        raise NotAllowed("this table has no game; create one with game, such as holdem")
    if table.play.stopped:
        raise NotAllowed(f"the game has stopped: {table.play.stopped}")
    return table.play


def wait_s(table: Table) -> float | None:
    """How long after the last change `proceed` is due, or None if the table waits for people."""
    play, options = table.play, table.options
    if play is None or play.stopped:
        return None
    if play.to_act is not None:
        member = table.members.get(play.to_act)
        return float(options["bot_s"]) if member is None or member.bot else float(options["clock_s"]) or None
    answer = readiness(table, play)
    if answer.needed or answer.over:
        return None
    return float(options["pause_s"] if play.hand else min(options["pause_s"], FIRST_PAUSE_S))


def proceed(table: Table, context: Context) -> list[Fact]:
    """Begin the next hand, or act for a house bot, a seat that has left, or one whose time is up."""
    play = running(table)

    def begin(game: Game, felt: TableFelt) -> GameProgress:
        players = readiness(table, play).ready
        felt.chips[:] = [_chips_to_start(table, play, seat) for seat in range(table.seats)]
        game.winnings = {}
        game.begin(felt, players.copy())
        return replace(play, hand=play.hand + 1, playing=players, rebuys=[])

    def act_for_seat(game: Game, felt: TableFelt) -> GameProgress:
        assert play.to_act is not None and play.default
        member = table.members.get(play.to_act)
        if member is None or not member.bot:
            return _play_action(game, felt, play, play.default, auto=True)
        rng = Random(context.randomness(table, "bot", play.turn)(16))
        turn = turn_of(visibility.view(table, play.to_act), play.to_act, rng)
        assert turn
        # The view shares these with the table, and the bot might change them.
        own = values.exactly((turn.legal, turn.default, turn.chips, turn.options), _BOT_COPIES, 8 * values.STATE_BYTES)
        turn.legal, turn.default, turn.chips, turn.options = own
        try:
            return _play_action(game, felt, play, _action(game.bot(turn), play.legal), auto=False)
        except IllegalAction:
            return _play_action(game, felt, play, play.default, auto=True)

    return with_readiness(table, _run(table, play, context, begin if play.to_act is None else act_for_seat))


def _chips_to_start(table: Table, play: GameProgress, seat: int) -> int:
    member = table.members.get(seat)
    return chips_to_start(table.options, play, seat, bot=member.bot) if member else 0


def _play_action(game: Game, felt: TableFelt, play: GameProgress, action: Action, *, auto: bool) -> GameProgress:
    assert play.to_act is not None
    felt.facts.append(Acted(play.to_act, action, auto))
    game.act(felt, replace(action, cards=action.cards and action.cards.copy()))
    return play


def _run(
    table: Table, play: GameProgress, context: Context, step: Callable[[Game, TableFelt], GameProgress]
) -> list[Fact]:
    try:
        kind = find_game(table.game or "")
    except (BadMessage, Unavailable):
        raise Unavailable(f"the game {table.game} is not installed at this dealer; ask its operator") from None

    def play_step() -> list[Fact]:
        game = msgspec.msgpack.decode(play.state, type=kind)
        felt = TableFelt(table, play.chips.copy(), context)
        after = _progress_after(replace(step(game, felt), turn=play.turn + 1), game, felt)
        return [*felt.facts, StateChanged(after)]

    try:
        return guarded(play_step)
    except GameFault as fault:
        if fault.hung:
            hangs.record(kind, context.now)
        return _stopped(table, play, fault.cause, fault.where)


def _stopped(table: Table, play: GameProgress, cause: str, where: str) -> list[Fact]:
    log.error("the game %s stopped at one table: %s\n%s", table.game, cause, where)
    return [StateChanged(replace(play, turn=play.turn + 1, to_act=None, legal=[], default=None, stopped=cause))]


def _progress_after(play: GameProgress, game: Game, felt: TableFelt) -> GameProgress:
    """The game as it now stands. All that came from its code is checked and copied, as it will be stored and sent."""
    to_act = None if game.to_act is None else values.whole(game.to_act)
    legal = [] if to_act is None else values.exactly(game.legal(felt), _LEGAL)
    state = values.within(values.to_msgpack(game), values.STATE_BYTES)
    msgspec.msgpack.decode(state, type=type(game))  # Encoding checks no types, and the next turn's decoding does.
    public = values.json_map(game.public(felt))
    stake = values.whole(game.stake())
    default = None
    if legal:
        answer = game.default(felt, legal)
        legal = values.exactly(legal, _LEGAL)  # The game may have changed the list.
        default = _action(answer, legal)
    if to_act is not None and (to_act not in play.playing or not legal):
        raise ValueError("the seat to act must be in the hand, and have something that it may do")
    if any(each.step == 0 and each.min is not None for each in legal):
        raise ValueError("an amount cannot go in steps of 0")
    chips = [values.whole(each) for each in felt.chips]
    if len(chips) != len(play.chips):
        raise ValueError("chips has one number for each seat")
    winnings = None
    if to_act is None and play.hand:
        won = {values.whole(seat): amount for seat, amount in game.winnings.items()}
        winnings = [values.whole(won.get(seat, 0)) for seat in range(len(chips))]
    return replace(
        play,
        state=state,
        public=public,
        stake=stake,
        to_act=to_act,
        legal=legal,
        default=default,
        chips=chips,
        winnings=winnings,
    )


def _action(answer: Answer, legal: list[Legal]) -> Action:
    """The answer of a game's `default` or `bot` as a plain, legal action, or `IllegalAction`."""
    if isinstance(answer, Action) and type(answer.amount) is not int and hasattr(answer.amount, "__index__"):
        answer = replace(answer, amount=values.whole(answer.amount))
    action: Action = values.exactly(checked(answer, legal), Action)
    return action
