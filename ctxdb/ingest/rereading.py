"""Bytes that were stored before, and are now read otherwise: by a later version, or with other options.

A document that such bytes give, and that is not stored, has a stored one in its place.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ctxdb.db.store import Store
from ctxdb.ingest.assigning.layers import as_read
from ctxdb.ingest.entries import Entry, entry_of, own_fields, record_key, texts_of
from ctxdb.ingest.fingerprints import fields_skeleton, skeleton
from ctxdb.ingest.ledger import Ledger, open_ledger
from ctxdb.ingest.sources import MOVED, Source, given_options
from ctxdb.notes import collect_notes
from ctxdb.read import Document, InputFile, ReadOptions, read_file
from ctxdb.read.origin import PART


class Unmet(NamedTuple):
    """A stored document of the source that this reading has not given."""

    id: int
    key: bytes
    earlier: bool  # an earlier version stored it
    line: int | None


class Rereading:
    def __init__(self, store: Store, source: Source, file: InputFile, options: ReadOptions) -> None:
        self._store, self._source, self._file, self._options = store, source, file, options
        self._same_bytes = source.read_digest == source.digest
        other_options = (source.finished or "") not in (given_options(options), MOVED)
        self.with_other_options = self._same_bytes and other_options

    @contextmanager
    def places(self, ledger: Ledger, path: str) -> Iterator["StoredPlaces"]:
        """Once the whole file is in the ledger."""
        unmet, lines, steady = [], set[int](), True
        for document, key, digest, earlier, line in self._store.binary(
            "store/earlier.of_source", source=self._source.id
        ):
            if line is not None:
                steady = steady and line not in lines and ledger.line(key, digest) in (line, None)
                lines.add(line)
            met = ledger.has(key, digest) or ledger.claimed(document)
            if (earlier or self.with_other_options) and not met:
                unmet.append(Unmet(document, key, earlier, line))
        if not steady:  # the file was once rewritten, so a line may name a record that it has lost
            unmet = [stored._replace(line=None) for stored in unmet]
        with ExitStack() as stack:
            before = ledger
            if unmet and not self._same_bytes:
                before = stack.enter_context(open_ledger())
                self._read_old_start(before)
            yield StoredPlaces(self._store, path, unmet, before)

    def _read_old_start(self, ledger: Ledger) -> None:
        """If the file has only been added to, note what its old bytes give now."""
        if not (size := _length_of_start(self._file.path, self._source.read_digest)):
            return
        with TemporaryDirectory(prefix="ctxdb-") as folder, collect_notes():
            start = Path(folder, "start")
            with self._file.path.open("rb") as whole, start.open("wb") as part:
                while block := whole.read(min(size - part.tell(), 2**20)):
                    part.write(block)
            for item in read_file(replace(self._file, path=start, size=size), self._options):
                if isinstance(item, Document):
                    entry_of(item, self._source.id, str(start), ledger)


def _length_of_start(path: Path, digest: bytes | None) -> int:
    """How many of the file's first bytes have that digest, if they end with a line or just before its end."""
    running, size = hashlib.sha256(), 0
    with path.open("rb") as file:
        for line in file if digest else ():
            text = line.rstrip(b"\r\n")
            lead = text[:1] if text[:1] == b"\0" else b""  # in UTF-16, the second byte of the last line's end
            for part in filter(None, (lead, text[len(lead) :], line[len(text) :])):
                running.update(part)
                size += len(part)
                if running.digest() == digest:
                    return size
    return 0


class StoredPlaces:
    def __init__(self, store: Store, path: str, unmet: list[Unmet], before: Ledger) -> None:
        self._store, self._path, self._before = store, path, before
        # Of two with one key, the later is of the file as it was last stored.
        self._by_key = {stored.key: stored for stored in unmet}
        self._by_line = {stored.line: stored for stored in unmet if stored.line is not None}
        self._last_by_key: Unmet | None = None
        self._content = lru_cache(maxsize=4)(self._read_content)

    @cached_property
    def _lines(self) -> list[int]:
        return sorted(self._by_line)

    def stored_for(self, entry: Entry, *, replacing: bool) -> list[Unmet]:
        """What stands for the entry: a document with its key, its whole file, its line, or a merged row."""
        document = entry.document
        if not (self._by_key and self._before.has(entry.key, entry.digest)):
            return []
        if stored := self._by_key.get(entry.key):
            self._last_by_key = stored
            return [stored]
        if whole := list(self._whole_file(document)):
            return whole
        if document.record is None and (stored := self._by_line.get(document.line or 0)):
            if stored.earlier:
                return [] if entry.repeat else [stored]  # format 0001 left repeats out
            # Without --replace, another column of a table is another text.
            if replacing or self._content(stored.id)[1] == set(own_fields(document.metadata)):
                return [stored]
        passed = bisect_right(self._lines, document.line or 0)
        for above in (self._last_by_key, self._by_line[self._lines[passed - 1]] if passed else None):
            if above and above.earlier and skeleton(texts_of(document)) in self._content(above.id)[0]:
                return [above]
        return []

    def _whole_file(self, document: Document) -> Iterator[Unmet]:
        record, number = "", 1
        while stored := self._by_key.get(record_key(document, self._path, record)):
            yield stored
            number += 1
            record = f"{PART}{number}"

    def _read_content(self, document: int) -> tuple[str, set[str]]:
        """The skeleton of all that it holds, and the names of its fields."""
        _, text, *fields = self._store.binary("store/earlier.contents", ids=[document])[0]
        metadata = as_read(*fields)
        return f"{skeleton([text])} {fields_skeleton(metadata)}", set(own_fields(metadata))
