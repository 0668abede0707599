"""What one reading of a source has met. SQLite spills it to disk, so any source takes bounded memory."""

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ctxdb.errors import CtxdbError


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self._run("CREATE TABLE seen (key, digest, times, line, PRIMARY KEY (key, digest)) WITHOUT ROWID")
        self._run("CREATE TABLE claimed (document INTEGER PRIMARY KEY)")
        self._run("CREATE TABLE undecided (stage, item)")

    def add(self, key: bytes, digest: bytes, line: int | None) -> int:
        """Returns how often the pair has been met now."""
        pair = key, digest
        if self._run("INSERT OR IGNORE INTO seen VALUES (?, ?, 1, ?)", (*pair, line)).rowcount:
            return 1
        self._run("UPDATE seen SET times = times + 1 WHERE (key, digest) = (?, ?)", pair)
        return int(self._run("SELECT times FROM seen WHERE (key, digest) = (?, ?)", pair).fetchone()[0])

    def has(self, key: bytes, digest: bytes | None = None) -> bool:
        if digest is None:
            return bool(self._run("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone())
        return bool(self._run("SELECT 1 FROM seen WHERE (key, digest) = (?, ?)", (key, digest)).fetchone())

    def line(self, key: bytes, digest: bytes) -> int | None:
        row = self._run("SELECT line FROM seen WHERE (key, digest) = (?, ?)", (key, digest)).fetchone()
        return row[0] if row else None

    def claim(self, document: int) -> bool:
        """Take a stored document for one that was read. Returns whether it was still free."""
        return self._run("INSERT OR IGNORE INTO claimed VALUES (?)", (document,)).rowcount > 0

    def claimed(self, document: int) -> bool:
        return bool(self._run("SELECT 1 FROM claimed WHERE document = ?", (document,)).fetchone())

    def put_off(self, stage: int, item: object) -> None:
        self._run("INSERT INTO undecided VALUES (?, ?)", (stage, pickle.dumps(item)))

    def undecided(self, stage: int) -> Iterator[Any]:
        """What was put off until that stage, in its order."""
        for (item,) in self._run("SELECT item FROM undecided WHERE stage = ? ORDER BY rowid", (stage,)):
            yield pickle.loads(item)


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
