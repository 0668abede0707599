"""Which documents of a source are new, stored already, or changed.

A document's key is its source with its record id, or else with its text. Several documents may
share a key, so one counts as changed only when the whole source has been read and a stored
document with that key has not turned up.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from psycopg.types.json import Jsonb

from ctxdb.db.store import Store
from ctxdb.ingest.ledger import Ledger, open_ledger
from ctxdb.ingest.sources import MOVED, Source
from ctxdb.read.document import Document
from ctxdb.read.origin import PART

CHUNK_DOCUMENTS = 1000
CHUNK_CHARACTERS = 1_000_000
PLACE_FIELDS = ("file", "folder")  # they change when a file moves


@dataclass
class Entry:
    """A document on its way in."""

    document: Document
    source_id: int
    key: bytes
    digest: bytes
    replaces: list[int] = field(default_factory=list)
    id: int | None = None  # once stored


def _digest(parts: Iterable[str]) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() + b"\0")
    return digest.digest()[:16]


def _chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += sum(map(len, document.paragraphs)) + sum(len(s.text) for s in document.sentences)
        if len(chunk) == CHUNK_DOCUMENTS or characters > CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


@dataclass
class Admission:
    """One reading of one source."""

    store: Store
    source: Source
    lenders: set[int]  # the sources whose documents may move to this one
    path: str  # where it is read: the source's own path, or a copy's
    trust_ids: bool  # two streams may use one id for different things; then nothing counts as changed
    known: int = 0
    met: int = 0  # of the documents that the source had before

    def admit(self, documents: Iterable[Document]) -> Iterator[Entry]:
        """The documents that are not stored yet; `replaces` marks a changed one."""
        with open_ledger() as ledger:
            for chunk in _chunks(documents):
                entries = [entry for entry in map(self._entry, chunk) if ledger.add(entry.key, entry.digest)]
                self.known += len(chunk) - len(entries)
                for entry, key_taken in self._unknown(entries, ledger):
                    if key_taken and self.trust_ids:
                        ledger.put_off(entry.key, entry)
                    else:
                        yield entry
            for key, undecided in ledger.undecided():
                vanished = self._vanished(key, ledger)[::-1]
                for entry in undecided:
                    if vanished:
                        entry.replaces = [vanished.pop(), *self._surplus_parts(entry.document, ledger)]
                        self.met += len(entry.replaces)
                    yield entry

    def _key(self, document: Document, *parts: str) -> bytes:
        member = document.source.removeprefix(self.path)  # of an archive
        return _digest([member, *parts])

    def _entry(self, document: Document) -> Entry:
        text = _digest(document.paragraphs or map(json.dumps, document.sentences)).hex()
        own = {name: value for name, value in document.metadata.items() if name not in PLACE_FIELDS}
        key = self._key(document, *(("text", text) if document.record is None else ("id", document.record)))
        return Entry(document, self.source.id, key, _digest([text, json.dumps(own, sort_keys=True)]))

    def _unknown(self, entries: list[Entry], ledger: Ledger) -> list[tuple[Entry, bool]]:
        """The entries that are stored nowhere, and whether another document has the key of each."""
        source = self.source
        found = self.store.binary(
            "store/documents.recognise",
            source=source.id,
            keys=[entry.key for entry in entries],
            digests=[entry.digest for entry in entries],
            records=[entry.document.record for entry in entries],
        )
        unknown, moving = [], dict[int, Entry]()
        for entry, (same, key_taken, *columns) in zip(entries, found, strict=True):
            twins = [
                (twin, owner)
                for twin, owner, key in zip(*(column or () for column in columns), strict=True)
                if twin not in moving and not (owner == source.id and ledger.has(key, entry.digest))
            ]
            free = [t for t in twins if t[1] == source.id or (self.trust_ids and t[1] in self.lenders)]
            if same is not None:
                self.met += 1
                if source.finished == MOVED and self.path == source.path:
                    moving[same] = entry
            elif free:
                self.met += free[0][1] == source.id
                moving[free[0][0]] = entry
            elif source.digest or not twins:  # a stream may well be a file that is stored
                unknown.append((entry, bool(key_taken)))
        self.known += len(entries) - len(unknown)
        if moving:
            self.store.run(
                "store/documents.relocate",
                source=source.id,
                ids=list(moving),
                keys=[entry.key for entry in moving.values()],
                names=[entry.document.name for entry in moving.values()],
                records=[entry.document.record for entry in moving.values()],
                metadata=[Jsonb(entry.document.metadata) for entry in moving.values()],
            )
        return unknown

    def _vanished(self, key: bytes, ledger: Ledger) -> list[int]:
        stored = self.store.run("store/documents.with_key", source=self.source.id, key=key)
        return [document for document, digest in stored if not ledger.has(key, digest)]

    def _surplus_parts(self, document: Document, ledger: Ledger) -> Iterator[int]:
        """A long document is stored in parts, and its new version may have fewer."""
        if document.record is None:
            return
        whole, _, number = document.record.partition(PART)
        for part in count(int(number) + 1 if number.isdecimal() else 2):
            key = self._key(document, "id", f"{whole}{PART}{part}")
            if ledger.has(key) or not (stored := self._vanished(key, ledger)):
                return
            yield from stored
