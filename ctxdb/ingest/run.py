"""One ingest, from its inputs to its summary."""

import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from typing import Any, NamedTuple

from ctxdb.db.schema import prepare
from ctxdb.db.store import Store
from ctxdb.errors import InputError
from ctxdb.ingest import streams
from ctxdb.ingest.admission import Admission
from ctxdb.ingest.assigning.places import Place, stored_places
from ctxdb.ingest.assigning.run import Assignment
from ctxdb.ingest.batches import batches
from ctxdb.ingest.entries import Entry, characters_of
from ctxdb.ingest.fingerprints import Fingerprints
from ctxdb.ingest.ledger import Ledger, open_ledger
from ctxdb.ingest.position import Position
from ctxdb.ingest.rereading import Rereading
from ctxdb.ingest.sources import Source, Sources, given_options, path_of
from ctxdb.ingest.summary import Ingested
from ctxdb.ingest.workers import parse_all
from ctxdb.ingest.writer import Writer
from ctxdb.notes import collect_notes, note
from ctxdb.parse.language import language_of
from ctxdb.parse.parser import DEFAULT_MODEL
from ctxdb.progress import progress
from ctxdb.read import (
    Document,
    Ignored,
    InputFile,
    Problem,
    ReadOptions,
    find_files,
    foreign_language,
    read_file,
    read_stream,
)

STDIN = "-"
CHANGES_LISTED = 20
Item = Document | Problem | Ignored


@dataclass(frozen=True)
class Request:
    paths: Sequence[str | PathLike[str]]
    texts: Iterable[Any] | None
    query: str | None
    options: ReadOptions
    model: str | None
    replace: bool
    workers: int | None
    scheduler: str | None
    assignment: Assignment


class Stream(NamedTuple):
    path: str
    items: Iterator[Item]
    trust_ids: bool


class Ingest:
    def __init__(self, store: Store, request: Request) -> None:
        self._store, self._request = store, request
        self._ignored: Counter[str] = Counter()
        self._left_behind: Counter[str] = Counter()
        self._known = self._skipped = self._changed = self._outdated = 0
        self._position = Position()
        self._report: Callable[[], None] = lambda: None
        self._unread: list[int] = []  # for each file that needed no reading, its source
        self._copies: list[str] = []
        self._model = DEFAULT_MODEL

    def run(self) -> Ingested:
        request, store = self._request, self._store
        streamed = STDIN in request.paths or request.texts is not None or request.query is not None
        files = self._files(required=not streamed)
        total = None if streamed else sum(file.size for file in files)
        with store.writing(), progress("Ingesting", total) as report, ExitStack() as stack:
            prepare(store)
            files, unfiled = request.assignment.without_tables(store, files), list(self._streams())
            if request.assignment:
                unfiled = self._check_assignment(files, unfiled, stack.enter_context(open_ledger()))
            self._model = request.model or store.value("store/build.model") or DEFAULT_MODEL
            with store.preferring_indexes(), store.committing_lazily():
                sources = Sources(store, files)
                writer = Writer(store, sources)
                self._report = lambda: report(
                    self._position.bytes_done(), f"{writer.documents:,} documents, {writer.tokens:,} tokens"
                )
                with closing(self._entries(sources, unfiled)) as entries:
                    parsed = parse_all(
                        batches(entries),
                        model=self._model,
                        workers=request.workers,
                        scheduler=request.scheduler,
                    )
                    with closing(parsed), closing(writer.write_all(parsed)) as written:
                        for batch in written:
                            self._settle(batch.characters)
            store.script("store/sources.forget_empty")
            self._known += store.value("store/sources.documents", ids=self._unread)
            if request.model and writer.documents:
                store.run("store/build.remember_model", model=request.model)
            if request.assignment:
                request.assignment.apply(store, [*map(path_of, files), *(each.path for each in unfiled)])
        self._closing_notes()
        return Ingested(
            corpus=store.name,
            documents=writer.documents,
            sentences=writer.sentences,
            tokens=writer.tokens,
            already_stored=self._known,
            replaced=writer.replaced,
            changed=self._changed,
            skipped=self._skipped + request.assignment.skipped,
            fields_updated=request.assignment.updated,
        )

    def _check_assignment(
        self, files: list[InputFile], unfiled: list[Stream], ledger: Ledger
    ) -> list[Stream]:
        """Ids are known only by reading. What a stream gave for that waits in the ledger."""

        def places() -> Iterator[Place]:
            for file in files:
                documents = (
                    item for item in read_file(file, self._request.options) if isinstance(item, Document)
                )
                while True:
                    with collect_notes():  # they are for the reading that stores
                        document = next(documents, None)
                    if document is None:
                        break
                    yield Place.of_document(document)
            for number, stream in enumerate(unfiled):
                for item in stream.items:
                    ledger.put_off(number, item)
                    if isinstance(item, Document):
                        yield Place.of_document(item)

        stored = stored_places(self._store, list(map(path_of, files)))
        known = {place.source for place in stored}
        new = [Place.of_file(file) for file in files if path_of(file) not in known]
        if all(file.path.is_file() for file in files):  # a named pipe can be neither read twice nor kept
            self._request.assignment.check([*stored, *new], places())
        return [s._replace(items=chain(ledger.undecided(n), s.items)) for n, s in enumerate(unfiled)]

    def _files(self, *, required: bool) -> list[InputFile]:
        found = list(find_files(path for path in self._request.paths if path != STDIN))
        files = [item for item in found if isinstance(item, InputFile)]
        others = [item for item in found if not isinstance(item, InputFile)]
        if required and not files:
            problems = "\n".join(str(item) for item in others if isinstance(item, Problem))
            raise InputError(problems or f"No file there is of a kind that ctxdb reads ({len(others)} seen).")
        for item in others:
            self._set_aside(item)
        return files

    def _entries(self, sources: Sources, unfiled: list[Stream]) -> Generator[Entry | Source]:
        request = self._request
        fingerprints = Fingerprints(self._store, sources.lenders)

        def admission(source: Source, path: str, trust_ids: bool) -> Admission:
            shared = (request.replace, fingerprints, self._settle)
            return Admission(self._store, source, sources.lenders, path, trust_ids, *shared)

        yield from self._from_files(sources, admission)
        for path, items, trust_ids in unfiled:
            yield from self._admitted(admission(sources.open(path), path, trust_ids), items)

    def _streams(self) -> Iterator[Stream]:
        request, options = self._request, self._request.options
        keyed = request.replace and options.id_field is not None
        if request.replace and not keyed and (STDIN in request.paths or request.texts is not None):
            note("Documents that come from no file are replaced only if --id-field names their key.")
        if STDIN in request.paths:
            yield Stream(STDIN, read_stream(sys.stdin.buffer, options), trust_ids=keyed)
        if request.texts is not None:
            yield Stream(streams.PYTHON, streams.from_objects(request.texts, options), trust_ids=keyed)
        if request.query is not None:
            rows = streams.from_query(self._store, request.query, options)
            yield Stream(f"query: {' '.join(request.query.split())}", rows, trust_ids=True)

    def _from_files(
        self, sources: Sources, admission_of: Callable[[Source, str, bool], Admission]
    ) -> Iterator[Entry | Source]:
        store, options = self._store, self._request.options
        read: set[int] = set()
        for file in sources.files:
            # A copy stands in for its original, so it supplies whatever that still lacks.
            if original := sources.original(path_of(file)):
                self._copies.append(f"{file.name} (of {original.path})")
                sources.add_copy(file)
            source = original or sources.open(path_of(file))
            finished = source.digest and source.finished == given_options(options)
            if source.id in read or (finished and not self._request.replace):
                self._unread.append(source.id)
                self._position.pass_over(file.size)
                continue
            read.add(source.id)
            had = store.value("store/sources.documents", ids=[source.id])
            skipped, changed = self._skipped, self._changed
            admission = admission_of(source, path_of(file), source.digest is not None)
            admission.rereading = Rereading(store, source, file, options) if had and source.digest else None
            yield from self._admitted(admission, read_file(file, options, self._position.read_bytes))
            if source.digest and skipped == self._skipped and had > admission.met:
                self._left_behind[file.name] += had - admission.met
            # A file with skipped or changed records stays unfinished, so that the next run reports them.
            if changed == self._changed:
                done = given_options(options) if skipped == self._skipped else None
                yield replace(source, finished=done, read_digest=source.digest)

    def _admitted(self, admission: Admission, items: Iterable[Item]) -> Iterator[Entry]:
        for entry in admission.admit(self._documents(items)):
            document = entry.document
            if entry.replaces and not self._request.replace:
                self._changed += 1
                if self._changed <= CHANGES_LISTED:
                    note(str(Problem(document.source, document.line, f"{document.name} has changed.")))
            elif not document.parsed and (found := foreign_language(document, language_of(self._model))):
                message = (
                    f"document {document.name} is in {found}, which {self._model} does not parse; "
                    "choose a --model for it, or bring it as CoNLL-U"
                )
                self._set_aside(Problem(document.source, document.line, message))
            else:
                yield entry
                continue
            self._settle(characters_of(document))
        self._known += admission.known
        self._outdated += admission.outdated

    def _documents(self, items: Iterable[Item]) -> Iterator[Document]:
        for item in items:
            if isinstance(item, Document):
                self._position.read_text(characters_of(item))
                yield item
            else:
                self._set_aside(item)

    def _set_aside(self, item: Problem | Ignored) -> None:
        if isinstance(item, Ignored):
            self._ignored[item.suffix or "no suffix"] += 1
        else:
            self._skipped += 1
            note(f"Skipped {item}")

    def _settle(self, characters: int) -> None:
        self._position.settle(characters)
        self._report()

    def _closing_notes(self) -> None:
        if self._ignored:
            kinds = ", ".join(f"{suffix} ({count})" for suffix, count in self._ignored.most_common(8))
            note(f"Files of other kinds, not read: {self._ignored.total()}, namely {kinds}.")
        if self._copies:
            note(f"Exact copies, not stored twice: {len(self._copies):,}, such as {self._copies[0]}.")
        if self._changed:
            note(f"Changed documents: {self._changed:,}. The stored ones stay unless you give --replace.")
        if self._outdated:
            note(f"Stored as an earlier ctxdb read them: {self._outdated:,}. --replace reads them anew.")
        if self._left_behind:
            note(
                f"Stored documents that their file no longer holds: {self._left_behind.total():,}, as in "
                f"{next(iter(self._left_behind))}. They stay; to drop them, remove the file's documents "
                "with `ctxdb remove FILE` and ingest it again."
            )
