"""Making the embedded server's data folder, and launching and signalling its processes."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ctxdb.db.server import settings
from ctxdb.db.server.address import ROLE, SPARE_USER_IDS, Answer, address_of
from ctxdb.db.server.home import Home, line_of
from ctxdb.downloads.cache import is_root, others_can_reach
from ctxdb.downloads.postgresql import MAJOR_VERSION, postgres
from ctxdb.errors import DatabaseError

if sys.platform != "win32":
    import fcntl
    import pwd

_SETTINGS_FILE = "ctxdb.conf"
_LOG_LIMIT = 10_000_000


def program(name: str) -> Path:
    """One of PostgreSQL's programs, such as psql or pg_dump; downloaded on first use."""
    path = postgres() / (f"{name}.exe" if os.name == "nt" else name)
    if not path.is_file():
        raise DatabaseError(
            f"There is no program {name!r} in {path.parent}. If there should be, the download is damaged: "
            f"delete the folder postgresql-{MAJOR_VERSION} and try again."
        )
    return path


def is_alive(home: Home) -> bool:
    """Whether any process of this home's server lives.

    The pid file cannot tell: it outlasts a crash, is copied with the folder, and its number is reused.
    """
    if not home.server_lock.exists():
        return False
    if sys.platform == "win32":
        import psutil

        return (pid := line_of(home.pid_file, 1)).isdigit() and _is_postgres(psutil, int(pid))
    with home.server_lock.open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return home.data.exists()
    return False


def launch(home: Home) -> None:
    """Set a server going, in a home where none is alive."""
    program("postgres")
    owner = _server_user(home)
    free_address(home)
    listening = address_of(home).claim(owner)
    if not home.data.exists():
        _initialise(home)
    _check_version(home)
    (home.data / _SETTINGS_FILE).write_text(settings.as_file(settings.machine_settings() | listening))
    (home.data / _SETTINGS_FILE).chmod(0o644)
    if owner is not None and home.data.stat().st_uid != owner:
        _hand_over(home.data, owner)
    home.data.chmod(0o700)
    home.pid_file.unlink(missing_ok=True)
    if home.log.exists() and home.log.stat().st_size > _LOG_LIMIT:
        home.log.replace(home.log.with_suffix(".log.old"))
    # On Windows only the pid file shows that the server lives, so pg_ctl has to wait for it.
    wait = "--wait" if os.name == "nt" else "--no-wait"
    with _server_lock(home) as inherited:
        _run(home, ["pg_ctl", "start", "--silent", wait], data=home.data, user=owner, **inherited)


def ask_to_stop(pid_file: Path) -> None:
    """Begin a fast shutdown: connections are ended and the data is written."""
    import psutil

    pid = line_of(pid_file, 1)
    if not (pid.isdigit() and _is_postgres(psutil, int(pid))):
        return
    if sys.platform == "win32":
        subprocess.run([program("pg_ctl"), "kill", "INT", pid], check=False)
    else:
        with suppress(ProcessLookupError):
            os.kill(int(pid), signal.SIGINT)


def free_address(home: Home) -> bool:
    """Stop the server, if any, that a deleted or replaced home left at this address."""
    import psutil

    address = address_of(home)
    answered = address.ping() is not Answer.NONE
    if answered:
        pid = line_of(address.pid_file, 1)
        ask_to_stop(address.pid_file)
        # Its last act is to delete the socket, which must not be its successor's.
        while pid.isdigit() and _is_postgres(psutil, int(pid)):
            time.sleep(0.02)
    address.release()
    return answered


def _is_postgres(psutil: Any, pid: int) -> bool:
    try:
        found = psutil.Process(pid)
        return found.name().startswith("postgres") and found.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


@contextmanager
def _server_lock(home: Home) -> Iterator[dict[str, Any]]:
    """Take the lock that `is_alive` tests; yields the options that pass it on to a child process."""
    home.server_lock.unlink(missing_ok=True)  # a server whose data was deleted may still hold the old one
    home.server_lock.touch(mode=0o600)
    if sys.platform == "win32":
        yield {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    else:
        with home.server_lock.open("wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield {"pass_fds": [lock.fileno()], "start_new_session": True}


def _server_user(home: Home) -> int | None:
    """The user that root's server runs as; None for everybody else, who runs it as themselves."""
    if not is_root():
        return None
    if home.data.exists() and (owner := home.data.stat().st_uid) != 0:
        if owner not in SPARE_USER_IDS:
            raise DatabaseError(
                f"{home.data} belongs to user {owner}. Run ctxdb as that user, or set CTXDB_HOME to "
                "another folder."
            )
        return owner
    taken = {account.pw_uid for account in pwd.getpwall()}
    return min(SPARE_USER_IDS, key=lambda number: number in taken)


def _initialise(home: Home) -> None:
    for interrupted in home.folder.glob("pgdata.partial-*"):
        shutil.rmtree(interrupted, ignore_errors=True)
    fresh = Path(tempfile.mkdtemp(prefix="pgdata.partial-", dir=home.folder))
    # initdb, unlike the server, insists on a user with a name.
    user = pwd.getpwnam("nobody").pw_uid if is_root() else None
    options = [f"--username={ROLE}", "--encoding=UTF8", "--locale=C", "--no-instructions"]
    try:
        if user is not None:
            _hand_over(fresh, user)
        _run(home, ["initdb", *options, *address_of(home).initdb_options], data=fresh, user=user)
        if user is not None:
            _hand_over(fresh, 0)
        with (fresh / "postgresql.conf").open("a") as configuration:
            configuration.write(f"include '{_SETTINGS_FILE}'\n")
            configuration.flush()
            os.fsync(configuration.fileno())
        fresh.rename(home.data)
    finally:
        shutil.rmtree(fresh, ignore_errors=True)


def _check_version(home: Home) -> None:
    version = line_of(home.data / "PG_VERSION", 1)
    if version != MAJOR_VERSION:
        holds = f"the data of PostgreSQL {version}" if version else "no PostgreSQL data"
        raise DatabaseError(
            f"{home.data} holds {holds}, and this ctxdb runs PostgreSQL {MAJOR_VERSION}. It was left as it "
            "is. Use the program that made it, or set CTXDB_HOME to another folder."
        )


def _hand_over(folder: Path, user: int) -> None:
    # The folder itself comes last, as its owner shows that all of it was done.
    for path in (*folder.rglob("*"), folder):
        os.chown(path, user, user, follow_symlinks=False)


def _run(home: Home, command: list[str], *, data: Path, user: int | None, **options: Any) -> None:
    """Run a PostgreSQL program on a data folder, with its output in the log."""
    # The user's own PGPORT, PGOPTIONS and so on are meant for other servers.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    environment |= {"PGDATA": str(data), "LC_ALL": "C"}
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
            [program(command[0]), *command[1:]],
            cwd=data,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            check=False,
            **options,
        )
    if done.returncode:
        raise DatabaseError(
            f"PostgreSQL's {command[0]} failed. The end of {home.log} says:\n{home.log_tail()}\n"
            "Mend that and try again, or use another server with --db URL."
        )
