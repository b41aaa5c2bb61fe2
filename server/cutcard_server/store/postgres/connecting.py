"""Opens connections to PostgreSQL, and says in one line, without the password, why it could not."""

import re
import socket
import ssl

import asyncpg

from cutcard.system.errors import socket_error_text
from cutcard_server.store.interface import StoreError
from cutcard_server.store.postgres import parameters

FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError, TimeoutError)

# The schema, claims, commits and renewals all wait for a lock and must then see what its holder wrote. This is a
# statement because poolers refuse such a setting at start-up.
_READ_COMMITTED = "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED"

# With any weaker setting, a commit is confirmed before the disk or a synchronous standby has it.
_SYNCHRONOUS = (
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') <> 'remote_apply'"
)


class Connector:
    """Connects to whichever of a URL's hosts takes writes, trying first the one that last did."""

    def __init__(self, url: str) -> None:
        self._parameters = parameters.read(url)
        self._urls = self._parameters.urls
        self._has_connected = False

    async def connect(self, timeout_s: float) -> asyncpg.Connection:
        """Each host gets `timeout_s`, and so does each statement on the connection.

        The URL's `connect_timeout` may shorten the wait for a host. It may lengthen that wait only at start-up, when no
        lease is at stake.
        """
        wait_s: float = self._parameters.connect_timeout_s or timeout_s
        if self._has_connected:
            wait_s = min(wait_s, timeout_s)
        causes = []
        for url in self._urls:
            try:
                db = await self._connect(url, wait_s, timeout_s)
            except FAILURES as error:
                causes.append(self._explain(error))
            except (ValueError, IndexError, OverflowError):  # Their text can quote any part of the URL.
                raise StoreError(parameters.FORM) from None
            else:
                self._urls = [url, *(other for other in self._urls if other != url)]
                self._has_connected = True
                return db
        raise StoreError(f"cannot connect to the database: {'; '.join(dict.fromkeys(causes))}")

    async def _connect(self, url: str, wait_s: float, timeout_s: float) -> asyncpg.Connection:
        db = await asyncpg.connect(
            url,
            timeout=wait_s,
            command_timeout=timeout_s,
            target_session_attrs="read-write",
            server_settings={"application_name": self._parameters.application_name},
        )
        try:
            endpoint = db._transport.get_extra_info("socket")  # asyncpg has no public way to its socket.
            if endpoint and endpoint.family in (socket.AF_INET, socket.AF_INET6):
                _set_options(endpoint, self._parameters.socket_options)
            await db.execute(f"{_READ_COMMITTED}; {_SYNCHRONOUS}")
        except BaseException:
            db.terminate()
            raise
        return db

    def _explain(self, error: Exception) -> str:
        cause = cause_of(error)
        for password in self._parameters.passwords:
            cause = re.sub(rf"(?<!\w){re.escape(password)}(?!\w)", "***", cause)
        unverified = isinstance(error, ssl.SSLCertVerificationError)
        if unverified or cause.startswith("root certificate file"):
            cause += "; give the URL sslrootcert=FILE with the server's root certificate, or sslrootcert=system"
        if self._parameters.why_verified and (unverified or "SSL" in cause):
            cause += f" ({self._parameters.why_verified})"
        return cause


def _set_options(endpoint: socket.socket, options: list[tuple[int, int, int]]) -> None:
    try:
        for option in options:
            endpoint.setsockopt(*option)
    except OSError as error:
        raise OSError(f"the system refuses the URL's keepalives or tcp_user_timeout: {cause_of(error)}") from None


def cause_of(error: Exception) -> str:
    """Only the error's first line: PostgreSQL's details quote rows, and those hold cards."""
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, asyncpg.TargetServerAttributeNotMatched):
        return "it is a standby, or read-only"
    if isinstance(error, asyncpg.InternalClientError):  # What asyncpg raises when the server has just disconnected.
        return "the connection broke"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted: {error.verify_message}"
    if isinstance(error, ssl.SSLError):  # Its `errno` is OpenSSL's, not the system's.
        return f"TLS failed: {getattr(error, 'reason', None) or error}"
    if isinstance(error, OSError) and error.errno and error.errno > 1:
        return socket_error_text(error)
    return str(error).partition("\n")[0] or type(error).__name__
