"""The rules for people who have a place: giving it up, being removed, presence, and the button."""

from collections.abc import Container

from cutcard import commands
from cutcard.errors import BadMessage, NotAllowed
from cutcard.limits import FIRST_WATCHER, REFEREE
from cutcard_server.table.context import Context, require_host_or_button
from cutcard_server.table.facts import ButtonMoved, Fact, HostChanged, Left, Returned, WentAway
from cutcard_server.table.game import runner
from cutcard_server.table.game.follow_up import with_follow_up
from cutcard_server.table.piles import HANDS
from cutcard_server.table.players import Players
from cutcard_server.table.rules.hosting import is_the_absent_host, require_host
from cutcard_server.table.rules.left_piles import set_piles_aside
from cutcard_server.table.rules.moving import muck_hand
from cutcard_server.table.state import Member, Table


def leave(table: Table, place: int, command: commands.Leave, context: Context) -> list[Fact]:
    decided = _left(table, place, context, kicked=False, keep_hand=False)
    if place == table.host:
        others = [seat for seat in table.seated_from(place) if seat != place and not table.members[seat].bot]
        present = [seat for seat in others if table.members[seat].away_since is None]
        own = [each.place for each in table.places_of(table.members[place].identity) if each.place != place]
        successors = [] if table.referee else own or present or others
        decided.append(HostChanged(next(iter(successors), None), table.absent_host))
    return decided + runner.seat_left(table, place, context)


def kick(table: Table, place: int, command: commands.Kick, context: Context) -> list[Fact]:
    target = command.watcher if command.seat is None else command.seat
    if target is None or (command.seat is not None and command.watcher is not None):
        raise BadMessage("kick takes either seat or watcher")
    require_host(table, place, "kick")
    if target == place:
        raise NotAllowed("that is your own place; use leave")
    if target not in table.members or (target < FIRST_WATCHER) != (command.watcher is None):
        raise BadMessage(f"there is nobody to kick at {'watcher' if command.seat is None else 'seat'} {target}")
    if command.keep_hand and table.game:
        raise NotAllowed("in a game only a house bot can stand in; use bot with that seat")
    # Otherwise a host could see any hand at will: kick its seat, then take it from a second connection.
    if command.keep_hand and not context.stays_away(table, table.members[target]):
        raise NotAllowed(f"a hand is kept for a stand-in only after its seat was away for {context.limits.grace_s:g} s")
    member, players = table.members[target], Players(table, context.limits)
    if command.ban and (member.bot or is_the_absent_host(table, member.identity)):
        raise NotAllowed("neither a house bot nor the host for whom you stand in can be banned")
    held = [each.place for each in table.places_of(member.identity)]
    if command.ban and place in held:
        raise NotAllowed("that place is yours too, and you cannot ban yourself")
    removed = held if command.ban else [target]
    if command.ban or (member.identity in table.player_numbers and removed[0] == held[0] and place not in held):
        players.update(players.find_or_add(member.identity, member.name), admitted=False, banned=command.ban)
    left = [fact for each in removed for fact in _left(table, each, context, kicked=True, keep_hand=command.keep_hand)]
    return [*players.facts, *left, *runner.seat_left(table, removed[0], context)]


def _left(table: Table, place: int, context: Context, *, kicked: bool, keep_hand: bool) -> list[Fact]:
    name = table.members[place].name
    # In a game the cards stay, because the game decides what becomes of them.
    if keep_hand or place >= REFEREE or table.game:
        return [Left(place, name, kicked, [])]
    piles = [] if table.referee else set_piles_aside(table, place, context.limits)
    return [*piles, Left(place, name, kicked, muck_hand(table, HANDS[place]))]


def button(table: Table, place: int, command: commands.Button, context: Context) -> list[Fact]:
    require_host_or_button(table, place, "move the button")
    seated = table.seated_from(table.button)
    if not seated:
        raise NotAllowed("nobody is seated to take the button")
    if command.seat is not None and command.seat not in seated:
        raise BadMessage(f"nobody sits in seat {command.seat}; the button can go to {sorted(seated)}")
    return [ButtonMoved(place, seated[0] if command.seat is None else command.seat)]


def presence(table: Table, member: Member, connected: Container[int], context: Context) -> list[Fact]:
    """The facts that mark a member as away or returned, if the table is out of step with its connection."""
    present = member.place in connected or member.bot
    if present == (member.away_since is None):
        return []
    decided: list[Fact] = [Returned(member.place) if present else WentAway(member.place, context.now)]
    if present and is_the_absent_host(table, member.identity):
        decided.append(HostChanged(member.place))
    return with_follow_up(table, decided, context)
