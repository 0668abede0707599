"""Launching the embedded server's processes, and finding and signalling them."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ctxdb.db.server import data, settings
from ctxdb.db.server.address import Answer, address_of
from ctxdb.db.server.home import Home, line_of
from ctxdb.db.server.programs import program, run

if sys.platform != "win32":
    import fcntl

_LOG_LIMIT = 10_000_000


def is_alive(home: Home) -> bool:
    """Whether any process of this home's server lives.

    The pid file cannot tell: it outlasts a crash, is copied with the folder, and its number is reused.
    """
    if not home.server_lock.exists():
        return False
    if sys.platform == "win32":
        return _named_in(home.pid_file) is not None
    with home.server_lock.open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            # The data may have been deleted, or replaced by a backup, under a running server.
            return home.data.exists() and lock.read() in (b"", _identity(home.data))
    return False


def is_orphaned(home: Home) -> bool:
    """Whether the main process, which the pid file names, has died."""
    return line_of(home.pid_file, 1).isdigit() and _named_in(home.pid_file) is None


def launch(home: Home) -> None:
    """Set a server going, in a home where none is alive."""
    program("postgres")
    owner = data.server_user(home)
    free_address(home)
    listening = address_of(home).claim(owner)
    data.prepare(home, owner, settings.machine_settings() | listening)
    home.pid_file.unlink(missing_ok=True)
    if home.log.exists() and home.log.stat().st_size > _LOG_LIMIT:
        home.log.replace(home.log.with_suffix(".log.old"))
    # On Windows only the pid file shows that the server lives, so pg_ctl has to wait for it.
    wait = "--wait" if os.name == "nt" else "--no-wait"
    with _server_lock(home) as inherited:
        run(home, ["pg_ctl", "start", "--silent", wait], data=home.data, user=owner, **inherited)


def ask_to_stop(home: Home) -> None:
    """Begin a fast shutdown, or end the processes that a killed server left at work."""
    import psutil

    if main := _named_in(home.pid_file):
        _interrupt(main)
        return
    for found in psutil.process_iter(["name", "cwd"]):
        if (found.info["name"] or "").startswith("postgres") and found.info["cwd"] == str(home.data):
            with suppress(psutil.NoSuchProcess):
                found.terminate()


def free_address(home: Home) -> bool:
    """Stop the server, if any, that a deleted or replaced home left at this address."""
    address = address_of(home)
    left = _named_in(address.pid_file) if address.ping() is not Answer.NONE else None
    if left:
        _interrupt(left)
        # Its last act is to delete the socket, which must not be its successor's.
        while _is_postgres(left):
            time.sleep(0.02)
    address.release()
    return left is not None


def _interrupt(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run([program("pg_ctl"), "kill", "INT", str(pid)], check=False)
    else:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGINT)


def _named_in(pid_file: Path) -> int | None:
    """The number of the living server process that a pid file names."""
    pid = line_of(pid_file, 1)
    return int(pid) if pid.isdigit() and _is_postgres(int(pid)) else None


def _is_postgres(pid: int) -> bool:
    import psutil

    try:
        found = psutil.Process(pid)
        return found.name().startswith("postgres") and found.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _identity(folder: Path) -> bytes:
    return str(folder.stat().st_ino).encode()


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
            os.write(lock.fileno(), _identity(home.data))
            yield {"pass_fds": [lock.fileno()], "start_new_session": True}
