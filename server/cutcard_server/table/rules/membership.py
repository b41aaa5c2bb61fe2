"""The rules for people: taking and giving up places, presence, the host and the button."""

from collections.abc import Container

from cutcard import commands
from cutcard.errors import BadMessage, LimitReached, NotAllowed, TableFull
from cutcard.limits import FIRST_WATCHER, REFEREE
from cutcard_server.table.context import Context, check_text, require_host_or_button
from cutcard_server.table.facts import ButtonMoved, Fact, HostChanged, Joined, Left, Returned, WentAway
from cutcard_server.table.game.readiness import with_readiness
from cutcard_server.table.game.runner import running
from cutcard_server.table.piles import HANDS
from cutcard_server.table.rules.game_seats import before_sitting, in_hand
from cutcard_server.table.rules.moving import muck_hand
from cutcard_server.table.state import Member, Table


def join(table: Table, key: bytes, command: commands.Join, context: Context) -> list[Fact]:
    """A new place for the holder of `key`."""
    name = None if command.name is None else check_text(command.name, "the name", "name_chars", context.limits).strip()
    if command.watch:
        return [*_evict_watcher_if_full(table, context), Joined(table.next_watcher, name or "watcher", key)]
    seat = _free_seat(table, command.seat, free_seats(table))
    decided: list[Fact] = [*before_sitting(table, seat), Joined(seat, name or f"seat {seat}", key)]
    if table.host is None and not table.referee:
        decided.append(HostChanged(seat))
    return with_readiness(table, decided)


def free_seats(table: Table) -> list[int]:
    """A seat that was left in mid-hand is not free until the hand is over, or a newcomer would see its cards."""
    return [seat for seat in range(table.seats) if seat not in table.members and not in_hand(table, seat)]


def _free_seat(table: Table, wanted: int | None, free: list[int]) -> int:
    if wanted is not None and wanted >= table.seats:
        raise BadMessage(f"this table has seats 0 to {table.seats - 1}")
    if not free:
        seated = [table.members[seat] for seat in table.seated_from(0)]
        if len(seated) < table.seats:
            raise TableFull("a seat will be free when this hand is over; until then you can watch")
        way_in = ", or ask the host to remove a bot" if any(member.bot for member in seated) else ""
        raise TableFull(f"all {table.seats} seats are taken; you can still watch{way_in}")
    if wanted is not None and wanted not in free:
        raise TableFull(f"seat {wanted} is taken; these are free: {', '.join(map(str, free))}")
    return free[0] if wanted is None else wanted


def bot(table: Table, place: int, command: commands.Bot, context: Context) -> list[Fact]:
    running(table)
    if place != table.host:
        raise NotAllowed("only the host may seat a house bot")
    absent = table.members.get(command.seat) if command.seat is not None and command.seat < table.seats else None
    # While the store fails, a host that has come back is still marked away.
    if absent and absent.place != place and context.stays_away(table, absent):
        seat, decided = absent.place, list[Fact]([Left(absent.place, absent.name, True, [])])
    elif absent:
        grace_s = context.limits.grace_s
        raise TableFull(
            f"seat {absent.place} is taken; a bot can stand in once its holder has been away for {grace_s:g} s"
        )
    else:
        empty = [seat for seat in range(table.seats) if seat not in table.members]
        seat, decided = _free_seat(table, command.seat, sorted(empty, key=lambda seat: not in_hand(table, seat))), []
    return [*decided, *before_sitting(table, seat), Joined(seat, f"bot {seat}", b"", bot=True)]


def _evict_watcher_if_full(table: Table, context: Context) -> list[Fact]:
    """At the limit of watchers, remove the one who has been away longest."""
    watchers = [member for member in table.members.values() if member.place >= FIRST_WATCHER]
    if len(watchers) < context.limits.watchers:
        return []
    gone = [member for member in watchers if context.stays_away(table, member) and member.place != table.host]
    if not gone:
        raise LimitReached(f"the limit watchers is {context.limits.watchers}; try again when one has left")
    longest = min(gone, key=lambda member: member.away_since or 0)
    return [Left(longest.place, longest.name, True, [])]


def leave(table: Table, place: int, command: commands.Leave, context: Context) -> list[Fact]:
    decided: list[Fact] = [_left(table, place, kicked=False, keep_hand=False)]
    if place == table.host:
        seats = [] if table.referee else table.seated_from(place)
        others = [seat for seat in seats if seat != place and not table.members[seat].bot]
        present = [seat for seat in others if table.members[seat].away_since is None]
        decided.append(HostChanged(next(iter(present or others), None)))
    return decided


def kick(table: Table, place: int, command: commands.Kick, context: Context) -> list[Fact]:
    target = command.watcher if command.seat is None else command.seat
    if target is None or (command.seat is not None and command.watcher is not None):
        raise BadMessage("kick takes either seat or watcher")
    if place != table.host:
        raise NotAllowed("only the host may kick")
    if target == place:
        raise NotAllowed("that is your own place; use leave")
    if target not in table.members or (target < FIRST_WATCHER) != (command.watcher is None):
        raise BadMessage(f"there is nobody to kick at {'watcher' if command.seat is None else 'seat'} {target}")
    if command.keep_hand and table.game:
        raise NotAllowed("in a game only a house bot can stand in; use bot with that seat")
    # Otherwise a host could see any hand at will: kick its seat, then take it from a second connection.
    if command.keep_hand and not context.stays_away(table, table.members[target]):
        raise NotAllowed(f"a hand is kept for a stand-in only after its seat was away for {context.limits.grace_s:g} s")
    return [_left(table, target, kicked=True, keep_hand=command.keep_hand)]


def _left(table: Table, place: int, *, kicked: bool, keep_hand: bool) -> Left:
    # In a game the cards stay, because the dealer plays the seat's defaults until the hand ends.
    card_moves = [] if keep_hand or place >= REFEREE or table.game else muck_hand(table, HANDS[place])
    return Left(place, table.members[place].name, kicked, card_moves)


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
    if member.place in connected or member.bot:
        return [] if member.away_since is None else with_readiness(table, [Returned(member.place)])
    return with_readiness(table, [WentAway(member.place, context.now)]) if member.away_since is None else []


def succession(table: Table, connected: Container[int], context: Context) -> list[Fact]:
    """When the host stays away, the next connected seat hosts."""
    if table.host is not None and not table.referee and context.stays_away(table, table.members[table.host]):
        for seat in table.seated_from(table.host):
            if seat in connected and seat != table.host:
                return [HostChanged(seat)]
    return []
