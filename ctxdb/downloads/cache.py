"""The cache folder, whose entries are whole or absent."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import platformdirs

from ctxdb.errors import DownloadError
from ctxdb.notes import note


class Download(NamedTuple):
    """Something to be downloaded; as text, a phrase for the user."""

    what: str
    source: str
    megabytes: int | None

    def __str__(self) -> str:
        size = f"about {self.megabytes} MB " if self.megabytes else ""
        return f"{self.what} ({size}from {self.source})"


def cache_folder() -> Path:
    """Where downloads are kept."""
    return platformdirs.user_cache_path("ctxdb", appauthor=False).absolute()


def is_root() -> bool:
    """Whether this process belongs to the Unix superuser, as whom PostgreSQL refuses to run."""
    return os.name == "posix" and os.geteuid() == 0


def others_can_reach(folder: Path) -> bool:
    """Whether any user may pass through those of the folder and its parents that exist."""
    folder = folder.resolve()
    return all(each.stat().st_mode & stat.S_IXOTH for each in (folder, *folder.parents) if each.exists())


def admit_user(folder: Path) -> None:
    """On Windows, give the user by name the rights to a private folder, and to what is made in it.

    Mode 0o700 admits only administrators and the owner, and in an elevated terminal they are the owner. That
    shuts out PostgreSQL, which gives up an administrator's rights, and the user's ordinary programs.
    """
    if sys.platform == "win32":
        import psutil

        icacls = Path(os.environ["SYSTEMROOT"], "System32", "icacls.exe")
        rights = f"{psutil.Process().username()}:(OI)(CI)F"  # full, and inherited by files and folders
        # It fails on a file system that has no such rights, where nobody is shut out.
        subprocess.run([icacls, folder, "/grant", rights], capture_output=True, check=False)


@contextmanager
def exclusively(lock_file: Path, *, waiting_for: str) -> Iterator[None]:
    """Hold a lock that dies with its process, telling the user if that takes a while."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    try:
        lock.acquire(timeout=3)
    except Timeout:
        note(f"Waiting for another ctxdb command, which is {waiting_for}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def provide(target: Path, make: Callable[[Path], Path], *, what: str) -> Path:
    """Return `target`, having made it if need be.

    `make` works in the scratch folder that it is given, and returns what is to be renamed to `target`.
    """
    try:
        if target.exists():
            return target
        target.parent.mkdir(parents=True, exist_ok=True)
        with exclusively(target.parent / ".lock", waiting_for=f"downloading {what}"):
            if not target.exists():
                for interrupted in target.parent.glob(".partial-*"):
                    shutil.rmtree(interrupted, ignore_errors=True)
                with tempfile.TemporaryDirectory(
                    prefix=".partial-", dir=target.parent, ignore_cleanup_errors=True
                ) as scratch:
                    admit_user(Path(scratch))  # what is made in it keeps these rights when it is moved
                    make(Path(scratch)).rename(target)
    except OSError as error:
        raise DownloadError(
            f"Could not store {what} in {target.parent}: {error}. Check that the folder can be written "
            "and has room; on Linux, XDG_CACHE_HOME chooses another."
        ) from error
    return target
