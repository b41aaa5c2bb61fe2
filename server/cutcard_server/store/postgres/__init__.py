"""The store that many nodes share. It needs psycopg, which the extra `postgres` brings."""

from cutcard_server.store.postgres.store import PostgresStore

__all__ = ["PostgresStore"]
