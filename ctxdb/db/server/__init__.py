"""The embedded PostgreSQL server. It starts when needed and stays up until it is stopped."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctxdb.db.server import process
from ctxdb.db.server.address import Answer, address_of
from ctxdb.db.server.home import Home, current_home
from ctxdb.db.server.process import program
from ctxdb.downloads.cache import exclusively
from ctxdb.errors import DatabaseError
from ctxdb.notes import note

__all__ = ["folder", "program", "running", "start", "stop", "url"]

_POLL_SECONDS = 0.02
_QUIET_SECONDS = 2


def folder() -> Path:
    """Where the server's data lives: CTXDB_HOME, or else the platform's data folder."""
    return current_home().folder


def url() -> str:
    """The server's URL, for psycopg and psql, whether or not it is running."""
    with _home() as home:
        return address_of(home).url


def running() -> bool:
    """Whether the server is up and takes connections."""
    with _home() as home:
        return _is_ready(home)


def start() -> str:
    """Start the server unless it is running, and return its URL."""
    with _home() as home:
        if not _is_ready(home):
            home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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
            if was_alive:
                process.ask_to_stop(home.pid_file)
                _wait(home, "Waiting for the database server to finish writing.", until_ready=False)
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
    if process.is_alive(home):
        if home.status() == "ready" and address_of(home).ping() is Answer.NONE:
            # Its socket was deleted, or its home was moved.
            process.ask_to_stop(home.pid_file)
        if _wait(home, "Waiting for the database server, which is recovering or finishing earlier work."):
            return
    if home.pid_file.exists():
        note("The database server was not shut down cleanly. Waiting for its recovery.")
    process.launch(home)
    if not _wait(home, "Waiting for the database server to start."):
        raise DatabaseError(
            f"The embedded server did not start. The end of {home.log} says:\n{home.log_tail()}\n"
            "Mend that and try again, or use another server with --db URL."
        )


def _wait(home: Home, message: str, *, until_ready: bool = True) -> bool:
    """Wait until the server is ready (True) or gone (False). Recovery may take any time, so no limit."""
    speak_at = time.monotonic() + _QUIET_SECONDS
    pause = _POLL_SECONDS
    while process.is_alive(home):
        if until_ready and home.status() == "ready" and address_of(home).ping() is Answer.READY:
            return True
        if time.monotonic() > speak_at:
            note(f"{message} Its log is {home.log}.")
            speak_at, pause = float("inf"), 10 * _POLL_SECONDS
        time.sleep(pause)
    return False
