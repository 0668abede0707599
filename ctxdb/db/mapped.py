"""Local copies of a corpus's arrays of ids, mapped into memory. They can always be made again.

A copy is `arrays-USER/DATABASE/SCHEMA-VERSION/NAME.npy` in the cache folder. The version is a digest of
the content, so a file is never changed: it is whole or absent, and whoever has mapped it keeps it.
"""

import hashlib
import os
import shutil
import stat
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.store import Store
from ctxdb.downloads.cache import cache_folder, exclusively
from ctxdb.notes import logger

UNUSED_SECONDS = 30 * 24 * 3600  # after which the copies of a server that is no longer asked are deleted
LEAST_TOKENS = 300_000  # a smaller corpus comes from the server in milliseconds, and leaves no files
SLOW_TOKENS = 20_000_000  # from which a copy takes seconds, and is announced

Arrays = Sequence[NDArray[Any]]

# Where there are no files, a process's connections share one copy in memory.
_in_memory: WeakValueDictionary[tuple[Path, str], NDArray[Any]] = WeakValueDictionary()
_making = threading.RLock()


class Copies:
    """The arrays of one version of a corpus."""

    def __init__(self, store: Store, schema: int, version: str, *, tokens: int) -> None:
        self._folder = _database_folder(store) / f"{schema}-{version}"
        self._on_disk = tokens >= LEAST_TOKENS and _make_private(_root())
        self._announce = tokens >= SLOW_TOKENS
        with suppress(OSError):
            os.utime(self._folder)
        if not self._folder.exists():
            forget_copies(store, schema)

    def arrays(self, names: Sequence[str], make: Callable[[], Arrays]) -> Arrays:
        """Read-only arrays, which `make` gives if there is no copy of them yet."""
        if found := self._find(names):
            return found
        if self._announce:
            logger.info("Indexing the corpus's tokens for this kind of question, once after each build.")
            self._announce = False
        with _making:
            if self._on_disk:
                try:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    lock = self._folder / f"{names[0]}.lock"
                    with exclusively(lock, waiting_for="copying the corpus's tokens"):
                        return self._find(names) or self._keep(names, make())
                except OSError as error:
                    self._stay_in_memory(error)
            return self._find(names) or self._keep(names, make())

    def array(self, name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        return self.arrays([name], lambda: [make()])[0]

    def _find(self, names: Sequence[str]) -> Arrays:
        with suppress(KeyError):
            return [_in_memory[self._folder, name] for name in names]
        if self._on_disk:
            with suppress(OSError, ValueError, EOFError):  # absent, or cut short
                return [np.asarray(np.load(self._folder / f"{name}.npy", mmap_mode="r")) for name in names]
        return []

    def _keep(self, names: Sequence[str], arrays: Arrays) -> Arrays:
        if self._on_disk:
            try:
                for name, array in zip(names, arrays, strict=True):
                    _save(self._folder / f"{name}.npy", array)
            except OSError as error:
                self._stay_in_memory(error)
            if found := self._find(names):
                return found
        for name, array in zip(names, arrays, strict=True):
            array.flags.writeable = False
            _in_memory[self._folder, name] = array
        return arrays

    def _stay_in_memory(self, error: OSError) -> None:
        logger.debug("The corpus's arrays stay in memory: %s", error)
        self._on_disk = False


def forget_copies(store: Store, schema: int | None = None) -> None:
    """Delete the copies of that schema, of corpora that no longer exist, and those long unused."""
    if not _is_private(_root()):
        return
    ours = _database_folder(store)
    existing = {str(each) for each in store.column("store/chunks.schemas") if each != schema}
    with suppress(OSError):  # another process is clearing up too
        for folder in list(_root().glob("*/*")):
            gone = folder.parent == ours and folder.name.partition("-")[0] not in existing
            if gone or time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _save(path: Path, array: NDArray[Any]) -> None:
    partial = path.with_suffix(".partial")
    try:
        with partial.open("wb") as file:
            np.save(file, array)
            file.flush()
            os.fsync(file.fileno())  # or a crash could leave zeros under the final name
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _root() -> Path:
    # Several users may have been given one cache folder, for the downloads' sake.
    return cache_folder() / (f"arrays-{os.geteuid()}" if os.name == "posix" else "arrays")


def _database_folder(store: Store) -> Path:
    info = store.connection.info
    return _root() / hashlib.sha256(repr((info.host, info.port, info.dbname)).encode()).hexdigest()[:16]


def _make_private(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return _is_private(folder)


def _is_private(folder: Path) -> bool:
    try:
        status = folder.lstat()
    except OSError:
        return False
    mine = os.name != "posix" or (status.st_uid == os.geteuid() and not status.st_mode & 0o077)
    return mine and stat.S_ISDIR(status.st_mode)
