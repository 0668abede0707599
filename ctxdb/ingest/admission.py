"""Which documents of a source are new, stored already, or changed.

Several documents may share a key or a fingerprint, so one counts as changed, or as stored from an
earlier reading, only when the whole source has been read and that stored document has not turned up.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain, count

from psycopg.types.json import Jsonb

from ctxdb.db.store import Store
from ctxdb.db.where import PLACE_FIELDS
from ctxdb.ingest.entries import Entry, characters_of, entry_of, record_key
from ctxdb.ingest.fingerprints import Fingerprints, Twin
from ctxdb.ingest.ledger import Ledger, open_ledger
from ctxdb.ingest.rereading import Rereading
from ctxdb.ingest.sources import MOVED, Source, mark_changed
from ctxdb.read.document import Document
from ctxdb.read.origin import PART

CHUNK_DOCUMENTS = 1000
CHUNK_CHARACTERS = 1_000_000
BY_FINGERPRINT, BY_PLACE = 1, 2  # the stages of deciding: the surer evidence comes first


def _chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += characters_of(document)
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
    replacing: bool
    fingerprints: Fingerprints
    settle: Callable[[int], None]  # takes the characters of what needs no storing
    rereading: Rereading | None = None  # for a file of which something is stored
    known: int = 0
    outdated: int = 0  # of those, stored as an earlier version read them
    met: int = 0  # of the documents that the source had before

    def admit(self, documents: Iterable[Document]) -> Iterator[Entry]:
        """The documents that are not stored yet; `replaces` marks a changed one."""
        source, rereading = self.source, self.rereading
        may_change = self.trust_ids and bool(rereading or not source.digest)
        read_otherwise = bool(
            rereading and (rereading.with_other_options or source.id in self.fingerprints.sources)
        )
        with open_ledger() as ledger:
            for chunk in _chunks(documents):
                unknown = self._unknown([entry_of(d, source.id, self.path, ledger) for d in chunk], ledger)
                all_twins = self.fingerprints.twins([entry for entry, _ in unknown], source)
                for (entry, key_taken), twins in zip(unknown, all_twins, strict=True):
                    if twins:
                        ledger.put_off(BY_FINGERPRINT, (entry, key_taken, twins))
                    elif read_otherwise or (key_taken and may_change):
                        ledger.put_off(BY_PLACE, (entry, key_taken))
                    else:
                        yield entry
            yield from self._by_fingerprint(ledger)
            yield from self._by_place(ledger, rereading if read_otherwise else None)

    def _by_fingerprint(self, ledger: Ledger) -> Iterator[Entry]:
        for entry, key_taken, twins in ledger.undecided(BY_FINGERPRINT):
            free: Iterator[Twin] = (
                twin
                for twin in sorted(
                    twins, key=lambda twin: (twin.source_id != self.source.id, twin.key != entry.key)
                )
                if not (twin.source_id == self.source.id and ledger.has(twin.key, twin.digest))
            )
            twin = next((twin for twin in free if ledger.claim(twin.id)), None)
            if twin is None:
                ledger.put_off(BY_PLACE, (entry, key_taken))
                continue
            own = twin.source_id == self.source.id
            ours = self.trust_ids and (own or twin.source_id in self.lenders)
            self.met += own
            if ours and self.replacing:
                entry.replaces = [twin.id]
                yield entry
            else:
                self._keep_outdated(entry, [twin.id] if ours and (self._moved or not own) else [])

    def _by_place(self, ledger: Ledger, rereading: Rereading | None) -> Iterator[Entry]:
        undecided = ledger.undecided(BY_PLACE)
        if not (first := next(undecided, None)):
            return
        with rereading.places(ledger, self.path) if rereading else nullcontext() as places:
            for entry, key_taken in chain([first], undecided):
                stored = places.stored_for(entry, replacing=self.replacing) if places else []
                free = [each.id for each in stored if ledger.claim(each.id)]
                self.met += len(free)
                if stored and not self.replacing and stored[0].earlier:
                    self._keep_outdated(entry, free if self._moved else [])
                    continue
                if stored:
                    entry.replaces = free if self.replacing else [each.id for each in stored]
                elif key_taken and self.trust_ids and (vanished := self._vanished(entry.key, ledger)):
                    entry.replaces = vanished[:1]
                    self.met += ledger.claim(vanished[0])
                if entry.replaces:
                    surplus = list(self._surplus_parts(entry.document, ledger))
                    self.met += sum(map(ledger.claim, surplus))
                    entry.replaces += surplus
                yield entry

    @property
    def _moved(self) -> bool:
        return self.source.finished == MOVED and self.path == self.source.path

    def _keep_outdated(self, entry: Entry, moving: list[int]) -> None:
        document = entry.document
        self.known += 1
        self.outdated += 1
        self.settle(characters_of(document))
        place = Jsonb({name: document.metadata[name] for name in PLACE_FIELDS if name in document.metadata})
        for stored in moving:
            described = {"name": document.name, "record": document.record, "place": place}
            self.store.run("store/earlier.relocate", id=stored, source=self.source.id, **described)
            mark_changed(self.store)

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
                if self._moved:
                    moving[same] = entry
            elif free:
                self.met += free[0][1] == source.id
                moving[free[0][0]] = entry
                ledger.claim(free[0][0])
            elif source.digest or not twins:  # a stream may well be a file that is stored
                unknown.append((entry, bool(key_taken)))
        self.known += len(entries) - len(unknown)
        self.settle(
            sum(characters_of(entry.document) for entry in entries)
            - sum(characters_of(entry.document) for entry, _ in unknown)
        )
        if moving:
            moved = self.store.run(
                "store/documents.relocate",
                source=source.id,
                ids=list(moving),
                keys=[entry.key for entry in moving.values()],
                names=[entry.document.name for entry in moving.values()],
                records=[entry.document.record for entry in moving.values()],
                metadata=[Jsonb(entry.document.metadata) for entry in moving.values()],
            )
            if moved.rowcount:
                mark_changed(self.store)
        return unknown

    def _vanished(self, key: bytes, ledger: Ledger) -> list[int]:
        stored = self.store.run("store/documents.with_key", source=self.source.id, key=key)
        return [
            document
            for document, digest in stored
            if not (ledger.has(key, digest) or ledger.claimed(document))
        ]

    def _surplus_parts(self, document: Document, ledger: Ledger) -> Iterator[int]:
        """A long document is stored in parts, and its new version may have fewer."""
        if document.record is None:
            return
        whole, _, number = document.record.partition(PART)
        for part in count(int(number) + 1 if number.isdecimal() else 2):
            key = record_key(document, self.path, f"{whole}{PART}{part}")
            if ledger.has(key) or not (stored := self._vanished(key, ledger)):
                return
            yield from stored
