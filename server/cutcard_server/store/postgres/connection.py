"""Connections to PostgreSQL. Their errors are told in one line, without the password."""

import asyncio
import os
import re
import socket
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_attempts, make_conninfo, timeout_from_conninfo

from cutcard_server.store import StoreError
from cutcard_server.store.postgres.url import parameters_of

FAILURES = (psycopg.Error, TimeoutError)

# The schema, claims, commits and renewals all wait for a lock and must then see what its holder wrote. And with any
# weaker synchronous_commit, a commit is confirmed before the disk or a synchronous standby has it.
_READ_COMMITTED = "TRANSACTION ISOLATION LEVEL READ COMMITTED"
_SYNCHRONOUS = (
    "set_config('synchronous_commit', 'on', {}) WHERE current_setting('synchronous_commit') <> 'remote_apply'"
)

FOR_A_TRANSACTION = f"SET {_READ_COMMITTED}; SELECT {_SYNCHRONOUS.format('true')};"
_FOR_A_SESSION = (f"SET SESSION CHARACTERISTICS AS {_READ_COMMITTED}", f"SELECT {_SYNCHRONOUS.format('false')}")

_STARTED = "extract(epoch FROM pg_postmaster_start_time())::text"

# A node looks for a failover before it uses a new connection. A pooler would carry an old one across unnoticed.
_SAME_SERVER = f"""
DO $$ BEGIN
IF {_STARTED} <> '{{}}' THEN
    RAISE connection_failure USING message = 'the server behind the pooler has changed';
END IF;
END $$;
"""

_TLS_ADVICE = (
    "; for a database on another machine, sslmode is verify-full unless you give another, "
    "and sslrootcert=FILE names the server's root certificate"
)


class Connection:
    """Runs statements in a thread of its own, since psycopg's async connection cannot use Windows' event loop.

    A pooler may give each transaction to another session, and that session to other clients. So through one, nothing
    is prepared or set for longer than a statement.
    """

    own_host: str | None = None
    """This end's address as the other end sees it, unless that is a Unix socket."""

    def __init__(self, db: psycopg.Connection[Any], timeout_s: float) -> None:
        self._db, self._cursor, self._timeout_s = db, psycopg.RawCursor(db), timeout_s
        self._socket = socket.socket(fileno=socket.dup(db.fileno()))
        self._socket.setblocking(False)
        self._thread = ThreadPoolExecutor(1, "cutcard-database")
        self._unfinished: set[Future[list[Any]]] = set()
        self._preamble = ""

    async def set_up(self) -> None:
        """A pooler gives itself away by greeting with a process number of its own making."""
        self._preamble = FOR_A_TRANSACTION
        [(process, host, started)] = await self.run(f"SELECT pg_backend_pid(), host(inet_client_addr()), {_STARTED}")
        if process == self._db.info.backend_pid:
            self._preamble, self.own_host = "", host
            for setting in _FOR_A_SESSION:
                await self.run(setting)
        else:
            self._preamble += _SAME_SERVER.format(started)
            if self._socket.family in (socket.AF_INET, socket.AF_INET6):
                self.own_host = self._socket.getsockname()[0]

    async def run(self, statement: str, *values: object) -> list[Any]:
        """The rows of a statement, which commits by itself. Raises one of `FAILURES`."""
        if self.closed:
            raise psycopg.OperationalError("the connection broke")
        self._unfinished.add(rows := self._thread.submit(self._run, statement, values))
        rows.add_done_callback(self._unfinished.discard)
        try:
            async with asyncio.timeout(self._timeout_s):
                return await asyncio.wrap_future(rows)
        except (TimeoutError, psycopg.errors.ConnectionFailure):
            self.close()
            raise

    def _run(self, statement: str, values: tuple[object, ...]) -> list[Any]:
        if self._preamble:  # One message, so that a node cannot freeze in the middle of the transaction.
            whole = re.sub(r"\$([0-9]+)", lambda found: sql.quote(values[int(found[1]) - 1], self._db), statement)
            self._cursor.execute(self._preamble + whole, prepare=False).set_result(-1)
        else:
            self._cursor.execute(statement, values, prepare=True, binary=True)
        return self._cursor.fetchall() if (result := self._cursor.pgresult) and result.ntuples else []

    @property
    def closed(self) -> bool:
        """The server sends an idle connection nothing, except as it ends it."""
        if not self._unfinished:
            try:
                self._socket.recv(1, socket.MSG_PEEK)
            except BlockingIOError:
                return self._db.closed
            except OSError:
                pass
            self.close()
        return self._socket.fileno() < 0

    def close(self) -> None:
        """A statement that is under way fails at once, and the server may still carry it out."""
        if self._socket.fileno() >= 0:
            with self._socket, suppress(OSError):
                if self._unfinished:
                    self._socket.shutdown(socket.SHUT_RDWR)
            self._thread.submit(self._db.close)
            self._thread.shutdown(wait=False)


class Connector:
    """Connects to whichever of a URL's hosts takes writes, trying first the one that last did."""

    def __init__(self, url: str) -> None:
        self._parameters: dict[str, Any] = parameters_of(url)
        self._last_host: object = None

    async def connect(self, timeout_s: float) -> Connection:
        """Each host gets `timeout_s`, and so does each statement on the connection.

        The URL's `connect_timeout` may shorten the wait for a host. It may lengthen that wait only at start-up, when no
        lease is at stake.
        """
        with self._explaining(), ExitStack() as on_failure:
            connection = Connection(await asyncio.to_thread(self._open, timeout_s), timeout_s)
            on_failure.callback(connection.close)
            await connection.set_up()
            on_failure.pop_all()
        return connection

    def connect_blocking(self, timeout_s: float) -> psycopg.Connection[Any]:
        """For a long transaction. The connection prepares nothing, and has none of a node's settings."""
        with self._explaining():
            db = self._open(timeout_s)
        db.prepare_threshold = None
        return db

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (*FAILURES, OSError, UnicodeError) as error:
            cause = cause_of(error)
            for password in filter(None, map(self._parameters.get, ("password", "sslpassword"))):
                cause = re.sub(rf"(?<!\w){re.escape(password)}(?!\w)", "***", cause)
            if self._parameters.get("sslmode") == "verify-full" and re.search("SSL|certificate", cause):
                cause += _TLS_ADVICE
            raise StoreError(f"cannot connect to the database: {cause}") from None

    def _open(self, timeout_s: float) -> psycopg.Connection[Any]:
        asked = self._parameters.get("connect_timeout", os.environ.get("PGCONNECT_TIMEOUT", "0"))
        wait_s = timeout_s if asked == "0" else timeout_from_conninfo(self._parameters)
        wait_s = max(1, int(min(wait_s, timeout_s) if self._last_host else wait_s))
        causes = []
        for host in sorted(conninfo_attempts(self._parameters), key=lambda host: host != self._last_host):
            try:
                db = psycopg.connect(make_conninfo("", **host), connect_timeout=wait_s, autocommit=True)
            except psycopg.Error as error:
                causes.append(re.sub("^connection (failed|is bad): ", "", cause_of(error)))
            else:
                self._last_host = host
                return db
        raise psycopg.OperationalError("; ".join(dict.fromkeys(causes)))


def cause_of(error: Exception) -> str:
    """Only the error's first line: PostgreSQL's details quote rows, and those hold cards."""
    return "it did not answer in time" if isinstance(error, TimeoutError) else str(error).partition("\n")[0]
