"""Finished cells, kept in SQLite so that each is stored whole, once, or not at all."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bayescheck.core.errors import InputError
from bayescheck.studies.cells import Row

_APPLICATION_ID = int.from_bytes(b"BFck")


@dataclass(frozen=True)
class Checkpoint:
    """Rows by the key of the cell that made them."""

    connection: sqlite3.Connection

    def get(self, key: str) -> list[Row] | None:
        """Return a cell's rows, if it has finished."""
        found = self.connection.execute("SELECT rows FROM cells WHERE key = ?", [key]).fetchone()
        return found and json.loads(found[0])

    def put(self, key: str, rows: list[Row]) -> None:
        """Commit a cell's rows."""
        self.connection.execute("REPLACE INTO cells VALUES (?, ?)", [key, json.dumps(rows)])


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[Checkpoint]:
    """Open or create a checkpoint for this process alone. Any other file is left untouched."""
    file = Path(path).expanduser().absolute()
    try:
        with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as connection:
            # An exclusive log needs no shared memory, so it works on a network drive.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            owner = connection.execute("PRAGMA application_id").fetchone()[0]
            if owner != _APPLICATION_ID and file.stat().st_size:
                raise sqlite3.DatabaseError("it holds something else")
            connection.executescript(
                f"PRAGMA application_id = {_APPLICATION_ID};"
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS cells (key TEXT PRIMARY KEY, rows TEXT) WITHOUT ROWID;"
            )
            yield Checkpoint(connection)
    except sqlite3.Error as error:
        is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        reason = "another study is using it" if is_busy else error
        raise InputError(f"Cannot use {path} as a checkpoint: {reason}.") from error
