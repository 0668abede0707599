"""Opening connections, and turning the driver's errors into ctxdb's."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from ctxdb.db import server
from ctxdb.db.files import statement
from ctxdb.errors import DatabaseError, UsageError

Connection = psycopg.Connection[tuple[Any, ...]]
OLDEST_SERVER = 15
_DEFAULTS = {
    "application_name": "ctxdb",
    "connect_timeout": 15,
    "keepalives_idle": 60,  # seconds; a cloud's gateways drop a connection that is silent for a few minutes
}
# Of what the environment may set, these suit any server.
_FOR_ANY_SERVER = ("application_name", "connect_timeout", "options", "service")

_ADVICE: dict[type[psycopg.Error], str] = {
    psycopg.errors.DiskFull: "Free some space and run the same command again; nothing stored is lost.",
    psycopg.errors.ReadOnlySqlTransaction: "This connection only reads (`ctxdb sql` writes with --write).",
    psycopg.errors.DependentObjectsStillExist: "Nothing was changed. Drop those objects first.",
    psycopg.errors.InsufficientPrivilege: "Connect as the corpus's owner, or ask for the grant.",
    psycopg.errors.DuplicateTable: "The schema has an object of that name already: choose another --corpus.",
}


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise UsageError(
            f"{error.object[max(error.start - 30, 0) : error.end + 30]!a} is not valid Unicode text."
        ) from None
    except psycopg.Error as error:
        said = error.diag.message_primary or str(error).strip()
        lost = isinstance(error, psycopg.OperationalError) and error.sqlstate in (None, "57P01", "57P02")
        advice = "The connection was lost; run the same command again." if lost else _ADVICE.get(type(error))
        lines = (f"PostgreSQL: {said}", error.diag.message_detail, advice or error.diag.message_hint)
        raise DatabaseError("\n".join(filter(None, lines))) from error


def resolve_url(url: str | None) -> str:
    """The given server, else CTXDB_URL, else the embedded server, which is started."""
    url = url or os.environ.get("CTXDB_URL")
    return re.sub(r"^postgresql\+\w+://", "postgresql://", url) if url else server.start()


def parameters(url: str) -> dict[str, Any]:
    # libpq's own messages quote the part that it cannot read, which may be the password.
    try:
        found = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        found = None
    host, port = (str((found or {}).get(key) or "") for key in ("host", "port"))
    spilled = re.match(r"\w+://[^/]*:[^/]*/[^?]*@", url)  # a slash in the password ends the host early
    if found is None or ("@" in host and "/" not in host) or not re.fullmatch(r"[\d,]*", port) or spilled:
        raise UsageError(
            "The database URL cannot be read. Its form is postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with characters such as @, / and % in the password percent-encoded."
        )
    return _without_environment() | found | server.credentials() if server.is_at(url) else found


def _without_environment() -> dict[str, str]:
    """libpq's defaults in place of PGHOSTADDR, PGSSLMODE and the like, which are for other servers."""
    return {
        option.keyword.decode(): (option.compiled or b"").decode()
        for option in psycopg.pq.Conninfo.get_defaults()
        if option.envvar and option.val != option.compiled and option.keyword.decode() not in _FOR_ANY_SERVER
    }


def open_connection(url: str) -> Connection:
    options: dict[str, Any] = _DEFAULTS | parameters(url) | {"client_encoding": "utf8"}
    try:
        # Each statement is planned for its own arguments: word frequencies are too skewed for one plan.
        connection = psycopg.connect(autocommit=True, prepare_threshold=None, **options)
    except psycopg.Error as error:
        raise DatabaseError(
            f"Cannot connect to PostgreSQL: {str(error).strip()}\n"
            "Check --db or CTXDB_URL; without them, ctxdb runs a server of its own."
        ) from None
    version = connection.info.server_version // 10_000
    encoding = connection.info.parameter_status("server_encoding")
    if version < OLDEST_SERVER or encoding != "UTF8":
        connection.close()
        raise DatabaseError(
            f"This is PostgreSQL {version} with a database in {encoding}; "
            f"ctxdb needs {OLDEST_SERVER} or later, and UTF8."
        )
    with database_errors():
        connection.execute(statement("store/session.settle"))
    return connection
