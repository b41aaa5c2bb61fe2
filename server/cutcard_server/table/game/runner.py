"""Runs a game at a table: hands begun, turns taken, and what happens when nobody acts."""

from collections.abc import Mapping
from random import Random
from typing import Any

from msgspec.structs import replace

from cutcard import commands
from cutcard.errors import BadMessage, Conflict, IllegalAction, NotAllowed, NotYourTurn, Unavailable, quoted
from cutcard.limits import REFEREE
from cutcard.turns import Action, Legal, checked
from cutcard.view import turn_of
from cutcard_server.games import Game, values
from cutcard_server.games.faults import GameFault
from cutcard_server.games.overrides import adjustable_options, common_options, method_of, own_options
from cutcard_server.table import visibility
from cutcard_server.table.context import Context, check_text, read_cards, require_seat
from cutcard_server.table.facts import Acted, Announced, Fact, GameProgress, StateChanged
from cutcard_server.table.game import tournament
from cutcard_server.table.game.felt import TableFelt
from cutcard_server.table.game.follow_up import settled, with_follow_up
from cutcard_server.table.game.options import ADJUSTABLE, checked_game, count_option, game_class, guarded_or_refused
from cutcard_server.table.game.readiness import back_in_play, chips_to_start, in_hand, occupants_of, readiness
from cutcard_server.table.game.stacks import rebuy_announcement
from cutcard_server.table.game.step import change_options, legal_action, progress_after, run_step, stopped
from cutcard_server.table.players import Players
from cutcard_server.table.rules.shuffles import gathered
from cutcard_server.table.state import Table

FIRST_PAUSE_S = 1.5

LEAST_GATHER_WAIT_S = 1
"""The cards of a last hand stay on the table for `pause_s`, and for at least this long."""

_BOT_COPIES = tuple[list[Legal], Action, list[int], dict[str, Any]]


def initial_progress(table: Table, game: Game, context: Context) -> GameProgress:
    """The game's state before anyone has chips. This runs the game's code, so call it inside `guarded`."""
    chips = [table.options["chips"] if seat in table.members else 0 for seat in range(table.seats)]
    play = GameProgress(state=b"", public=b"", stake=0, fewest=values.whole(game.seats[0]), chips=chips)
    return replace(
        progress_after(play, game, TableFelt(table, chips.copy(), context)),
        chips=[0] * table.seats,
        owners=[None] * table.seats,
        paused=common_options(type(game), table.options).get("manual_start") is True,
        tournament=tournament.at_the_start() if table.schedule else None,
    )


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
        return stopped(table, play, "its rules gave bounds that no amount can meet", "")
    play = back_in_play(play, place)
    return run_step(table, play, context, lambda game, felt: _play_action(game, felt, play, action, auto=False))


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
        if play.paused:
            return None
        return float(options["clock_s"]) or None if _waits_for_a_person(table, play) else float(options["bot_s"])
    answer = readiness(options, play, occupants_of(table))
    if not (answer.needed or answer.over or play.paused):
        return float(options["pause_s"] if play.hand else min(options["pause_s"], FIRST_PAUSE_S))
    # With no next hand to gather the cards, the last one's shuffle could never be checked.
    if play.hand and not table.fresh and (answer.over or play.gathers_when_idle):
        return float(max(options["pause_s"], LEAST_GATHER_WAIT_S))
    return None


def _waits_for_a_person(table: Table, play: GameProgress) -> bool:
    """Whether the seat to act gets the clock's time. Otherwise a bot plays it, or its default is played at once."""
    seat = play.to_act
    if seat not in table.members or table.members[seat].bot or seat in play.stand_ins or seat in play.timed_out:
        return False
    return not (play.tournament and (seat in play.absent or seat in play.sitting_out))


def proceed(table: Table, context: Context) -> list[Fact]:
    """Act for the seat whose turn it is; or else begin the next hand; or if none can begin, gather the cards."""
    play = running(table)
    if play.to_act is not None:
        decided = run_step(table, play, context, lambda game, felt: _act_for_seat(table, play, game, felt, context))
        return with_follow_up(table, decided, context)
    answer = readiness(table.options, play, occupants_of(table))
    if answer.needed or answer.over or play.paused:
        return [gathered(table, REFEREE)]
    ready_to_deal, earlier = settled(table, play, [], context) if play.owners is None else (play, [])
    decided = run_step(
        table, ready_to_deal, context, lambda game, felt: _begin(table, ready_to_deal, earlier, game, felt, context)
    )
    return with_follow_up(table, earlier + decided, context)


def _begin(
    table: Table, play: GameProgress, earlier: list[Fact], game: Game, felt: TableFelt, context: Context
) -> GameProgress:
    occupants, players = occupants_of(table), Players(table, context.limits, earlier)
    ready = readiness(table.options, play, occupants).ready
    for seat, occupant in occupants.items():
        felt.chips[seat] = chips_to_start(table.options, play, seat, occupant)
        if bought := felt.chips[seat] - play.chips[seat]:
            players.buy_in(felt.players[seat], bought)
            if not table.options["top_up"]:
                felt.facts.append(rebuy_announcement(seat, felt.chips[seat]))
    felt.facts += players.facts
    if table.schedule and play.tournament:
        progress = tournament.before_a_hand(table, table.schedule, play.tournament, context)
        if (level := progress.shown.level) != play.tournament.shown.level:
            change_options(game, felt, table.schedule.levels[level - 1])
            felt.announce(f"Level {level} begins")
        play = tournament.without_those_back_in(replace(play, tournament=progress), ready, players)
    started_with, game.winnings = felt.chips.copy(), {}
    chosen = list(method_of(type(game), "seats_to_deal")(game, felt, ready.copy()))
    playing = [seat for seat in ready if seat in chosen]
    game.begin(felt, playing.copy())
    counts = {"hand": play.hand + 1, "turn": play.turn + 1}
    return replace(play, playing=playing, started_with=started_with, rebuys=[], rebuy_amounts={}, **counts)


def _act_for_seat(table: Table, play: GameProgress, game: Game, felt: TableFelt, context: Context) -> GameProgress:
    seat, default = play.to_act, play.default
    assert seat is not None and default
    if seat in table.members and (table.members[seat].bot or seat in play.stand_ins):
        turn = turn_of(visibility.view(table, seat), seat, Random(context.randomness(table, "bot", play.turn)(16)))
        assert turn
        # The view shares these with the table, and the bot might change them.
        own = values.exactly((turn.legal, turn.default, turn.chips, turn.options), _BOT_COPIES, 8 * values.STATE_BYTES)
        turn.legal, turn.default, turn.chips, turn.options = own
        try:
            return _play_action(game, felt, play, legal_action(game.bot(turn), play.legal), auto=False)
        except IllegalAction:
            return _play_action(game, felt, play, default, auto=True)
    after = _play_action(game, felt, play, default, auto=True)
    most = count_option(common_options(type(game), table.options), "sit_out_after")
    if not (most and _waits_for_a_person(table, play)):
        return after
    if (timeouts := play.timeouts.get(seat, 0) + 1) < most:
        return replace(after, timeouts=play.timeouts | {seat: timeouts})
    felt.facts.append(Announced("is sat out for taking too long", seat, "You are sat out for taking too long"))
    return replace(after, sitting_out=sorted({*play.sitting_out, seat}), timed_out=sorted([*play.timed_out, seat]))


def play_default(table: Table, play: GameProgress, context: Context) -> list[Fact]:
    """Play the harmless action for the seat to act."""
    default = play.default
    assert default
    return run_step(table, play, context, lambda game, felt: _play_action(game, felt, play, default, auto=True))


def _play_action(game: Game, felt: TableFelt, play: GameProgress, action: Action, *, auto: bool) -> GameProgress:
    assert play.to_act is not None
    felt.facts.append(Acted(play.to_act, action, auto))
    game.act(felt, replace(action, cards=action.cards and action.cards.copy()))
    return replace(play, turn=play.turn + 1)


def seat_left(table: Table, seat: int, context: Context) -> list[Fact]:
    """What the game does about a player who leaves in mid-hand. Leaving works even if the game is not installed."""
    play = table.play
    if play is None or not in_hand(play, seat):
        return []

    def tell_the_game(game: Game, felt: TableFelt) -> GameProgress:
        on_seat_left(game, felt, seat)
        # If it is still the same seat's turn, that seat's clock runs on and an answer on its way is still good.
        return play if game.to_act == play.to_act != seat else replace(play, turn=play.turn + 1)

    try:
        on_seat_left = method_of(game_class(table), "on_seat_left")
    except Unavailable:
        return []
    return [] if on_seat_left is Game.on_seat_left else run_step(table, play, context, tell_the_game)


def configure(table: Table, play: GameProgress, changes: Mapping[str, Any], context: Context) -> list[Fact]:
    """Change options now, or in mid-hand when the hand ends."""
    kind, wanted = game_class(table), play.next_options | dict(changes)

    def check() -> None:
        adjustable = [*(name for name in ADJUSTABLE if name not in own_options(kind)), *adjustable_options(kind)]
        if table.schedule:
            fixed = {"chips", "min_buy_in", "max_buy_in", *table.schedule.levels[0]}
            adjustable = [name for name in adjustable if name not in fixed]
        for name in changes:
            if name not in adjustable:
                raise BadMessage(
                    f"the option {quoted(name)} cannot be changed here; these can: {', '.join(adjustable)}"
                )
        method_of(kind, "tournament_schedule")(checked_game(kind, table.options | wanted, table.seats))

    try:
        guarded_or_refused(check)
    except GameFault as fault:
        raise Unavailable(f"the game {table.game} cannot take these options: {fault.cause}") from None
    play = replace(play, next_options=wanted)
    return [StateChanged(play)] if play.to_act is not None else run_step(table, play, context, lambda game, felt: play)
