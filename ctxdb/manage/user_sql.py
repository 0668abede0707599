"""The user's own SQL, with the corpus on the search path."""

import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import psycopg
from psycopg import sql as composing
from psycopg.conninfo import make_conninfo

from ctxdb.db import server
from ctxdb.db.connection import parameters
from ctxdb.db.schema import open_stored
from ctxdb.db.store import Store
from ctxdb.errors import DatabaseError, NotFoundError, UsageError
from ctxdb.rows import Record, Rows


def _enter(store: Store) -> None:
    """Before there is any corpus, SQL is still of use: for a table to ingest from, say."""
    if store.corpora():
        open_stored(store)


def sql(
    store: Store,
    /,
    query: str,
    values: Sequence[Any] | Mapping[str, Any] | None = None,
    *,
    write: bool = False,
) -> Rows[Record]:
    """Run a query, with `values` for its `%s` or `%(name)s` placeholders. Only `write` lets it change data."""
    store.revive()
    _enter(store)
    try:
        with store.transaction():
            if not write:
                store.run("store/session.read_only")
            # A pipeline takes one statement, so none can follow a COMMIT.
            with nullcontext() if write else store.connection.pipeline():
                cursor = store.connection.execute(query, values)
            while cursor.nextset():
                pass
            columns = _distinct([column.name for column in cursor.description or ()])
            found = cursor.fetchall() if cursor.description else []
            if not write:
                raise psycopg.Rollback  # also undoes a SET
    except DatabaseError as error:
        if "multiple commands" in str(error):
            raise UsageError("Give one statement at a time; several need --write.") from None
        if isinstance(error.__cause__, psycopg.errors.UndefinedTable) and not store.corpora():
            raise NotFoundError(f"{error}\nThere is no corpus yet; `ctxdb ingest PATH` makes one.") from None
        raise
    return Rows(Record, (Record(zip(columns, row, strict=True)) for row in found), columns=columns)


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return distinct


def psql(store: Store, *, write: bool = False) -> int:
    """Open psql on the corpus, and return its exit status."""
    _enter(store)
    settings, environment = parameters(store.url), dict(os.environ)
    if password := settings.pop("password", None):  # arguments show in the process list
        environment["PGPASSWORD"] = password
    path = composing.Identifier(store.name).as_string().replace("\\", "\\\\").replace(" ", "\\ ")
    options = f"-c search_path={path} -c jit=off -c default_transaction_read_only={'off' if write else 'on'}"
    settings["options"] = f"{settings.get('options', '')} {options}".strip()
    program = shutil.which("psql") or server.program("psql")
    return subprocess.call([program, "--dbname", make_conninfo(**settings)], env=environment)
