"""Which files are new, unchanged, moved or copies, told by their paths and the digests of their bytes."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ctxdb.db.store import Store


@dataclass
class Source:
    id: int
    path: str
    digest: bytes | None  # None for a stream
    finished: str | None  # the options with which all of it was stored


def storable(path: Path) -> str:
    """A file's name need not be Unicode."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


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
    def __init__(self, store: Store, files: Sequence[Path]) -> None:
        self._store = store
        stored = store.rows(Source, "store/sources.all")
        self._digests = {storable(path): file_digest(path) for path in files}
        self._by_digest = {source.digest: source for source in stored if source.digest}
        self._by_path = {source.path: source for source in stored}
        self.moved: set[int] = set()
        self._follow_moves()
        # Their documents may turn up again under another name.
        self.gone = [s.id for s in stored if s.digest is None or not os.path.lexists(s.path)]

    def _holds(self, source: Source) -> bool:
        """Whether the file at the source's path still has the bytes that were stored."""
        if source.path not in self._digests:
            self._digests[source.path] = file_digest(source.path)
        return self._digests[source.path] == source.digest

    def _follow_moves(self) -> None:
        moves: dict[str, Source] = {}
        for path, digest in list(self._digests.items()):
            source = self._by_digest.get(digest) if digest else None
            if source and source.id not in self.moved and not self._holds(source):
                moves[path] = source
                self.moved.add(source.id)
        for source in moves.values():
            if self._by_path.get(source.path) is source:
                del self._by_path[source.path]
        with self._store.transaction():
            for path, source in moves.items():
                if overwritten := self._by_path.get(path):  # its documents stay, under a path of their own
                    overwritten.path, overwritten.digest = f"{path} (overwritten)", None
                    self.save(overwritten)
                source.path, source.finished = path, None
                self._by_path[path] = source
                self.save(source)

    def original(self, file: Path) -> Source | None:
        """The other source, still in its place, of which this file is a copy."""
        path = storable(file)
        digest = self._digests[path]
        source = self._by_digest.get(digest) if digest and path not in self._by_path else None
        return source if source and self._holds(source) else None

    def open(self, path: str) -> Source:
        digest = self._digests.get(path)
        source = self._by_path.get(path)
        if source is None:
            source = Source(
                self._store.value("store/sources.add", path=path, digest=digest), path, digest, None
            )
            self._by_path[path] = source
        elif source.digest != digest:
            source.digest, source.finished = digest, None
            self.save(source)
        if digest:
            self._by_digest[digest] = source
        return source

    def save(self, source: Source) -> None:
        self._store.run("store/sources.update", **asdict(source))
