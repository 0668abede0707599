"""The embedded PostgreSQL server. It starts when needed and stays up until it is stopped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctxdb.db.server import process
from ctxdb.db.server.address import ROLE, Answer, address_of
from ctxdb.db.server.home import Home, current_home
from ctxdb.db.server.programs import program
from ctxdb.downloads.cache import admit_user, exclusively
from ctxdb.errors import DatabaseError
from ctxdb.notes import note

__all__ = ["credentials", "folder", "is_at", "program", "running", "start", "stop", "url"]

_POLL_SECONDS = 0.02
_QUIET_SECONDS = 2


def folder() -> Path:
    """Where the server's data lives: CTXDB_HOME, or else the platform's data folder."""
    return current_home().folder


def url() -> str:
    """The server's URL, for psycopg and psql, whether or not it is running."""
    with _home() as home:
        return address_of(home).url


def is_at(address: str) -> bool:
    """Whether that is the server's URL."""
    return address.startswith(f"postgresql://{ROLE}@") and address == url()


def credentials() -> dict[str, str]:
    """The connection parameters that the URL leaves out, since it is shown."""
    with _home() as home:
        return address_of(home).credentials()


def running() -> bool:
    """Whether the server is up and takes connections."""
    with _home() as home:
        return _is_ready(home)


def start() -> str:
    """Start the server unless it is running, and return its URL."""
    with _home() as home:
        if not _is_ready(home):
            home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            admit_user(home.folder)
            with exclusively(home.control_lock, waiting_for="starting or stopping the database server"):
                _bring_up(home)
        return address_of(home).url


def stop() -> bool:
    """Stop the server, ending its connections. Returns whether it was running."""
    with _home() as home:
        if not home.folder.exists():
            return process.free_address(home)
        with exclusively(home.control_lock, waiting_for="starting or stopping the database server"):
            was_alive = process.is_alive(home)
            for _ in _while_alive(home, "Waiting for the database server to finish writing."):
                process.ask_to_stop(home)
            return process.free_address(home) or was_alive


@contextmanager
def _home() -> Iterator[Home]:
    home = current_home()
    try:
        yield home
    except OSError as error:
        raise DatabaseError(
            f"The embedded server cannot use {home.folder}: {error}. Set CTXDB_HOME to a folder of your "
            "own that has room, or use another server with --db URL."
        ) from error


def _is_ready(home: Home) -> bool:
    # The address alone could be answered by the server of a home that has since been deleted.
    return process.is_alive(home) and address_of(home).ping() is Answer.READY


def _bring_up(home: Home) -> None:
    if _settle(home, "Waiting for the database server, which is recovering or finishing earlier work."):
        return
    if home.pid_file.exists():
        note("The database server was not shut down cleanly. Waiting for its recovery.")
    process.launch(home)
    if not _settle(home, "Waiting for the database server to start."):
        raise home.failure("The embedded server did not start")


def _settle(home: Home, message: str) -> bool:
    """Wait until the server is ready (True) or gone (False)."""
    for _ in _while_alive(home, message):
        if process.is_orphaned(home):
            process.ask_to_stop(home)
        elif home.status() == "ready":
            answer = address_of(home).ping()
            if answer is Answer.READY:
                return True
            if answer is Answer.NONE:  # its socket was deleted, or its home was moved
                process.ask_to_stop(home)
    return False


def _while_alive(home: Home, message: str) -> Iterator[None]:
    """Yield now and then while the server lives. Recovery may take any time, so there is no limit."""
    speak_at = time.monotonic() + _QUIET_SECONDS
    pause = _POLL_SECONDS
    while process.is_alive(home):
        yield
        if time.monotonic() > speak_at:
            note(f"{message} Its log is {home.log}.")
            speak_at, pause = float("inf"), 10 * _POLL_SECONDS
        time.sleep(pause)
