"""The files in the embedded server's home."""

import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

from ctxdb.errors import DatabaseError


class Home(NamedTuple):
    """The folder that holds one server's data."""

    folder: Path

    @property
    def data(self) -> Path:
        return self.folder / "pgdata"

    @property
    def pid_file(self) -> Path:
        return self.data / "postmaster.pid"

    @property
    def log(self) -> Path:
        return self.folder / "server.log"

    @property
    def control_lock(self) -> Path:
        """Held by the command that is starting or stopping the server."""
        return self.folder / "control.lock"

    @property
    def server_lock(self) -> Path:
        """Held by the server's processes for as long as any of them lives."""
        return self.folder / "server.lock"

    def status(self) -> str:
        """What the server last said of itself: starting, ready, stopping or nothing."""
        return line_of(self.pid_file, 8)

    def failure(self, what: str) -> DatabaseError:
        """An error that quotes the end of the log."""
        tail = "\n".join(self.log.read_text(encoding="utf-8", errors="replace").splitlines()[-6:])
        return DatabaseError(
            f"{what}. The end of {self.log} says:\n{tail}\n"
            "Mend that and try again, or use another server with --db URL."
        )


def current_home() -> Home:
    """The home that CTXDB_HOME names now."""
    folder = os.environ.get("CTXDB_HOME") or platformdirs.user_data_dir("ctxdb", appauthor=False)
    return Home(Path(folder).expanduser().resolve())


def line_of(lock_file: Path, number: int) -> str:
    """A line, counted from 1, of one of PostgreSQL's lock files; empty if it is not there yet."""
    try:
        return lock_file.read_bytes().splitlines()[number - 1].decode(errors="replace").strip()
    except (FileNotFoundError, IndexError):
        return ""
