"""Copies a database's tables out, and puts a backup in their place. Each is one transaction."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg

from cutcard.wording import listed
from cutcard_server.store import StoreError
from cutcard_server.store.backup_file import RELATIONS, BackupFile, Occupied, holds, signs_of_use, write_rows
from cutcard_server.store.postgres import schema
from cutcard_server.store.postgres.connection import FOR_A_TRANSACTION, Connector, cause_of

CONNECT_S = 10

_NO_HURRY = "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"

# Each table gets an epoch that no node can have held, so a node that was only cut off cannot write on.
_BEGIN_AGAIN = """
INSERT INTO cutcard.owners SELECT code, NULL, extract(epoch FROM clock_timestamp()) * 1000, -1, 0 FROM cutcard.tables;
UPDATE cutcard.generation SET origin = '';
"""


@contextmanager
def _explaining(verb: str) -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, OverflowError, TypeError, struct.error) as error:  # SQLite holds any value in any column.
        raise StoreError(f"cannot {verb} the database: {cause_of(error)}") from None


def _format(db: psycopg.Connection[Any]) -> int:
    """0 if no node has used this database."""
    [(exists,)] = db.execute("SELECT to_regclass('cutcard.meta') IS NOT NULL")
    return schema.known_format(db.execute(schema.FOUND_FORMAT).fetchall()[0][0]) if exists else 0


def back_up(url: str, draft: Path) -> None:
    def rows(relation: str) -> Iterator[Sequence[Any]]:
        if holds(found, relation):
            with db.cursor().copy(f"COPY cutcard.{relation} TO STDOUT (FORMAT BINARY)") as copy:
                copy.set_types(RELATIONS[relation])
                yield from copy.rows()

    with closing(Connector(url).connect_blocking(CONNECT_S)) as db, _explaining("read"):
        if not _format(db):
            raise StoreError("there is no store in the database")
        # The lock comes before the snapshot, which would not hold against a restore's TRUNCATE.
        db.execute(
            f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_NO_HURRY}; LOCK cutcard.tables IN ACCESS SHARE MODE"
        )
        found = _format(db)
        write_rows(rows, draft)
        db.commit()


class DatabaseRestore:
    """Until its one commit, the database is as it was."""

    def __init__(self, url: str, replace: bool, stack: ExitStack) -> None:
        self._db, self._replace = stack.enter_context(closing(Connector(url).connect_blocking(CONNECT_S))), replace
        with _explaining("read"):
            if _format(self._db):
                self._refuse_if_in_use()

    def _refuse_if_in_use(self) -> None:
        if nodes := [address for (address,) in self._db.execute(schema.RUNNING_NODES)]:
            raise StoreError(f"the database is in use from {listed(nodes)}; stop every node, and let its lease end")
        signs = signs_of_use(_format(self._db), "cutcard.")
        if not self._replace and any(self._db.execute(each).fetchone() for each in signs):
            raise Occupied("the database")

    def put(self, backup: BackupFile) -> None:
        with _explaining("write"):
            db = self._db
            db.execute(f"BEGIN; {FOR_A_TRANSACTION} {_NO_HURRY}")
            db.execute(schema.CREATE)
            _format(db)
            db.execute(schema.MIGRATE)
            db.execute("LOCK cutcard.nodes")  # From here on, no node can take a lease.
            self._refuse_if_in_use()
            db.execute(f"TRUNCATE {', '.join(f'cutcard.{each}' for each in (*RELATIONS, 'owners'))}")
            for relation, types in RELATIONS.items():
                with db.cursor().copy(f"COPY cutcard.{relation} FROM STDIN (FORMAT BINARY)") as copy:
                    copy.set_types(types)
                    for row in backup.rows(relation):
                        copy.write_row(row)
            db.execute(_BEGIN_AGAIN)
            db.commit()
