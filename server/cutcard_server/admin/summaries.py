"""What an operator is told of a table. As for a viewer, it is made from only the fields that may be seen."""

from cutcard.admin import MemberSummary, TableSummary
from cutcard.limits import FIRST_WATCHER
from cutcard_server.dealer.session import LoadedTable
from cutcard_server.engine import visibility
from cutcard_server.engine.state import Table
from cutcard_server.journal import entries
from cutcard_server.store import Damaged, Store


def of_loaded(loaded: LoadedTable, now: float, wall: float, *, with_members: bool) -> TableSummary:
    summary = _summary(loaded.table, loaded.position, wall)
    summary.in_memory, summary.connected = True, len(loaded.sessions)
    summary.cost_ms = round(loaded.account.recent_s(now) * 1000, 1)
    if with_members:
        addresses = {place: account.address for place, (_, account) in loaded.departures.items()}
        addresses |= {place: session.address for place, session in loaded.sessions.items()}
        summary.members = _members(loaded.table, addresses, set(loaded.sessions))
    return summary


async def of_stored(store: Store, code: str, wall: float, *, with_members: bool) -> TableSummary | None:
    """The table is only read, so looking at it neither takes it from another node nor makes it live longer."""
    try:
        found = await entries.recover(store, code)
    except Damaged:
        return TableSummary(table=code, damaged=True)
    if found is None:
        return None
    summary = _summary(*found, wall)
    summary.members = _members(found[0], {}, set()) if with_members else None
    return summary


def _summary(table: Table, position: entries.Position, wall: float) -> TableSummary:
    listing, members, play = visibility.listing(table), table.members.values(), table.play
    return TableSummary(
        table=table.code,
        game=table.game,
        host=listing.host,
        seats=table.seats,
        people=sum(each.place < FIRST_WATCHER and not each.bot for each in members),
        bots=sum(each.bot for each in members),
        watchers=sum(each.place >= FIRST_WATCHER for each in members),
        listed=table.listed,
        listed_as=listing.playing if table.listed else None,
        access=table.access,
        hand=play.hand if play else None,
        in_a_hand=play is not None and play.to_act is not None,
        events=table.seq,
        stored_bytes=table.stored_bytes - table.trimmed_bytes + position.stored_bytes,
        age_s=None if table.created_at is None else max(0, int(wall - table.created_at)),
    )


def _members(table: Table, addresses: dict[int, str], connected: set[int]) -> list[MemberSummary]:
    return [
        MemberSummary(place, member.name, member.bot, place in connected, addresses.get(place))
        for place, member in sorted(table.members.items())
    ]
