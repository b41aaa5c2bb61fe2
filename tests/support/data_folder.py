"""Backing up, restoring and damaging the folder of a dealer on SQLite."""

import shutil
import sqlite3
from contextlib import closing


def back_up(folder, backup):
    """The whole folder as a copy by hand gets it, and the database as SQLite copies it."""
    shutil.copytree(folder, backup)
    with closing(sqlite3.connect(f"file:{folder}/cutcard.db?mode=ro", uri=True)) as db:
        db.execute("VACUUM INTO ?", (f"{backup}.db",))


def over_the_database(folder, backup):
    shutil.copy(f"{backup}.db", folder / "cutcard.db")


def damage(folder, table, seq):
    """Change one byte of the entry or snapshot at that seq."""
    with closing(sqlite3.connect(folder / "cutcard.db")) as db, db:
        ((data,),) = db.execute(f"SELECT data FROM {table} WHERE seq = ? AND part = 0", (seq,))
        db.execute(f"UPDATE {table} SET data = ? WHERE seq = ? AND part = 0", (data[:-1] + bytes([data[-1] ^ 1]), seq))


def pass_for_unmoved(folder):
    """From format 3 on, a copy of a database would count as a restore."""
    with closing(sqlite3.connect(folder / "cutcard.db")) as db, db:
        if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'generation'").fetchone():
            db.execute("UPDATE generation SET lock_ns = NULL")
