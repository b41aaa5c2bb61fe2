"""What follows, at a table with a game, from any change to its seats or its state.

Every rule's facts pass through here. So no rule has to remember to move a leaver's chips, to put a player out of a
tournament, or to tell the clients who is ready.
"""

from typing import get_args

from msgspec.structs import replace

from cutcard_server.engine import facts
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact, StateChanged
from cutcard_server.engine.play import breaks, stacks, stand_ins, terms, tournament
from cutcard_server.engine.play.readiness import back_in_play, in_hand, is_over, occupants_of, readiness, without
from cutcard_server.engine.players import Players
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Member, Table

OF_AN_OCCUPANT = "sitting_out", "rebuys", "absent", "timed_out", "stand_ins", "unagreed", "declined", "held", "skipped"
"""The lists of seats in `GameProgress` that are about whoever sits there."""

_KINDS_ABOUT_A_PLACE = frozenset(get_args(facts.AboutAPlace))


def with_follow_up(table: Table, decided: list[Fact], context: Context) -> list[Fact]:
    """The same facts, then whatever follows from them, and last the game's state if that has changed."""
    if table.play is None or not decided:
        return decided
    last, seat_changes = decided[-1], _seat_changes(table, decided)
    if not seat_changes and not (type(last) is StateChanged and _may_have_consequences(table.play, last.play)):
        return decided
    earlier, play = (decided[:-1], last.play) if isinstance(last, StateChanged) else (decided, table.play)
    for fact in seat_changes:
        play = breaks.after_a_change(table, play, fact)
        if isinstance(fact, facts.Returned):
            stays_away = stand_ins.has_stepped_away(play, fact.place)
            play = without(play, fact.place, "absent") if stays_away else back_in_play(play, fact.place)
        elif not isinstance(fact, facts.WentAway):
            play = without(play, fact.place, *OF_AN_OCCUPANT)
            amounts = {seat: amount for seat, amount in play.rebuy_amounts.items() if seat != fact.place}
            play = replace(play, rebuy_amounts=amounts)
            if isinstance(fact, facts.Joined) and not fact.bot:
                play = terms.for_a_newcomer(play, fact.place)
    for change in decided if play.leaving else ():
        # Whoever becomes the host for good, as an absent host does by coming back, is no longer to be removed.
        if isinstance(change, facts.HostChanged) and change.host is not None and change.interim_for is None:
            play = without(play, change.host, "leaving")
    play, following = settled(table, play, decided, context)
    changed = isinstance(last, StateChanged) or play != table.play
    return [*earlier, *following, StateChanged(play)] if changed else [*earlier, *following]


def _seat_changes(table: Table, decided: list[Fact]) -> list[facts.AboutAPlace]:
    if _KINDS_ABOUT_A_PLACE.isdisjoint(map(type, decided)):  # This is several times quicker than `isinstance`.
        return []
    return [fact for fact in decided if isinstance(fact, facts.AboutAPlace) and fact.place < table.seats]


def _may_have_consequences(before: GameProgress, after: GameProgress) -> bool:
    """Most changes are one more turn in a hand that goes on, and those are passed over cheaply."""
    one_more_turn = before.to_act is not None and after.to_act is not None and after.turn != before.turn
    return not one_more_turn or after.tournament is not None


def settled(table: Table, play: GameProgress, decided: list[Fact], context: Context) -> tuple[GameProgress, list[Fact]]:
    """The progress with everything brought up to date, and the facts that go with that."""
    options = next((fact.options for fact in decided if type(fact) is facts.OptionsChanged), table.options)
    seat_changes = _seat_changes(table, decided)
    occupants, players = occupants_of(table, seat_changes), Players(table, context.limits, decided)
    between_hands = play.to_act is None
    if between_hands and play.started_with:
        play = stacks.after_a_hand(play, players)
    # The blinds can put everyone all in, so one step may end both the rebuy period and a hand.
    before = play = tournament.with_clock(table, play, is_over(options, play), context)
    play, said = stacks.follow_players(options, play, occupants, players)
    if options["chips"] and (seat_changes or not table.seq):
        _note_the_times(table, occupants, players, context)
    if play.tournament and play.hand and between_hands and not play.readiness.over:
        play, results = tournament.with_eliminations(before, play, players, ended=is_over(options, play))
        said += results
    play = tournament.with_clock(table, play, is_over(options, play), context)
    play, sat_out = terms.without_the_unasked(options, play, occupants, decided, players)
    if play.leaving:  # A removal stands for as long as its player could take the seat back.
        play = replace(play, leaving=[seat for seat in play.leaving if seat in occupants or in_hand(play, seat)])
    if between_hands:
        play = replace(play, started_with=[], stand_ins=[] if play.for_chips else play.stand_ins)
        play, stood_in = (play, []) if is_over(options, play) else stand_ins.for_the_next_hand(play, occupants)
        sat_out += stood_in
        if ends_a_hold := [seat for seat in play.holding if seat in play.sitting_out]:
            play = replace(play, skipped=play.skipped + ends_a_hold)
    answer = readiness(options, play, occupants)
    declined = [seat for seat in play.declined if seat in answer.needs_rebuy]
    return replace(play, readiness=answer, declined=declined), players.facts + said + sat_out


def _note_the_times(table: Table, occupants: dict[int, Member], players: Players, context: Context) -> None:
    """When each player first sat down, and when it last left its seat or went away from it."""
    now = int(context.time_of_day() * 1000)
    here = {players.number_of(each.identity) for each in occupants.values() if each.away_since is None}
    for number in {players.number_of(each.identity) for each in occupants_of(table).values()} | here:
        if number is None:
            continue
        player = players[number]
        if number not in here:
            players.update(number, left_at=player.left_at or now)
        elif player.came_at is None and not player.played_terms:
            players.update(number, came_at=now, left_at=None)
        else:
            players.update(number, left_at=None)
