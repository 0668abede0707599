"""What one reading of a source has met. SQLite spills it to disk, so any source takes bounded memory."""

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from typing import Any

from ctxdb.errors import CtxdbError


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self._run("CREATE TABLE seen (key, digest, PRIMARY KEY (key, digest)) WITHOUT ROWID")
        self._run("CREATE TABLE undecided (key, entry)")

    def add(self, key: bytes, digest: bytes) -> bool:
        """Returns whether the pair is new."""
        return self._run("INSERT OR IGNORE INTO seen VALUES (?, ?)", (key, digest)).rowcount > 0

    def has(self, key: bytes, digest: bytes | None = None) -> bool:
        if digest is None:
            return bool(self._run("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone())
        return bool(self._run("SELECT 1 FROM seen WHERE (key, digest) = (?, ?)", (key, digest)).fetchone())

    def put_off(self, key: bytes, entry: object) -> None:
        self._run("INSERT INTO undecided VALUES (?, ?)", (key, pickle.dumps(entry)))

    def undecided(self) -> Iterator[tuple[bytes, Iterator[Any]]]:
        """What was put off, key by key."""
        rows = self._run("SELECT key, entry FROM undecided ORDER BY key, rowid")
        for key, group in groupby(rows, lambda row: row[0]):
            yield key, (pickle.loads(entry) for _, entry in group)


@contextmanager
def open_ledger() -> Iterator[Ledger]:
    try:
        with closing(sqlite3.connect("")) as connection:
            yield Ledger(connection)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise  # from the user's own generator, say
        raise CtxdbError(
            f"Cannot write a temporary file: {error}. Free some space, or set TMPDIR, and run the same "
            "command again; nothing stored is lost."
        ) from None
