"""Finds out whether a table in a backup loads, and whether all of its history reads back."""

from enum import Enum

from cutcard_server.engine.facts import told
from cutcard_server.journal import entries
from cutcard_server.journal.chain import Chain
from cutcard_server.store import Store
from cutcard_server.store.backup_file import BackupFile


class Damage(Enum):
    TABLE = "cannot be loaded"
    HISTORY = "plays on, but part of its history is lost"


async def damage_to(store: BackupFile, code: str) -> Damage | None:
    at_stake = Damage.TABLE
    try:
        if recovered := await entries.recover(store, code):
            at_stake, people = Damage.HISTORY, [each for each in recovered[0].members.values() if not each.bot]
            store.require_keys(code, [key for each in people for key in (each.key, *each.former_keys)])
            if await _history_ends_at(store, code) == recovered[0].seq:
                return None
    except Exception:  # A damaged page can give any value in any column, and one table must not stop the others.
        pass
    return at_stake


async def _history_ends_at(store: Store, code: str) -> int:
    """Reads every snapshot and entry, and counts the events from the first snapshot on."""
    position, before = (0, 0), None
    while (snapshot := await store.snapshot(code, before)) and (before is None or snapshot[0] <= before):
        await entries.table_at(store, code, snapshot[0])
        position, before = snapshot[:2], snapshot[0] - 1
    seq, chain = position[0], Chain()
    while rows := await store.entries(code, position, entries.SNAPSHOT_ENTRIES):
        seq += sum(len(told(entries.decode_entry(data, chain).facts)) for _, _, data in rows)
        position = rows[-1][:2]
    return seq
