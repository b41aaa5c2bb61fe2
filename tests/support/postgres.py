"""A real PostgreSQL in a temporary folder, on loopback. The benchmarks use it too, so it is typed."""

import getpass
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from psycopg import AsyncConnection, AsyncRawCursor

PASSWORD = "sesame-7731"
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def programs() -> Path | None:
    """The folder with initdb and pg_ctl. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)
    return Path(found).resolve().parent if found else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


async def query(url: str, statement: str, *values: object) -> list[tuple[Any, ...]]:
    """The rows of one statement, on a connection of its own."""
    async with await AsyncConnection.connect(url, autocommit=True, cursor_factory=AsyncRawCursor) as db:
        cursor = await db.execute(statement, values)
        return await cursor.fetchall() if cursor.rownumber is not None else []


class Postgres:
    """`durable=False` skips fsync, which only a loss of power would notice.

    With `primary` it is that server's standby. With `certificate`, a key and its chain in PEM, it offers TLS.
    """

    def __init__(self, *, durable: bool = False, primary: "Postgres | None" = None, certificate: bytes = b"") -> None:
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else getpass.getuser()
        self._names, self._durable = itertools.count(), durable
        self._reused: str | None = None
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="cutcard-pg-")), free_port()
        (self.folder / "password").write_text(PASSWORD)
        shutil.chown(self.folder, self._user)
        access = "--username=dealer", "--pwfile=password", "--auth-host=scram-sha-256", "--auth-local=trust"
        if primary:
            source = "-h", str(primary.folder), "-p", str(primary.port), "-U", "dealer"
            self._run("pg_basebackup", "--pgdata=data", "--no-sync", "--checkpoint=fast", "-R", *source)
        else:
            self._run("initdb", "--pgdata=data", "--no-sync", "--encoding=UTF8", "--no-locale", *access)
        if certificate:
            (pem := self.folder / "data" / "server.pem").write_bytes(certificate)
            pem.chmod(0o600)
            shutil.chown(pem, self._user)
            with (self.folder / "data" / "postgresql.conf").open("a") as settings:
                settings.write("ssl = on\nssl_cert_file = 'server.pem'\nssl_key_file = 'server.pem'\n")
        self.start()

    def _run(self, program: str, *arguments: str, check: bool = True) -> None:
        folder = programs()
        assert folder, "PostgreSQL is not installed"
        user = self._user if os.geteuid() == 0 else None
        command = [str(folder / program), *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=60, user=user)
        assert not (check and done.returncode), done.stderr

    @property
    def pid(self) -> int:
        """The parent of all its processes."""
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder}{'' if self._durable else ' -F'}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self, mode: str = "fast", check: bool = True) -> None:
        """`immediate` is a crash."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode, check=check)

    def promote(self) -> None:
        """Make a standby take writes."""
        self._run("pg_ctl", "promote", "-D", "data")

    def database(self) -> str:
        """The URL of a new, empty database."""
        name = f"cards{next(self._names)}"
        self._run("createdb", "-h", str(self.folder), "-p", str(self.port), "-U", "dealer", name)
        return f"postgresql://dealer:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    async def emptied(self) -> str:
        """Quicker than `database`, but always the same one, so for one test at a time."""
        self._reused = self._reused or self.database()
        await query(self._reused, "DROP SCHEMA IF EXISTS cutcard CASCADE")
        return self._reused

    def close(self) -> None:
        self.stop("immediate", check=False)
        shutil.rmtree(self.folder)


class Pooler:
    """A real PgBouncer in transaction mode. It listens at 127.0.0.1, and reaches the server by its Unix socket."""

    def __init__(self, server: Postgres, sessions: int = 2) -> None:
        assert PGBOUNCER, "PgBouncer is not installed"
        self._server, self.port = server, free_port()
        settings = server.folder / f"pgbouncer-{self.port}.ini"
        settings.write_text(
            f"[databases]\n* = host={server.folder} port={server.port} user=dealer\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
            f"pool_mode = transaction\ndefault_pool_size = {sessions}\nserver_round_robin = 1\nserver_login_retry = 0\n"
        )
        user = server.folder.owner() if os.geteuid() == 0 else None
        self._process = subprocess.Popen([PGBOUNCER, "--quiet", settings], user=user)
        while self._process.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", self.port)):
                    return
            time.sleep(0.005)
        raise AssertionError("PgBouncer did not start")

    def url(self, direct: str) -> str:
        return direct.replace(f":{self._server.port}/", f":{self.port}/")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
