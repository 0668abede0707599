"""Which files are new, unchanged, moved or copies, told by their paths and the digests of their bytes."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.read import InputFile
from ctxdb.read.cleaning import storable

MOVED = "moved"  # as `finished`: its documents may still carry the old file's name


@dataclass
class Source:
    id: int
    path: str
    digest: bytes | None  # None for a stream
    finished: str | None  # the options with which all of it was stored


def path_of(file: InputFile) -> str:
    return storable(str(file.path))


def file_digest(path: Path | str) -> bytes | None:
    """None for what cannot be read twice: a pipe, or a file that is not there."""
    try:
        if not Path(path).is_file():
            return None
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return None


class Sources:
    def __init__(self, store: Store, files: Sequence[InputFile]) -> None:
        self._store = store
        store.run("store/sources.forget_empty")
        stored = store.rows(Source, "store/sources.all")
        given = {path_of(file): file_digest(file.path) for file in files}
        self._digests = dict(given)
        self._by_path = {source.path: source for source in stored}
        self._by_digest: defaultdict[bytes | None, list[Source]] = defaultdict(list)
        for source in stored:
            if source.digest:
                self._by_digest[source.digest].append(source)
        self._follow_moves(given)
        # Sources whose documents may turn up under another name: streams, files that are gone, and
        # rewritten files until they are opened (which stores again whatever they do still hold).
        self.lenders = {
            source.id
            for source in stored
            if source.digest is None
            or (not self._holds(source) if source.path in given else not os.path.lexists(source.path))
        }
        # A rewritten file waits for the files that may have its old records, and a copy for its original.
        of_stored = {digest for path, digest in given.items() if path in self._by_path}

        def turn(file: InputFile) -> int:
            if source := self._by_path.get(path_of(file)):
                return int(source.id in self.lenders)
            return 2 if given[path_of(file)] in of_stored else 0

        self.files = sorted(files, key=turn)

    def _holds(self, source: Source) -> bool:
        """Whether the file at the source's path still has the bytes that were stored."""
        if source.path not in self._digests:
            self._digests[source.path] = file_digest(source.path)
        return self._digests[source.path] == source.digest

    def _follow_moves(self, given: dict[str, bytes | None]) -> None:
        moves: dict[str, Source] = {}
        moving: set[int] = set()
        for path, digest in given.items():
            if path in self._by_path and self._holds(self._by_path[path]):
                continue
            for source in self._by_digest[digest]:
                if source.id not in moving and not self._holds(source):
                    moves[path] = source
                    moving.add(source.id)
                    break
        for source in moves.values():
            del self._by_path[source.path]
        with self._store.transaction():
            for path, source in moves.items():
                if old := self._by_path.get(path):
                    old.path, old.digest = f"{path} (overwritten)", None
                    self.save(old)
                    note(f"{source.path} has taken the place of a file whose documents stay, as {old.path}.")
                source.path, source.finished = path, MOVED
                self._by_path[path] = source
                self.save(source)

    def original(self, path: str) -> Source | None:
        """The other source, still in its place, of which this file is a copy."""
        digest = self._digests[path]
        twins = [] if path in self._by_path else self._by_digest[digest]
        return next((source for source in twins if source.digest == digest and self._holds(source)), None)

    def open(self, path: str) -> Source:
        digest = self._digests.get(path)
        source = self._by_path.get(path)
        if source is None:
            source_id = self._store.value("store/sources.add", path=path, digest=digest)
            source = self._by_path[path] = Source(source_id, path, digest, None)
        elif source.digest != digest:
            source.digest, source.finished = digest, MOVED if source.finished == MOVED else None
            self.save(source)
        if digest:
            self._by_digest[digest].append(source)
            self.lenders.discard(source.id)
        return source

    def save(self, source: Source) -> None:
        self._store.run("store/sources.update", **asdict(source))
