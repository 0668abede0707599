"""What a table's key or a pattern can name: a file, or a record in it."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from ctxdb.db.store import Store
from ctxdb.ingest.sources import path_of
from ctxdb.read import Document, InputFile
from ctxdb.read.kinds import COMPRESSIONS
from ctxdb.read.origin import PART

Level = Literal["file", "record"]
_LONGEST_SUFFIX = len("markdown")


class Place(NamedTuple):
    """Where a document is, in its own file or in a copy of it."""

    document: int  # 0 for one that is not stored yet
    source: str
    folder: str | None  # these two are None in a stream
    file: str | None
    record: str | None
    name: str
    copy: bool = False

    @classmethod
    def of_file(cls, file: InputFile) -> "Place":
        return cls(0, path_of(file), file.folder, file.name.rpartition("/")[2], "", file.name)

    @classmethod
    def of_document(cls, document: Document) -> "Place":
        folder, file = (_text(document.metadata.get(name)) for name in ("folder", "file"))
        return cls(0, document.source, folder, file, document.record, document.name)

    @property
    def id(self) -> str:
        """That of the whole record, for each part of a long one."""
        return (self.record or "").partition(PART)[0]

    @property
    def paths(self) -> list[str]:
        """Its file's. A member of an archive has its own, and then the archive's."""
        if self.file is None:
            return []
        source = self.source.replace("\\", "/")
        own = f"{self.folder}/{self.file}" if self.folder else self.file
        return [source] if source.endswith(f"/{own}") else [own, source]


def _text(value: Any) -> str | None:
    return None if value is None else str(value)


def stored_places(store: Store, paths: list[str] | None) -> list[Place]:
    """Of the documents from these files and streams, or of all."""
    return list(map(Place._make, store.binary("store/assigned.places", paths=paths)))


def shortened(path: str) -> Iterator[str]:
    """a.txt.gz, a.txt and a."""
    yield path
    while True:
        stem, _, suffix = path.rpartition(".")
        if not (stem and suffix.isalnum() and not suffix.isdigit() and len(suffix) <= _LONGEST_SUFFIX):
            return
        yield (path := stem)
        if f".{suffix.lower()}" not in COMPRESSIONS:
            return


def tails(path: str) -> list[str]:
    """a/b/c, b/c and c."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def some(names: list[str]) -> str:
    """For a message: how many, and the first few."""
    shown = ", ".join(repr(name[:100]) for name in list(dict.fromkeys(names))[:3])
    return f"{len(names):,}, {'such as' if len(names) > 3 else 'namely'} {shown}"
