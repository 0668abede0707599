"""Which documents of a source are new, stored already, or changed.

A document's key is its source with its record id, or else with its text. Several documents may
share a key, so one counts as changed only when the whole source has been read and a stored
document with that key has not turned up.
"""

import hashlib
import json
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

from psycopg.types.json import Jsonb

from ctxdb.db.store import Store
from ctxdb.ingest.sources import Source, Sources
from ctxdb.read.document import Document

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
    replaces: int | None = None
    id: int | None = None  # once stored


def size(document: Document) -> int:
    return sum(map(len, document.paragraphs)) + sum(len(sentence.text) for sentence in document.sentences)


def _digest(parts: Iterable[str]) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() + b"\0")
    return digest.digest()[:16]


def _entry(document: Document, source: Source, trust_ids: bool) -> Entry:
    text = _digest(document.paragraphs or map(json.dumps, document.sentences)).hex()
    own = {name: value for name, value in document.metadata.items() if name not in PLACE_FIELDS}
    digest = _digest([text, json.dumps(own, sort_keys=True)])
    member = document.source.removeprefix(source.path) if source.digest else ""
    if not trust_ids:
        key = _digest([repr(document.record), digest.hex()])
    else:
        key = _digest([member, "text", text] if document.record is None else [member, "id", document.record])
    return Entry(document, source.id, key, digest)


def _chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += size(document)
        if len(chunk) == CHUNK_DOCUMENTS or characters > CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


@dataclass
class Admission:
    store: Store
    sources: Sources
    known: int = 0

    def admit(self, source: Source, documents: Iterable[Document], *, trust_ids: bool) -> Iterator[Entry]:
        """The documents that are not stored yet; `replaces` marks a changed one.

        Two streams may use one id for different things: without `trust_ids`, nothing counts as changed.
        """
        # SQLite spills to disk, so a source of any size takes bounded memory.
        with closing(sqlite3.connect("")) as ledger:
            ledger.execute("CREATE TABLE seen (key, digest, PRIMARY KEY (key, digest)) WITHOUT ROWID")
            ledger.execute("CREATE TABLE undecided (key, entry)")
            for chunk in _chunks(documents):
                entries = [
                    entry
                    for entry in (_entry(document, source, trust_ids) for document in chunk)
                    if ledger.execute(
                        "INSERT OR IGNORE INTO seen VALUES (?, ?)", (entry.key, entry.digest)
                    ).rowcount
                ]
                self.known += len(chunk) - len(entries)
                for entry, key_taken in self._unknown(source, entries):
                    if key_taken:
                        ledger.execute(
                            "INSERT INTO undecided VALUES (?, ?)", (entry.key, pickle.dumps(entry))
                        )
                    else:
                        yield entry
            yield from self._decide(source, ledger)

    def _unknown(self, source: Source, entries: list[Entry]) -> Iterator[tuple[Entry, bool]]:
        found = self.store.binary(
            "store/documents.recognise",
            source=source.id,
            gone=self.sources.gone,
            keys=[entry.key for entry in entries],
            digests=[entry.digest for entry in entries],
            records=[entry.document.record for entry in entries],
        )
        adopted = set()
        for entry, (same, key_taken, stray) in zip(entries, found, strict=True):
            if same is None and (key_taken or stray is None or stray in adopted):
                yield entry, bool(key_taken)
                continue
            self.known += 1
            if same is None or source.id in self.sources.moved:
                adopted.add(stray)
                self.store.run(
                    "store/documents.relocate",
                    id=same or stray,
                    source=source.id,
                    key=entry.key,
                    name=entry.document.name,
                    metadata=Jsonb(entry.document.metadata),
                )

    def _decide(self, source: Source, ledger: sqlite3.Connection) -> Iterator[Entry]:
        undecided = ledger.execute("SELECT key, entry FROM undecided ORDER BY key, rowid")
        for key, group in groupby(undecided, lambda row: row[0]):
            vanished = [
                document_id
                for document_id, digest in self.store.run(
                    "store/documents.with_key", source=source.id, key=key
                )
                if not ledger.execute(
                    "SELECT 1 FROM seen WHERE (key, digest) = (?, ?)", (key, digest)
                ).fetchone()
            ][::-1]
            for _, pickled in group:
                entry = pickle.loads(pickled)
                entry.replaces = vanished.pop() if vanished else None
                yield entry
