"""A connection to one corpus, which runs the named statements of sql/."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar

import psycopg
from psycopg import sql
from psycopg.pq import TransactionStatus
from psycopg.rows import class_row

from ctxdb.db.connection import Connection, database_errors, open_connection, resolve_url
from ctxdb.db.files import statement
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.rows import Rows

Row = TypeVar("Row")
DEFAULT_CORPUS = "main"
MAX_NAME_BYTES = 63  # PostgreSQL would cut a longer name silently


class Store:
    """Not for several threads at once: give each its own `clone()`."""

    def __init__(self, url: str | None = None, *, corpus: str | None = None) -> None:
        self.given = corpus is not None  # by the caller, not by the environment
        corpus = corpus if corpus is not None else os.environ.get("CTXDB_CORPUS") or None
        self.named = corpus is not None
        self.name = _checked(DEFAULT_CORPUS if corpus is None else corpus)
        self.cache: dict[Any, Any] = {}  # whatever holds for as long as the current build does
        self.trace: list[str] | None = None  # when a list, it gets each statement as psql would take it
        self._url = url
        self._writers = 0
        self._connection: Connection | None = None

    @property
    def url(self) -> str:
        return resolve_url(self._url)

    @property
    def embedded(self) -> bool:
        return not (self._url or os.environ.get("CTXDB_URL"))

    @property
    def connection(self) -> Connection:
        # A writer must not carry on through a new connection, which would hold no lock.
        if self._connection is None or (self._connection.closed and not self._writers):
            self._connection = open_connection(self.url)
            self.use(self.name)
        return self._connection

    def revive(self) -> None:
        """Let go of a connection that the server has dropped since its last use."""
        if self._connection and self._connection.info.transaction_status == TransactionStatus.IDLE:
            with suppress(psycopg.OperationalError):
                self._connection.execute("")

    def use(self, name: str) -> None:
        self.name = name
        self.run("store/session.enter", corpus=name)

    def clone(self) -> Self:
        return type(self)(self._url, corpus=self.name)

    def close(self) -> None:
        """Close the connection. The embedded server stays up for the next user."""
        if self._connection is not None:
            self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, name: str, /, **values: Any) -> psycopg.Cursor[tuple[Any, ...]]:
        """Run a named statement; see `statement` for the names."""
        return self._execute(name, values, binary=False)

    def _execute(self, name: str, values: dict[str, Any], *, binary: bool) -> psycopg.Cursor[tuple[Any, ...]]:
        text = statement(name)
        with database_errors():
            if self.trace is not None and name.startswith("queries/"):
                self.trace.append(psycopg.ClientCursor(self.connection).mogrify(text, values or None))
            return self.connection.execute(text, values or None, binary=binary)

    def script(self, name: str, /, **values: Any) -> None:
        """Run statements that take no server-side parameters: several at once, or definitions."""
        with database_errors():
            psycopg.ClientCursor(self.connection).execute(statement(name), values or None)

    def define(self, name: str, /, **identifiers: str | Sequence[str]) -> None:
        """Run a statement whose `{placeholders}` are names of objects, or lists of them."""
        quoted = {
            key: sql.SQL(", ").join(map(sql.Identifier, [value] if isinstance(value, str) else value))
            for key, value in identifiers.items()
        }
        with database_errors():
            self.connection.execute(sql.SQL(statement(name)).format(**quoted))

    def value(self, name: str, /, **values: Any) -> Any:
        """The first column of the first row, or None."""
        row = self.run(name, **values).fetchone()
        return row[0] if row else None

    def column(self, name: str, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.run(name, **values)]

    def rows(self, kind: type[Row], name: str, /, **values: Any) -> Rows[Row]:
        """The result as dataclasses whose fields are its columns."""
        cursor: Any = self.run(name, **values)
        cursor.row_factory = class_row(kind)
        return Rows(kind, cursor.fetchall())

    def binary(self, name: str, /, **values: Any) -> list[tuple[Any, ...]]:
        """The result in the binary protocol, which is the quicker for bytes and arrays."""
        return self._execute(name, values, binary=True).fetchall()

    def copy(self, name: str, types: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Load rows through a binary COPY. An array that `arrays.pack` made goes as "bytea"."""
        with database_errors(), self.connection.cursor() as cursor, cursor.copy(statement(name)) as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with database_errors(), self.connection.transaction():
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the corpus's one writer. The lock goes with the connection, so a killed writer frees it."""
        self.revive()
        if not self.value("store/session.try_lock", corpus=self.name):
            note(f"Waiting for another command that is changing corpus {self.name!r}.")
            self.run("store/session.lock", corpus=self.name)
        self._writers += 1
        try:
            with self._afterwards("store/session.unlock", corpus=self.name):
                yield
        finally:
            self._writers -= 1

    @contextmanager
    def preferring_indexes(self) -> Iterator[None]:
        """For tables that grow by orders of magnitude within the block, faster than their statistics."""
        self.run("store/session.allow_scans", allowed=False)
        with self._afterwards("store/session.allow_scans", allowed=True):
            yield

    @contextmanager
    def committing_lazily(self) -> Iterator[None]:
        """Commits do not wait for the disk until the block ends. A crash loses only the latest, whole."""
        self.run("store/session.commit_lazily")
        with self._afterwards("store/session.commit_as_before"):
            yield
        self.run("store/session.flush")

    @contextmanager
    def with_users_settings(self) -> Iterator[None]:
        """For the user's own SQL, which the time limits that ctxdb lifts for itself still bind."""
        with self._afterwards("store/session.settle"):
            self.run("store/session.unsettle")
            yield

    @contextmanager
    def _afterwards(self, name: str, /, **values: Any) -> Iterator[None]:
        connection = self.connection
        try:
            yield
        finally:
            with suppress(psycopg.Error):  # a broken connection has no state to put back
                connection.execute(statement(name), values)

    def corpora(self) -> list[str]:
        self.revive()
        return self.column("store/session.corpora")

    def find(self, *, exactly: bool = False) -> None:
        """Make sure that the corpus exists. Where none was named, the only one will do, unless `exactly`."""
        names = self.corpora()
        if self.name in names:
            return
        if not (self.named or exactly) and len(names) == 1:
            self.use(names[0])
        elif names:
            raise NotFoundError(
                f"There is no corpus {self.name!r}. Choose with --corpus: {', '.join(names)}."
            )
        else:
            raise NotFoundError("There is no corpus yet. Make one with `ctxdb ingest PATH` or `ctxdb demo`.")


def _checked(name: str) -> str:
    reserved = name.startswith(("pg_", "$")) or name == "information_schema"
    if not name.isprintable() or not 0 < len(name.encode()) <= MAX_NAME_BYTES or reserved or "%" in name:
        raise UsageError(
            f"{name!r} cannot name a corpus: use 1 to {MAX_NAME_BYTES} bytes, without %, "
            "and no name that PostgreSQL keeps for itself (pg_...)."
        )
    return name
