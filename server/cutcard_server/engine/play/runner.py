"""Runs a game at a table: hands begun, turns taken, and what happens when nobody acts."""

from collections.abc import Mapping

from msgspec.structs import replace

from cutcard import commands
from cutcard.errors import BadMessage, Conflict, NotAllowed, NotYourTurn
from cutcard.limits import REFEREE
from cutcard.turns import Action, checked
from cutcard_server.engine.context import Context, read_cards, require_seat
from cutcard_server.engine.facts import Acted, Announced, Fact, Left, StateChanged
from cutcard_server.engine.play import breaks, out_of_turn, terms, time_bank, tournament
from cutcard_server.engine.play.acting import act_for_seats, called_for, play_action, waits_for_a_person
from cutcard_server.engine.play.follow_up import with_follow_up
from cutcard_server.engine.play.live_game import LiveGame
from cutcard_server.engine.play.options import fewest_players
from cutcard_server.engine.play.readiness import (
    back_in_play,
    chips_to_start,
    has_chips_at_stake,
    occupants_of,
    seats_needed,
)
from cutcard_server.engine.play.stacks import rebuy_announcement
from cutcard_server.engine.play.step import progress_after, resumed, run_step, stored_game
from cutcard_server.engine.players import Players
from cutcard_server.engine.plugin.description import texts_in
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.rules.shuffles import gathered
from cutcard_server.engine.state import Table
from cutcard_server.engine.wording import name_at
from cutcard_server.text import check_text

FIRST_PAUSE_S = 1.5

LEAST_STRONG_BOT_S = 0.6
"""Strong bots think within `bot_s`, which is therefore at least this."""

LAST_LOOK_S = 4
"""A result stays for `pause_s` and at most this long, for a seat that is to be removed, or once a hold has ended."""

LEAST_GATHER_WAIT_S = 1
"""The cards of a last hand stay on the table for `pause_s`, and for at least this long."""


def initial_progress(table: Table, game: Game, context: Context) -> GameProgress:
    """The game's state before anyone has chips. This runs the game's code, so call it inside `guarded`."""
    chips = [table.options["chips"] if seat in table.members else 0 for seat in range(table.seats)]
    fewest = fewest_players(game, table.seats)
    play = GameProgress(state=b"", public=b"", stake=0, fewest=fewest, chips=chips, owners=[None] * table.seats)
    play = progress_after(play, resumed(table, play, game, context))
    stored_game(type(game), play)  # This raises if the state cannot be read back.
    return replace(
        play,
        chips=[0] * table.seats,
        paused=table.options["manual_start"],
        tournament=tournament.at_the_start() if table.schedule else None,
    )


def act(table: Table, place: int, command: commands.Act, context: Context) -> list[Fact]:
    require_seat(table, place, "act")
    action = Action(command.action, command.amount, command.cards and read_cards(command.cards), command.choice)
    if table.referee:
        for text in texts_in([command.action, command.choice, command.data]):
            check_text(text, "a text in act", "note_chars", context.limits, blank=text is not command.action)
        if command.turn is not None:
            raise BadMessage("a referee's table does not count turns; use if_seq or data")
        return [Acted(place, action, False, command.data, for_referee=True)]

    play = running(table)
    if command.data is not None:
        raise BadMessage("data is for a referee's table; this game takes amount, cards and choice")
    offered = play.turn_of(place)
    for legal in offered.legal if offered else ():
        if legal.action == action.action:
            break
    else:
        if decided := out_of_turn.act(table, play, place, action, context):
            return decided
    if offered is None:
        if place in play.at_once:
            raise NotYourTurn("you have made your choice, and others are still making theirs")
        if play.to_act is None:
            raise NotYourTurn("no hand is being played")
        raise NotYourTurn(f"it is {name_at(table, play.to_act)}'s turn")
    if command.turn not in (None, play.turn):
        raise Conflict(f"turn {command.turn} is over, and this is turn {play.turn}; decide again")
    action, play = checked(action, offered.legal), back_in_play(play, place)
    if table.call and (called := called_for(table, play, place)) and called.action != action:
        raise Conflict(f"{called.action.action} is being played for you, and waits for a shuffle")
    if play.unagreed:
        play = terms.agreed(play, place)

    def step(live: LiveGame) -> GameProgress:
        return play_action(live, play, place, action, auto=False)

    return run_step(table, play, context, step, may_refuse=not play.at_once)


def running(table: Table) -> GameProgress:
    """The progress of the table's game. Refuses if the table has no game."""
    if table.play is None:
        raise NotAllowed("this table has no game; create one with game, such as holdem")
    return table.play


def wait_s(table: Table) -> float | None:
    """How long after the last change `proceed` is due, or None if the table waits for people."""
    play, options = table.play, table.options
    if play is None:
        return None
    if play.resume_s:
        return play.resume_s
    if play.to_act is not None:
        if play.paused:
            return None
        if not runs_the_clock(table):
            return _with_reading(play, max(options["bot_s"], LEAST_STRONG_BOT_S * options["strong_bots"]))
        clock_s = options["clock_s"]
        if play.called_s and (called_s := play.called_turn_s):
            clock_s = min(clock_s or called_s, called_s)
        else:
            clock_s += play.bank_s
        return _with_reading(play, clock_s) if clock_s else None
    if play.leaving and _free_to_go(table, play):
        return _with_reading(play, min(options["pause_s"], LAST_LOOK_S))
    if play.notice_s or play.stopped:
        return play.notice_s or None
    answer = play.readiness
    if not (answer.needed or answer.over or play.paused):
        if _ready_at_the_call(table, play):
            return 0
        if play.held or play.skipped:
            return _rest_of_the_pause_s(play, options["pause_s"])
        host_has_started_it = not play.hand or (play.winners and options["manual_rematch"])
        pause_s = options["pause_s"]
        return float(min(pause_s, FIRST_PAUSE_S)) if host_has_started_it else _with_reading(play, pause_s)
    if _gathers_now(table, play):
        return max(_with_reading(play, options["pause_s"]), LEAST_GATHER_WAIT_S)
    return (play.tournament and play.tournament.rebuy_wait_s) or None


def _rest_of_the_pause_s(play: GameProgress, pause_s: float) -> float:
    """Somebody has held or skipped the result."""
    if play.holding:
        return max(play.hold_s, pause_s)
    if not play.readiness.readers:
        return 0
    return min(pause_s, LAST_LOOK_S) if play.held else _with_reading(play, pause_s)


def _gathers_now(table: Table, play: GameProgress) -> bool:
    """With no next hand to gather the cards, the last one's shuffle could never be checked."""
    return bool(play.hand and not table.fresh and (play.readiness.over or play.gathers_when_idle))


def runs_the_clock(table: Table) -> bool:
    """Whether it is the turn of people alone."""
    play = table.play
    if play is None or play.to_act is None or play.paused:
        return False
    if play.at_once:
        return all(waits_for_a_person(table, play, seat) for seat in play.waiting_on)
    return waits_for_a_person(table, play, play.to_act)


def _ready_at_the_call(table: Table, play: GameProgress) -> list[int]:
    """If the next hand's cuts have been called, the seats that were ready then and still are."""
    called = call.ready if (call := table.call_in(play.turn)) else []
    return [seat for seat in called if seat in play.readiness.ready]


def _free_to_go(table: Table, play: GameProgress) -> list[int]:
    return [seat for seat in play.leaving if seat != table.host and not has_chips_at_stake(table, play, seat)]


def _with_reading(play: GameProgress, seconds: float) -> float:
    """A wait, and the time that people need for what has just happened. A table that waits for nobody stays so."""
    return seconds + play.reading_ms / 1000 if seconds else 0.0


def proceed(table: Table, context: Context, searched: Mapping[int, Action] = {}) -> list[Fact]:
    """Do what `wait_s` waited for: act for a seat, remove one, end a wait, begin a hand, or gather the cards.

    `searched` has the actions that strong bots have chosen, by seat.
    """
    play = running(table)
    if begins_a_hand(table):
        # Whoever knows the order could choose among deals by sitting down, so a latecomer waits for the next hand.
        called = _ready_at_the_call(table, play)
        ready = called if len(called) >= seats_needed(table.options, play) else play.readiness.ready
        decided = run_step(table, play, context, lambda live: _begin(table, play, ready, live))
        return with_follow_up(table, decided, context)
    if play.resume_s:
        return with_follow_up(table, [StateChanged(breaks.resumed(play))], context)
    if play.to_act is not None:
        return with_follow_up(table, act_for_seats(table, play, searched, context), context)
    if play.leaving and (seats := _free_to_go(table, play)):
        return with_follow_up(table, [Left(seat, table.members[seat].name, True, []) for seat in seats], context)
    if play.notice_s:
        return [StateChanged(replace(play, notice_s=0))]
    if _gathers_now(table, play):
        return [gathered(table, REFEREE)]
    closed = Announced("The rebuy period is over", None, result=True)
    return with_follow_up(table, [closed, StateChanged(replace(play, finishing=True))], context)


def begins_a_hand(table: Table) -> bool:
    """Whether that is what `proceed` would do now."""
    play = running(table)
    if play.to_act is not None or play.resume_s or play.notice_s or (play.leaving and _free_to_go(table, play)):
        return False
    return not (play.readiness.needed or play.readiness.over or play.paused)


def hand_is_under_way(table: Table) -> bool:
    """A hand counts from the call for its cuts."""
    play = running(table)
    return play.to_act is not None or (table.call_in(play.turn) is not None and begins_a_hand(table))


def _begin(table: Table, play: GameProgress, ready: list[int], live: LiveGame) -> GameProgress:
    felt = live.felt
    occupants, players = occupants_of(table), Players(table, felt.context.limits)
    for seat, occupant in occupants.items():
        felt.chips[seat] = chips_to_start(table.options, play, seat, occupant)
        if bought := felt.chips[seat] - play.chips[seat]:
            players.buy_in(felt.players[seat], bought)
            if not table.options["top_up"]:
                felt.facts.append(rebuy_announcement(seat, felt.chips[seat]))
    for seat in ready:
        if (number := felt.players[seat]) is not None and players[number].played_terms != play.terms:
            players.update(number, played_terms=play.terms)
    felt.facts += players.facts
    if table.schedule and play.tournament:
        progress = tournament.counted(table, play.tournament, felt.context)
        play = replace(play, tournament=tournament.before_a_hand(live, table.schedule, progress))
        play = tournament.without_those_back_in(play, ready, players)
    started_with, hand, turn = felt.chips.copy(), play.hand + 1, play.turn + 1
    live.begin_hand(ready)
    if play.banks_used:
        play = time_bank.refilled(play, table.options["time_bank_s"])
    play = replace(play, rebuys=[], rebuy_amounts={}, winners=[], held=[], skipped=[], hold_s=0)
    return replace(play, hand=hand, turn=turn, started_with=started_with)
