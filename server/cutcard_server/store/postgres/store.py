"""Tables in PostgreSQL, each written by one node at a time.

A node holds one lease, on the database's clock. A table has an owner and an epoch; claiming it starts a new epoch,
and every commit names the epoch and the position that it expects.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple, Self

import msgspec
import psycopg

from cutcard_server.store import Elsewhere, Fenced, NotStored, SharedStore, StoreError, Uncertain, Writes
from cutcard_server.store.postgres import schema
from cutcard_server.store.postgres.connection import FAILURES, Connection, Connector, cause_of

log = logging.getLogger("cutcard")

LEASE_S = 6.0
RETRY_S = 0.25


class _Held(NamedTuple):
    epoch: int
    seq: int
    part: int


_NEW = _Held(0, -1, 0)


class PostgresStore(SharedStore):
    """Make one with `await PostgresStore.open(url)`."""

    def __init__(self, connector: Connector, lease_s: float, db: Connection) -> None:
        self._connector, self._db, self.lease_s = connector, db, lease_s
        self._leasing: Connection | None = None
        self._renewing: asyncio.Task[None] | None = None
        self._node = secrets.token_hex(8)
        self._address = ""
        self._held: dict[str, _Held] = {}
        self._lost: set[str] = set()
        self._sure_until = 0.0
        self.secret, self.generation = b"", ""
        self.own_host = db.own_host or "127.0.0.1"

    @classmethod
    async def open(cls, url: str, *, lease_s: float = LEASE_S) -> Self:
        """Connect, and create the schema `cutcard` if the database has none, or migrate an older one."""
        connector = Connector(url)
        store = cls(connector, lease_s, db := await connector.connect(max(lease_s, LEASE_S)))
        try:
            await store._set_up()
        except BaseException as error:
            db.close()
            if isinstance(error, FAILURES):
                raise StoreError(f"cannot set the database up: {cause_of(error)}") from None
            raise
        return store

    async def _set_up(self) -> None:
        await self._db.run(schema.CREATE)
        [(found,)] = await self._db.run(schema.FOUND_FORMAT)
        if schema.known_format(found) < schema.FORMAT:
            log.warning(
                "migrating the database from format %d to %d, after which earlier releases refuse it",
                found,
                schema.FORMAT,
            )
            await self._db.run(schema.MIGRATE)
        [(self.secret,)] = await self._db.run("SELECT secret FROM cutcard.meta")
        [(self.generation,)] = await self._db.run(schema.GENERATION)

    async def register(self, address: str) -> None:
        self._address = address
        try:
            await self._db.run("DELETE FROM cutcard.nodes WHERE lease_until < now() - interval '1 hour'")
            await self._renew()
        except FAILURES as error:
            raise StoreError(f"cannot take a lease in the database: {cause_of(error)}") from None
        self._renewing = asyncio.create_task(self._keep_the_lease())

    @property
    def usable(self) -> bool:
        return time.monotonic() < self._sure_until and not self._db.closed

    def lost(self) -> set[str]:
        lost, self._lost = self._lost, set()
        return lost

    async def _keep_the_lease(self) -> None:
        away, due = False, time.monotonic() + self.lease_s / 4
        while True:
            await asyncio.sleep(min(RETRY_S, self.lease_s / 8))
            if self.usable and time.monotonic() < due:
                continue
            try:
                await self._renew()
            except (StoreError, *FAILURES) as error:
                if self._leasing:
                    self._leasing.close()
                if time.monotonic() >= self._sure_until:
                    self._db.close()  # After a failover it may lead nowhere, and would hold up the next command.
                if not away:
                    log.error("the database is away (%s); commands are refused until it is back", cause_of(error))
                away = True
            else:
                if away:
                    log.warning("the database is back")
                away, due = False, time.monotonic() + self.lease_s / 4

    async def _renew(self) -> None:
        """On a connection of its own, so that a long commit cannot cost the lease."""
        if self._leasing is None or self._leasing.closed:
            self._leasing = await self._connector.connect(self.lease_s / 2)
        asked = time.monotonic()  # The lease runs from some moment after this, so this node gives it up first.
        await self._leasing.run(schema.RENEW, self._node, self._address, self.lease_s)
        [(generation,)] = await self._leasing.run(schema.GENERATION)
        if generation != self.generation:
            log.warning("the database was restored or has failed over, so hands in play are dealt again")
            self.generation = generation
            self._lost.update(self._held)
        if time.monotonic() >= self._sure_until and (before := dict(self._held)):
            rows = await self._leasing.run("SELECT code FROM cutcard.owners WHERE node = $1", self._node)
            for code in before.keys() - {row[0] for row in rows}:
                if code in self._held and self._held[code].epoch == before[code].epoch:
                    self._lost.add(code)
        self._sure_until = asked + self.lease_s
        if self._db.closed:
            self._db = await self._connector.connect(self.lease_s)

    async def nodes(self) -> list[str]:
        """A lease at this node's own address was left by an earlier run."""
        return [address for (address,) in await self._read(schema.RUNNING_NODES) if address != self._address]

    async def claim(self, code: str) -> None:
        for address, *held in await self._read("SELECT * FROM cutcard.claim($1, $2)", self._node, code):
            if address is not None:
                self._held.pop(code, None)
                raise Elsewhere(address)
            self._held[code] = _Held(*held)
            self._lost.discard(code)
            return
        self._held.pop(code, None)

    async def commit(self, writes: Writes) -> None:
        if self._db.closed:
            raise NotStored("the database is away")
        ends = {code: (seq, part) for code, seq, part, _ in writes.entries}
        new_keys = {key: code for key, code in writes.keys.items() if code}
        others = [*(row[0] for row in writes.snapshots), *writes.headers, *new_keys.values(), *writes.trims]
        codes = sorted({*ends, *others, *writes.releases, *writes.drops})  # One order of locking, so no deadlock.
        fences = [(code, *(held := self._held.get(code, _NEW)), *ends.get(code, held[1:])) for code in codes]
        try:
            [(fenced,)] = await (db := self._db).run(
                schema.APPEND_AND_BLOCK if writes.blocks else schema.APPEND,
                self._node,
                *_columns(fences, 6),
                *_columns(writes.entries, 4),
                *_columns(writes.snapshots, 4),
                *_columns([(code, *header) for code, header in writes.headers.items()], 4),
                *_columns(list(new_keys.items()), 2),
                _array([key for key, code in writes.keys.items() if code is None]),
                *_columns(list(writes.trims.items()), 2),
                _array(writes.releases),
                _array(writes.drops),
                *(_columns(sorted(writes.blocks.items()), 2) if writes.blocks else ()),
            )
        except FAILURES as error:
            # An error that PostgreSQL reports has rolled the statement back, unless it is about the connection itself.
            if isinstance(error, psycopg.Error) and (error.sqlstate or "08")[:2] not in ("08", "57", "58", "XX"):
                raise NotStored(f"the database refused a commit: {cause_of(error)}") from None
            db.close()
            raise Uncertain(f"the database did not confirm a commit: {cause_of(error)}") from None
        for code, epoch, _, _, seq, part in fences:
            self._held[code] = _Held(epoch or 1, seq, part)
        for code in (*fenced, *writes.releases, *writes.drops):
            self._held.pop(code, None)
        if fenced:
            raise Fenced(fenced)

    async def _read(self, query: str, *values: object) -> list[Any]:
        try:
            return await self._db.run(query, *values)
        except FAILURES as error:
            raise StoreError(f"cannot read the database: {cause_of(error)}") from None

    async def deregister(self) -> None:
        if self._renewing:
            self._renewing.cancel()
            await asyncio.wait([self._renewing])
            self._renewing, self._sure_until = None, 0
            if self._leasing:
                self._leasing.close()
            with suppress(*FAILURES):  # Then the lease runs out by itself.
                await self._db.run("DELETE FROM cutcard.nodes WHERE id = $1", self._node)

    async def close(self) -> None:
        await self.deregister()
        self._db.close()


def _columns(rows: list[Any], width: int) -> list[str]:
    return [_array(column) for column in zip(*rows, strict=True)] if rows else ["{}"] * width


def _array(values: Iterable[object]) -> str:
    """An array as PostgreSQL writes it. psycopg's own way with lists would double a commit's CPU."""
    items = msgspec.json.encode([f"\\x{each.hex()}" if isinstance(each, bytes) else each for each in values])
    return f"{{{items[1:-1].decode()}}}"
