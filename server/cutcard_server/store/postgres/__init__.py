"""The store that many nodes share. It needs psycopg, which the extra `postgres` brings."""
