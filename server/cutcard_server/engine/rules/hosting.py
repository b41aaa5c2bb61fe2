"""The rules for the host: who hosts, who may come in, and starting, pausing, changing and ending a game."""

from collections.abc import Container
from itertools import takewhile

from msgspec.structs import replace

from cutcard import commands
from cutcard.errors import BadMessage, NotAllowed, Unavailable, quoted
from cutcard.limits import FIRST_WATCHER
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import AccessChanged, Admitted, Announced, Fact, HostChanged, Left, StateChanged
from cutcard_server.engine.play import breaks, runner, terms, time_bank
from cutcard_server.engine.play.options import ADJUSTABLE, checked_game, game_class, guarded_or_refused
from cutcard_server.engine.play.readiness import is_over
from cutcard_server.engine.play.step import run_step
from cutcard_server.engine.players import Players
from cutcard_server.engine.plugin import hangs
from cutcard_server.engine.plugin.faults import GameFault, log_once
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table


def require_host(table: Table, place: int, action: str) -> None:
    if place != table.host:
        raise NotAllowed(f"only the host may {action}")


def may_host(table: Table, place: int) -> bool:
    return not (table.members[place].bot or (table.play and place in table.play.leaving))


def successors(table: Table, place: int) -> list[int]:
    """The people's seats from the left of this place. Those that sit out come later, and those to be removed last."""
    seats = [seat for seat in table.seated_from(place) if seat != place and not table.members[seat].bot]
    out = table.play.sitting_out if table.play else []
    return sorted(seats, key=lambda seat: (not may_host(table, seat), seat in out))


def succession(table: Table, connected: Container[int], context: Context) -> list[Fact]:
    """When the host stays away, its own other place or else the next connected seat hosts until it is back."""
    if table.host is None or table.referee or not context.stays_away(table, absent := table.members[table.host]):
        return []
    own = [each.place for each in table.places_of(absent.identity) if each.place != table.host]
    heir = next((place for place in own + successors(table, table.host) if place in connected), None)
    return [] if heir is None else [_host_changed(heir, [*_ahead_of(table, absent.identity), absent.identity])]


def handed_on(table: Table, heir: int | None) -> HostChanged:
    """The host gives the role up. Those for whom it stood in still get it back."""
    assert table.host is not None
    ahead = [_ahead_of(table, table.members[place].identity) for place in (table.host, heir) if place is not None]
    return _host_changed(heir, min(ahead, key=len))


def taken_up(table: Table, place: int, identity: bytes) -> list[Fact]:
    """A player has come or come back. It hosts if somebody stands in for it, or if it has a seat and nobody hosts."""
    ahead = _ahead_of(table, identity)
    vacant = table.host is None and place < table.seats and not table.referee
    return [_host_changed(place, ahead)] if vacant or ahead != _absent_hosts(table) else []


def _absent_hosts(table: Table) -> list[bytes]:
    """The host, and then each who stood in and went away in turn. None of the latter is about to be removed."""
    stand_ins = [
        key for key in table.absent_stand_ins if all(may_host(table, each.place) for each in table.places_of(key))
    ]
    return [table.absent_host, *stand_ins] if table.absent_host else []


def _ahead_of(table: Table, identity: bytes) -> list[bytes]:
    return list(takewhile(lambda key: not table.same_player(key, identity), _absent_hosts(table)))


def _host_changed(place: int | None, absent: list[bytes]) -> HostChanged:
    return HostChanged(place, next(iter(absent), None), absent[1:])


def is_the_absent_host(table: Table, key: bytes) -> bool:
    return table.absent_host is not None and table.same_player(table.absent_host, key)


def host(table: Table, place: int, command: commands.Host, context: Context) -> list[Fact]:
    require_host(table, place, "hand the host's role on")
    if table.referee:
        raise NotAllowed("a referee always hosts its table")
    member = table.members.get(command.place)
    if member is None or member.place == place or not may_host(table, member.place):
        raise BadMessage(f"place {command.place} is not another person's; name someone who is at the table")
    return [handed_on(table, member.place)]


def access(table: Table, place: int, command: commands.Access, context: Context) -> list[Fact]:
    require_host(table, place, "say who may come in")
    players = Players(table, context.limits)
    told = change_access(table, command.access, players, context)
    return players.facts + told


def change_access(table: Table, access: commands.Admission, players: Players, context: Context) -> list[Fact]:
    """The host and those with a seat may come back whatever the access is. Of those who have gone, only players may.

    A lock also ends the places of watchers who have stayed away.
    """
    watchers = (member for member in table.members.values() if member.place >= FIRST_WATCHER and access == "locked")
    gone = {member.place for member in watchers if member.place != table.host and context.stays_away(table, member)}
    here = {players.number_of(member.identity) for member in table.members.values() if member.place not in gone}
    for number, player in table.players.items():
        if number not in here and player.admitted and not player.has_played:
            players.update(number, admitted=False)
    for member in table.members.values():
        if (member.place < table.seats or member.place == table.host) and may_host(table, member.place):
            players.update(players.find_or_add(member.identity, member.name), admitted=True)
    asking = [member.place for member in table.members.values() if member.asking and access == "open"]
    left = (Left(place, table.members[place].name, True, []) for place in sorted(gone))
    return [AccessChanged(access), *map(Admitted, asking), *left]


def admit(table: Table, place: int, command: commands.Admit, context: Context) -> list[Fact]:
    if (command.place is None) == (command.player is None):
        raise BadMessage("admit takes either place or player")
    require_host(table, place, "admit people")
    players = Players(table, context.limits)
    if command.player is not None:
        if command.player not in table.players or not players[command.player].banned:
            raise BadMessage(f"player {command.player} is not banned; ledger lists those who are")
        players.update(command.player, banned=False, admitted=True)
        return players.facts
    member = table.members.get(command.place or 0)
    if member is None or member.place < table.seats:
        raise BadMessage(f"there is no watcher at place {command.place}")
    players.update(players.find_or_add(member.identity, member.name), admitted=True)
    return [*players.facts, Admitted(member.place)]


def start(table: Table, place: int, command: commands.Start, context: Context) -> list[Fact]:
    play = _still_playing(table, place, "start the game")
    if play.stopped:
        hangs.check(game_class(table), table.game or "", context.now, "start")
    elif not play.paused:
        raise NotAllowed("the game is not waiting to be started")
    text = "The host starts a rematch" if play.winners else "The game goes on" if play.hand else "The game starts"
    return breaks.end_the_pause(table, replace(play, stopped=None), text, context)


def pause(table: Table, place: int, command: commands.Pause, context: Context) -> list[Fact]:
    play = _still_playing(table, place, "pause the game")
    if play.paused and not play.resume_s:
        raise NotAllowed("the game is paused already")
    play = time_bank.charged(table, play, context) if play.bank_s else play
    return [Announced("The game is paused", None), StateChanged(replace(play, paused=True, resume_s=0))]


def finish(table: Table, place: int, command: commands.Finish, context: Context) -> list[Fact]:
    play = _still_playing(table, place, "end the game")
    if play.finishing:
        raise NotAllowed("this is the last hand already")
    text = "The host ends the game" if play.to_act is None else "This is the last hand"
    return breaks.end_the_pause(table, replace(play, finishing=True), text, context)


def configure(table: Table, place: int, command: commands.Configure, context: Context) -> list[Fact]:
    """Change options now, or in mid-hand when the hand ends."""
    play = _still_playing(table, place, "change the options")
    kind, wanted = game_class(table), play.next_options | command.options

    def check() -> None:
        adjustable = [*ADJUSTABLE, *kind.adjustable_options]
        if table.schedule:
            fixed = {"chips", "min_buy_in", "max_buy_in", *table.schedule.levels[0]}
            adjustable = [name for name in adjustable if name not in fixed]
        for name in command.options:
            if name not in adjustable:
                others = ", ".join(adjustable)
                raise BadMessage(f"the option {quoted(name)} cannot be changed here; these can: {others}")
        checked_game(kind, table.options | wanted, table.seats).tournament_schedule()

    try:
        guarded_or_refused(check)
    except GameFault as fault:
        log_once(f"the game {table.game} could not take new options", fault.cause, fault.where)
        raise Unavailable(f"the game {table.game} cannot take these options: {fault.cause}") from None
    play = terms.proposed(table, replace(play, next_options=wanted), context.limits)
    return [StateChanged(play)] if play.to_act is not None else run_step(table, play, context, lambda live: play)


def _still_playing(table: Table, place: int, action: str) -> GameProgress:
    play = runner.running(table)
    require_host(table, place, action)
    if is_over(table.options, play):
        raise NotAllowed("the game is over")
    return play
