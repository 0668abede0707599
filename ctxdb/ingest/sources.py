"""Which files are new, unchanged, moved or copies, told by their paths and the digests of their bytes."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.read import InputFile, ReadOptions
from ctxdb.read.cleaning import storable

MOVED = "moved"  # as `finished`: its documents may still carry the old file's name


@dataclass
class Source:
    id: int
    path: str
    digest: bytes | None  # None for a stream
    finished: str | None  # the options with which all of it was stored
    read_digest: bytes | None = None  # of the bytes that were last read to their end


@dataclass(frozen=True)
class Copy:
    id: int
    path: str
    digest: bytes


def given_options(options: ReadOptions) -> str:
    """Those that differ from their defaults, as `finished` holds them."""
    values = ((field, getattr(options, field.name)) for field in fields(options))
    return ", ".join(f"{field.name}={value!r}" for field, value in values if value != field.default)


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


def mark_changed(store: Store) -> None:
    """Have those who remember documents' fields read them again. A build holds none, so it stays current."""
    with store.transaction():
        store.run("store/assigned.revise")
        if store.value("store/build.exists", corpus=store.name):
            store.run("store/assigned.revise_build")


def bequeath(store: Store, heirs: dict[int, int]) -> None:
    """Make each of these documents one of that copy of its file."""
    store.run("store/copies.make_sources", copies=sorted(set(heirs.values())))
    store.run("store/copies.inherit", documents=list(heirs), copies=list(heirs.values()))
    mark_changed(store)


class Sources:
    def __init__(self, store: Store, files: Sequence[InputFile]) -> None:
        self._store = store
        given = {path_of(file): file_digest(file.path) for file in files}
        self._digests = dict(given)
        store.script("store/sources.forget_empty")
        self._copies = {copy.path: copy for copy in store.rows(Copy, "store/copies.all")}
        self._forget_copies([c for c in self._copies.values() if given.get(c.path, c.digest) != c.digest])
        self._copies_of: defaultdict[bytes | None, list[Copy]] = defaultdict(list)
        for copy in self._copies.values():
            self._copies_of[copy.digest].append(copy)
        if self._copies:
            self._bequeath(given)
        stored = store.rows(Source, "store/sources.all")
        self._by_path = {source.path: source for source in stored}
        self._by_digest: defaultdict[bytes | None, list[Source]] = defaultdict(list)
        for source in stored:
            if source.digest:
                self._by_digest[source.digest].append(source)
        self._follow_moves(given)
        # Sources whose documents may turn up under another name: streams, files that are gone, and
        # rewritten files until they are opened (which stores again whatever they do still hold). A copy
        # gives back what it kept when some of its original was removed.
        self.lenders = {
            source.id
            for source in stored
            if source.digest is None
            or self.original(source.path)
            or (not self._holds(source) if source.path in given else not os.path.lexists(source.path))
        }
        # A rewritten file waits for the files that may have its old records, and a copy for its original.
        of_stored = {digest for path, digest in given.items() if path in self._by_path}

        def turn(file: InputFile) -> int:
            if source := self._by_path.get(path_of(file)):
                return int(source.id in self.lenders)
            return 2 if given[path_of(file)] in of_stored else 0

        self.files = sorted(files, key=turn)

    def _forget_copies(self, copies: list[Copy]) -> None:
        if copies:
            self._store.run("store/copies.delete", ids=[self._copies.pop(copy.path).id for copy in copies])

    def _bequeath(self, given: dict[str, bytes | None]) -> None:
        """A rewritten file leaves its documents to a copy of its old bytes; a given one counts as a move."""
        store, digests = self._store, set(given.values())
        for source in store.rows(Source, "store/sources.all"):
            if source.path not in given or source.digest in digests:
                continue
            copies = self._copies_of[source.digest]
            if heir := next((c for c in copies if self._holds(c) or not os.path.lexists(c.path)), None):
                documents = store.column("store/copies.documents", source=source.id)
                with store.transaction():
                    bequeath(store, dict.fromkeys(documents, heir.id))
                note(f"{source.path} has been rewritten. Its old text stays under its copy {heir.path}.")
        store.script("store/sources.forget_empty")

    def _holds(self, source: Source | Copy) -> bool:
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
        if path in self._by_path and path not in self._copies:
            return None
        digest = self._copies[path].digest if path in self._copies else self._digests[path]
        twins = (source for source in self._by_digest[digest] if source.path != path)
        return next((source for source in twins if source.digest == digest and self._holds(source)), None)

    def add_copy(self, file: InputFile) -> None:
        path = path_of(file)
        if path not in self._copies:
            digest = self._digests[path]
            # It may be a copy that has moved.
            self._forget_copies([c for c in self._copies_of.pop(digest, []) if not os.path.lexists(c.path)])
            self._store.run("store/copies.add", path=path, digest=digest, name=file.name, folder=file.folder)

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
