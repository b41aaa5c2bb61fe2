"""All that has changed since the last commit, at any number of tables. Every change to a table goes through here.

Facts are applied at once, so that the next command sees them, but their frames wait in the outbox until `commit`.
If the store refuses, the changed tables are read back and those frames are never sent.
"""

import logging
from collections.abc import Collection
from contextlib import suppress
from time import perf_counter
from typing import get_args

from cutcard.commands import Command
from cutcard.errors import Refusal, Unavailable
from cutcard.replies import CloseCode, Error, Ok
from cutcard_server.dealer import strong_bots
from cutcard_server.dealer.counters import Counters
from cutcard_server.dealer.outbox import Outbox
from cutcard_server.dealer.seating import Seating
from cutcard_server.dealer.session import LoadedTable, Session
from cutcard_server.dealer.table_cache import TableCache
from cutcard_server.engine import facts
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.receipts import Receipt
from cutcard_server.engine.state import Table
from cutcard_server.journal import retention
from cutcard_server.journal.writer import JournalWriter
from cutcard_server.quota.rate_limit import TokenBucket
from cutcard_server.quota.table_memory import MEASURE_BYTES
from cutcard_server.store import Fenced, NotStored, StoreError, Writes

log = logging.getLogger("cutcard")

QUIET_S = 10
NOT_STORED = "the dealer could not store this; nothing happened, so try again soon"

_ABOUT_PEOPLE = frozenset(get_args(facts.AboutPeople))
_NEED_CARE = _ABOUT_PEOPLE | facts.SILENT
_READ_AGAIN = "the table must be read from the store again; resume"


class Transaction:
    """One is always open: a commit or a rollback begins the next."""

    def __init__(self, tables: TableCache, writer: JournalWriter, outbox: Outbox, counters: Counters) -> None:
        self.store, self.context, self._counters = tables.store, tables.context, counters
        self.tables, self.seating, self.writer, self.outbox = tables, Seating(tables), writer, outbox
        self._error_rate = TokenBucket(1 / QUIET_S, 1, self.context.now)
        self.changed: set[LoadedTable] = set()
        self.store_is_failing = self._lost_tables = False

    @property
    def is_ordinary(self) -> bool:
        """Whether all that waits for the commit concerns tables in memory, and is likely to be stored."""
        writes = self.writer.writes
        return not (self.store_is_failing or self._lost_tables or writes.drops or writes.releases)

    def log_error(self, error: Exception | str) -> None:
        """For errors that can come many times a second: at most one in `QUIET_S` is logged."""
        if self._error_rate.spend(self.context.now):
            log.error("%s", error)

    def add_table(self, table: Table) -> LoadedTable:
        self.changed.add(loaded := self.tables.add_new(table))
        self.writer.writes.keys.update({member.key: table.code for member in table.members.values()})
        self.writer.snapshot(loaded)
        return loaded

    def apply_and_journal(
        self, loaded: LoadedTable, decided: list[Fact], receipt: Receipt | None = None, *, by_timer: bool = False
    ) -> None:
        """Apply the facts, queue each one's event, and journal them with the receipt as one entry."""
        if not decided:
            return
        table, seq_before = loaded.table, loaded.table.seq
        self.changed.add(loaded)
        if table.play:
            self._counters.saw(table, decided, by_timer=by_timer)
        told: list[Fact] = []
        for fact in decided:
            kind = type(fact)
            if kind not in _NEED_CARE:
                table.apply(fact)
                told.append(fact)
            elif kind in _ABOUT_PEOPLE:
                self._apply_to_people(loaded, fact, told)
                told = []
            elif type(fact) is facts.TokenReplaced:
                self._replace_token(table, fact)
            else:
                table.apply(fact)
        if told:
            self.outbox.send_events(loaded, told)
        if table.play or table.call:
            self.tables.on_game_change(loaded)
            if loaded.thinking or table.options.get("strong_bots"):
                loaded.thinking = strong_bots.followed(loaded.thinking, table, decided)
        if receipt:
            table.remember(receipt)
        loaded.unmeasured_bytes += self.writer.append(loaded, decided, receipt, seq_before)
        if loaded.unmeasured_bytes >= MEASURE_BYTES:
            self.tables.measure(loaded)

    def _replace_token(self, table: Table, fact: facts.TokenReplaced) -> None:
        """The latest former tokens stay in the index, so that their holders can be told where the place went."""
        member, keys = table.members[fact.place], self.writer.writes.keys
        earlier = member.former_keys
        table.apply(fact)
        keys.update(dict.fromkeys(key for key in earlier if key not in member.former_keys))
        keys[fact.key] = table.code

    def _apply_to_people(self, loaded: LoadedTable, fact: Fact, earlier: list[Fact]) -> None:
        """These facts also change the index of tokens, the seating and the table's listing.

        Its event is sent at once, after the `earlier` ones, since a leaver has to hear of them all.
        """
        table, keys = loaded.table, self.writer.writes.keys
        if isinstance(fact, facts.Joined) and not fact.bot:
            keys[fact.key] = table.code
        elif isinstance(fact, facts.Left):
            member = table.members[fact.place]
            keys.update(dict.fromkeys([member.key, *member.former_keys]))
            loaded.departures.pop(fact.place, None)
        table.apply(fact)
        self.outbox.send_events(loaded, [*earlier, fact])
        if isinstance(fact, facts.Left) and (leaver := loaded.sessions.get(fact.place)):
            self.seating.unseat(leaver)
        elif isinstance(fact, facts.Reseated):
            self.seating.reseat(loaded, fact.place_after)
        if table.host is None or table.host in table.members:  # Otherwise a change of host follows.
            self.writer.touch(loaded)
        self.tables.on_people_change(loaded)

    def evict(self, loaded: LoadedTable, reason: str = _READ_AGAIN) -> None:
        """Take an unchanged table out of memory, and tell its sessions to resume. If it is of no use, delete it."""
        self.remove(loaded, reason)
        table = loaded.table
        abandoned = all(member.bot for member in table.members.values()) and not table.has_a_past
        if abandoned:
            loaded.account.refund()
        if abandoned and table.stored_bytes < retention.MARK_BYTES:
            self.delete(table.code)
        else:  # The sweep deletes a long history in steps.
            self.writer.release(table.code, expired=abandoned)

    def delete(self, code: str) -> None:
        self.writer.writes.drops.append(code)
        self.tables.forget_count()

    def drop_lost_tables(self, codes: Collection[str]) -> None:
        """Forget tables that another node has taken. Their clients hear nothing more from here, and resume there."""
        for loaded in [self.tables.by_code[code] for code in codes if code in self.tables.by_code]:
            for session in [*loaded.sessions.values(), *self.seating.left_since_commit(loaded)]:
                session.outbox.clear()
                self._tell_to_resume(session)
            self.tables.remove(loaded)
            self._lost_tables = True

    async def commit(self) -> None:
        """Store what has changed, and then send the frames. If the store fails, roll back and say so instead."""
        if writes := self.writer.finished():
            await self._store_or_roll_back(writes)
            self.writer.begin()
        self.changed.clear()
        self._lost_tables = False
        self._counters.commit()
        self.seating.committed()
        self.outbox.flush()

    async def _store_or_roll_back(self, writes: Writes) -> None:
        began = perf_counter()
        try:
            await self.store.commit(writes)
        except Fenced as fenced:
            log.warning("another node has taken %d of this one's tables", len(fenced.codes))
            self.drop_lost_tables(fenced.codes)
        except StoreError as error:
            self._counters.failed_commits += 1
            self.seating.restart_absences()
            if not self.store_is_failing:
                log.error("%s; commands are refused until the store works again", error)
            self.store_is_failing = True
            await self._roll_back(certainly_not_stored=isinstance(error, NotStored))
        else:
            self._counters.timed("commit", None, began, perf_counter())
            if self.store_is_failing:
                log.warning("the store works again")
            self.store_is_failing = False

    async def roll_back_after_bug(self, suspect: LoadedTable | None) -> None:
        """Store nothing since the last commit, because an exception may have left it, or this table, half changed."""
        if suspect:
            self.changed.add(suspect)
        await self._roll_back(certainly_not_stored=True)

    async def _roll_back(self, *, certainly_not_stored: bool) -> None:
        """Go back to the last commit, and refuse each command since. If they may have been stored, close instead."""
        changed, self.changed = self.changed, set()
        self.writer.begin()
        self.tables.forget_count()
        replies = self.outbox.discard()
        self._counters.uncommitted.clear()
        self.seating.roll_back()
        for loaded in changed:
            for session in loaded.sessions.values():
                session.take_back_early_commands()
            with suppress(StoreError):
                if certainly_not_stored and await self.tables.reload(loaded):
                    continue
            self.remove(loaded)
        for session, codec, command, reply, arrived_at in replies:
            if not certainly_not_stored:
                self._tell_to_resume(session)
            elif session.served:
                session.codec, session.arrived_at = codec, arrived_at
                self.outbox.reply(session, command, _reply_after_rollback(session, command, reply))

    def remove(self, loaded: LoadedTable, reason: str = _READ_AGAIN) -> None:
        """Take a table out of memory and close its connections, with no word to the store."""
        for session in list(loaded.sessions.values()):
            self._tell_to_resume(session, reason)
        self.tables.remove(loaded)

    def _tell_to_resume(self, session: Session, reason: str = _READ_AGAIN) -> None:
        self.seating.unseat_for_good(session)
        session.served = False
        self.outbox.close(session, CloseCode.RESUME, reason)


def _reply_after_rollback(session: Session, command: Command | None, reply: Ok | Error) -> Ok | Error:
    """What replaces a reply whose commit failed. An error means "not applied", so a repeat keeps its first reply."""
    if command is None:
        return reply
    with suppress(Refusal):
        if first := session.first_reply(command):
            return first
    return Error.of(Unavailable(NOT_STORED), command.id)
