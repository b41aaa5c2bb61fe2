"""The rules for taking a place: who may come in, and which seat a person or a house bot gets."""

from cutcard import commands
from cutcard.errors import BadMessage, LimitReached, NotAllowed, TableFull
from cutcard.limits import FIRST_WATCHER
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact, Joined, Left, TokenReplaced
from cutcard_server.engine.names import checked_name, distinct_name
from cutcard_server.engine.play import stacks
from cutcard_server.engine.play.follow_up import with_follow_up
from cutcard_server.engine.play.options import check_buy_in
from cutcard_server.engine.play.readiness import in_hand, rebuys_are_open, replaceable
from cutcard_server.engine.play.runner import running
from cutcard_server.engine.play.tournament import MOST_ENTRANTS
from cutcard_server.engine.players import Players
from cutcard_server.engine.rules.game_seats import clear_the_seat, stand_in, step_away
from cutcard_server.engine.rules.hosting import is_the_absent_host, require_host, taken_up
from cutcard_server.engine.state import Member, Table, bot_key


def join(table: Table, key: bytes, command: commands.Join, context: Context, player_key: bytes = b"") -> list[Fact]:
    """A new place for the holder of the token whose hash is `key`. Without `player_key`, it is a new player."""
    identity, limits = player_key or key, context.limits
    known = table.player_of(identity)
    require_entry(table, identity)
    may_sit = _may_sit(table, identity)
    name = known.name if known else None
    if command.name is not None:
        name = checked_name(command.name, limits)

    def named(usual: str) -> str:
        """The ledger lists debts by name, so a player keeps the one that it has played under."""
        return known.name if known and known.has_played else distinct_name(table, name or usual, identity, limits)

    if command.buy_in is not None:
        running(table)
        check_buy_in(table, command.buy_in)

    if command.watch or not may_sit:
        place, name = table.next_watcher, named("") if name else "watcher"
        decided = _evict_watcher_if_full(table, context)
        decided.append(Joined(place, name, key, False, identity, not command.watch))
    else:
        place = _seat_for(table, identity, command.seat)
        joined = Joined(place, named(f"seat {place}"), key, False, identity)
        decided = _sit_down(table, joined, context, command.buy_in, command.player)
    return with_follow_up(table, decided + taken_up(table, place, identity), context)


def may_buy_in(table: Table, identity: bytes) -> bool:
    """Whether a `buy_in` would count if this player sat down now."""
    play, number = table.play, table.player_numbers.get(identity)
    if play is None or not play.for_chips or (number is not None and number in play.owners):
        return False
    return stacks.may_buy_in(table.options, play, table.player_of(identity))


def require_entry(table: Table, identity: bytes) -> None:
    """Refuse a player who may not even watch."""
    known = table.player_of(identity)
    net = known.chips - known.bought_in if known and not table.places_of(identity) else 0
    standing = f"; its ledger has you {'up' if net > 0 else 'down'} {abs(net):,}" if net else ""
    if known and known.banned:
        raise NotAllowed(f"the host has removed you from this table, and keeps you out{standing}")
    if table.access == "locked" and not _may_sit(table, identity):
        raise NotAllowed(f"the host has locked this table; ask them to open it{standing}")


def bot(table: Table, place: int, command: commands.Bot, context: Context) -> list[Fact]:
    play = running(table)
    if command.seat == place and place < table.seats:
        return step_away(table, place)
    # A host for whom a bot plays is not looking, and the others would wait for ever.
    unattended = table.host is not None and play.bot_stands_in(table.host)
    if not (unattended and place < table.seats and command.seat in replaceable(play)):
        require_host(table, place, "seat a house bot")
    if command.seat is not None and command.seat < table.seats and (member := table.members.get(command.seat)):
        return stand_in(table, member, context)
    _require_open_entries(table, b"")
    empty = [seat for seat in range(table.seats) if seat not in table.members]
    seat = _free_seat(table, command.seat, sorted(empty, key=lambda seat: not in_hand(table.play, seat)))
    # A bot that has changed seats keeps the number of its first.
    number = next(each for each in (seat, *range(table.seats)) if not table.places_of(bot_key(each)))
    name = distinct_name(table, f"bot {number}", bot_key(number), context.limits)
    return _sit_down(table, Joined(seat, name, b"", True, bot_key(number)), context)


def place_to_return_to(table: Table, player_key: bytes, *, watching: bool) -> Member | None:
    """The player's seat, or with `watching` its watcher's place. One who waits to be admitted returns to that wait."""
    member = next((each for each in table.places_of(player_key) if (each.place >= FIRST_WATCHER) == watching), None)
    if member or watching or _may_sit(table, player_key):
        return member
    return next((each for each in table.places_of(player_key) if each.asking), None)


def _may_sit(table: Table, identity: bytes) -> bool:
    known = table.player_of(identity)
    return table.access == "open" or is_the_absent_host(table, identity) or bool(known and known.admitted)


def replace_token(table: Table, member: Member, key: bytes, player_key: bytes, context: Context) -> list[Fact]:
    """Move a place to another device. From now on the member's player is known by that device's secret too."""
    players = Players(table, context.limits)
    if player_key and not table.same_player(member.identity, player_key):
        players.add_key(players.find_or_add(member.identity, member.name), player_key)
    return [TokenReplaced(member.place, key), *players.facts]


def free_seats(table: Table) -> list[int]:
    """A seat that was left in mid-hand is not free until the hand is over, or a newcomer would see its cards."""
    return [seat for seat in range(table.seats) if seat not in table.members and not in_hand(table.play, seat)]


def _seat_for(table: Table, identity: bytes, wanted: int | None) -> int:
    """A player who left in mid-hand gets that seat back, since the cards and the chips there are its own.

    Any other who has sat here gets its last seat if that is free, and so its partner and its score.
    """
    owners, number = table.play.owners if table.play else [], table.player_numbers.get(identity)
    own = [
        seat for seat, owner in enumerate(owners) if owner is not None and owner == number and seat not in table.members
    ]
    if own and wanted in (None, own[0]):
        return own[0]
    _require_open_entries(table, identity)
    last = next((stay.place for stay in reversed(table.stays) if table.same_player(stay.identity, identity)), None)
    return _free_seat(table, wanted, sorted(free_seats(table), key=lambda seat: seat != last))


def _require_open_entries(table: Table, identity: bytes) -> None:
    if table.play is None or table.play.tournament is None:
        return
    if not rebuys_are_open(table.play):
        raise TableFull("this tournament takes no more players; you can still watch")
    entrants = len(table.seated_from(0)) + sum(map(len, table.play.tournament.out))
    if entrants >= MOST_ENTRANTS and identity not in table.player_numbers:
        raise TableFull(f"a tournament takes at most {MOST_ENTRANTS} players in all; you can still watch")


def _sit_down(
    table: Table, joined: Joined, context: Context, buy_in: int | None = None, secret: str | None = None
) -> list[Fact]:
    players = Players(table, context.limits)
    if table.play:
        players.require_room_for(joined.identity)
        number = players.find_or_add(joined.identity, joined.name, bot=joined.bot)
        players.update(number, name=joined.name, wanted_buy_in=buy_in)
        players.give_an_id(number, secret)
    return [*clear_the_seat(table, joined.place), joined, *players.facts]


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
        raise TableFull(f"seat {wanted} is taken; these are free: {', '.join(map(str, sorted(free)))}")
    return free[0] if wanted is None else wanted


def _evict_watcher_if_full(table: Table, context: Context) -> list[Fact]:
    """At the limit of watchers, remove the one who has been away longest."""
    watchers = [member for member in table.members.values() if member.place >= FIRST_WATCHER]
    if len(watchers) < context.limits.watchers:
        return []
    gone = [member for member in watchers if context.stays_away(table, member) and member.place != table.host]
    if not gone:
        raise LimitReached(f"too many are watching; try again later (the limit watchers is {context.limits.watchers})")
    longest = min(gone, key=lambda member: member.away_since or 0)
    return [Left(longest.place, longest.name, True, [])]
