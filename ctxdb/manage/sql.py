"""The user's own SQL, with the corpus on the search path."""

import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import psycopg
from psycopg import sql as composing
from psycopg.conninfo import make_conninfo
from psycopg.pq import TransactionStatus

from ctxdb.db import files, server
from ctxdb.db.connection import database_errors, parameters
from ctxdb.db.schema import open_stored
from ctxdb.db.state import build_command, last_build, version
from ctxdb.db.store import Store
from ctxdb.errors import DatabaseError, NotBuiltError, NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, command
from ctxdb.rows import Record, Rows


def _enter(store: Store) -> None:
    """Before there is any corpus, SQL is still of use: for a table to ingest from, say."""
    if store.corpora():
        open_stored(store)


@command(
    """sql "SELECT * FROM weights WHERE word = 'tax' ORDER BY pmi DESC LIMIT 5\"""", "sql", panel="Corpora"
)
def sql(
    store: Store,
    /,
    query: Annotated[str, About("Without one, psql opens; - is standard input.", "[QUERY]")],
    values: Sequence[Any] | Mapping[str, Any] | None = None,
    *,
    write: Annotated[bool, About("Allow changes.")] = False,
) -> Rows[Record]:
    """Run SQL with the corpus on the search path, read-only unless --write.

    In Python, `values` fill the query's `%s` or `%(name)s` placeholders.
    """
    if "\0" in query:
        raise UsageError(
            "The query holds a NUL character, which PostgreSQL does not take; it may be in UTF-16."
        )
    if re.match(r"(?is)\s*copy\b.*\b(to\s+stdout|from\s+stdin)\b", query):
        raise UsageError("COPY needs psql, which a bare `ctxdb sql` opens. For CSV, give --format csv.")
    _enter(store)
    if store.value("store/build.exists", corpus=store.name) and store.value("store/build.behind"):
        note(f"The build is behind the documents; {build_command(store)} brings it up to date.")
    try:
        with database_errors(), store.with_users_settings():
            return (_write if write else _read)(store, query, values)
    except TypeError as error:  # from the driver, about `values`
        raise UsageError(f"The values do not fit the query: {error}.") from None
    except DatabaseError as error:
        if (
            isinstance(error.__cause__, psycopg.errors.SyntaxError)
            and not error.__cause__.diag.statement_position
            and ";" in query
        ):
            raise UsageError("Give one statement at a time; several need --write.") from None
        if isinstance(error.__cause__, psycopg.errors.UndefinedTable) and not store.corpora():
            raise NotFoundError(f"{error}\nThere is no corpus yet; `ctxdb ingest PATH` makes one.") from None
        if (name := _unbuilt(store, error.__cause__)) is not None:
            raise NotBuiltError(
                f"`{name}` comes with a build, which corpus {store.name!r} lacks. "
                f"Run {build_command(store)}; until then there are `documents`, `sentences` and `parses`."
            ) from None
        raise


def _unbuilt(store: Store, cause: BaseException | None) -> str | None:
    """The view or function that a query missed, if a build would make it."""
    if not isinstance(cause, psycopg.errors.UndefinedTable | psycopg.errors.UndefinedFunction):
        return None
    if store.name not in store.corpora() or ((built := last_build(store)) and built.version == version()):
        return None
    ours = {*files.created("ask", "VIEW"), *files.created("ask", "FUNCTION")}
    # The server may speak any language, but it quotes the name or follows it with its arguments.
    named = re.findall(r'(\w+)(?:\(|\s?["»”])', cause.diag.message_primary or "")
    return next((name for name in named if name in ours), None)


def _read(store: Store, query: str, values: Any) -> Rows[Record]:
    with store.connection.transaction(force_rollback=True):  # which also undoes a SET
        store.run("store/session.read_only")
        # A pipeline takes one statement, so none can follow a COMMIT.
        with store.connection.pipeline():
            cursor = store.connection.execute(query, values)
        return _rows(cursor)


def _write(store: Store, query: str, values: Any) -> Rows[Record]:
    """PostgreSQL makes one transaction of several statements by itself, and VACUUM allows none."""
    connection = store.connection
    try:
        cursor = connection.execute(query, values)
        while cursor.nextset():
            pass
        connection.commit()
        return _rows(cursor)
    finally:
        if connection.info.transaction_status == TransactionStatus.IDLE:
            store.use(store.name)  # whatever search path the query has set
        else:
            store.close()


def _rows(cursor: psycopg.Cursor[Any]) -> Rows[Record]:
    columns = _distinct([column.name for column in cursor.description or ()])
    found = cursor.fetchall() if cursor.description else []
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
