"""Running PostgreSQL's programs, as another user if this process is root."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from ctxdb.db.server.home import Home
from ctxdb.downloads.cache import others_can_reach
from ctxdb.downloads.postgresql import MAJOR_VERSION, postgres
from ctxdb.errors import DatabaseError


def program(name: str) -> Path:
    """One of PostgreSQL's programs, such as psql or pg_dump; downloaded on first use."""
    path = postgres() / (f"{name}.exe" if os.name == "nt" else name)
    if not path.is_file():
        raise DatabaseError(
            f"There is no program {name!r} in {path.parent}. If there should be, the download is damaged: "
            f"delete the folder postgresql-{MAJOR_VERSION} and try again."
        )
    return path


def narrow(path: Path) -> str:
    """A name for the path that PostgreSQL can open. On Windows it has only the letters of the code page."""
    name = str(path)
    if sys.platform == "win32" and not _in_code_page(name):
        import ctypes

        short = ctypes.create_unicode_buffer(32768)  # the longest path
        ctypes.windll.kernel32.GetShortPathNameW(name, short, len(short))
        if not (short.value and _in_code_page(short.value)):
            raise DatabaseError(
                f"PostgreSQL cannot open {path}, which has letters outside this system's code page. Turn on "
                '"Use Unicode UTF-8" in the Windows region settings, or use another server with --db URL.'
            )
        return short.value
    return name


def _in_code_page(name: str) -> bool:
    return name.encode("mbcs", errors="replace").decode("mbcs") == name


def run(home: Home, command: list[str], *, data: Path, user: int | None, **options: Any) -> None:
    """Run a PostgreSQL program on a data folder, with its output in the log."""
    # The user's own PGPORT, PGOPTIONS and so on are meant for other servers.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    environment |= {"PGDATA": narrow(data), "LC_ALL": "C"}
    if user is not None:
        options |= {"user": user, "group": user, "extra_groups": []}
        if not others_can_reach(data.parent):
            if sys.platform != "linux":
                raise DatabaseError(
                    f"PostgreSQL does not run as root, and no other user can reach {home.folder}. Run ctxdb "
                    "as an ordinary user, or set CTXDB_HOME to a folder that others may pass through."
                )
            # The child enters the folder while it is still root; this name for it skips the closed parents.
            environment["PGDATA"] = "/proc/self/cwd"
    home.log.touch(mode=0o600)
    with home.log.open("ab") as log:
        done = subprocess.run(
            [narrow(program(command[0])), *command[1:]],
            cwd=data,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            check=False,
            **options,
        )
    if done.returncode:
        raise home.failure(f"PostgreSQL's {command[0]} failed")
