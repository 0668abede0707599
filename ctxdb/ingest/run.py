"""One ingest, from its inputs to its summary."""

import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any

from ctxdb.db.schema import prepare
from ctxdb.db.store import Store
from ctxdb.errors import InputError
from ctxdb.ingest import streams
from ctxdb.ingest.admission import Admission, Entry
from ctxdb.ingest.batches import batches
from ctxdb.ingest.sources import Source, Sources, path_of
from ctxdb.ingest.summary import Ingested
from ctxdb.ingest.workers import parse_all
from ctxdb.ingest.writer import Writer
from ctxdb.notes import note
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


def _given(options: ReadOptions) -> str:
    """The options that differ from their defaults, as a source remembers them."""
    values = ((field, getattr(options, field.name)) for field in fields(options))
    return ", ".join(f"{field.name}={value!r}" for field, value in values if value != field.default)


class Ingest:
    def __init__(self, store: Store, request: Request) -> None:
        self._store, self._request = store, request
        self._ignored: Counter[str] = Counter()
        self._left_behind: Counter[str] = Counter()
        self._known = self._skipped = self._changed = self._bytes = 0
        self._unread: list[int] = []  # for each file that needed no reading, its source
        self._copies: list[str] = []
        self._model = DEFAULT_MODEL

    def run(self) -> Ingested:
        request, store = self._request, self._store
        streamed = STDIN in request.paths or request.texts is not None or request.query is not None
        files = self._files(required=not streamed)
        total = None if streamed else sum(file.size for file in files)
        with store.writing(), progress("Ingesting", total) as report:
            prepare(store)
            self._model = request.model or store.value("store/build.model") or DEFAULT_MODEL
            with store.preferring_indexes(), store.committing_lazily():
                sources = Sources(store, files)
                writer = Writer(store, sources)
                with closing(self._entries(sources)) as entries:
                    parsed = parse_all(
                        batches(entries),
                        model=self._model,
                        workers=request.workers,
                        scheduler=request.scheduler,
                    )
                    with closing(parsed), closing(writer.write_all(parsed)) as written:
                        for _ in written:
                            report(self._bytes, f"{writer.documents:,} documents, {writer.tokens:,} tokens")
            self._known += store.value("store/sources.documents", ids=self._unread)
            if request.model and writer.documents:
                store.run("store/build.remember_model", model=request.model)
            if writer.replaced:
                store.run("store/remove.forget_lexemes")
        self._closing_notes()
        return Ingested(
            corpus=store.name,
            documents=writer.documents,
            sentences=writer.sentences,
            tokens=writer.tokens,
            already_stored=self._known,
            replaced=writer.replaced,
            changed=self._changed,
            skipped=self._skipped,
        )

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

    def _entries(self, sources: Sources) -> Generator[Entry | Source]:
        request, options = self._request, self._request.options
        yield from self._from_files(sources)

        def stream(path: str, items: Iterable[Item], *, trust_ids: bool) -> Iterator[Entry]:
            admission = Admission(self._store, sources.open(path), sources.lenders, path, trust_ids)
            return self._admitted(admission, items)

        keyed = request.replace and options.id_field is not None
        if request.replace and not keyed and (STDIN in request.paths or request.texts is not None):
            note("Documents that come from no file are replaced only if --id-field names their key.")
        if STDIN in request.paths:
            yield from stream(STDIN, read_stream(sys.stdin.buffer, options), trust_ids=keyed)
        if request.texts is not None:
            yield from stream(streams.PYTHON, streams.from_objects(request.texts, options), trust_ids=keyed)
        if request.query is not None:
            rows = streams.from_query(self._store, request.query, options)
            yield from stream(f"query: {' '.join(request.query.split())}", rows, trust_ids=True)

    def _from_files(self, sources: Sources) -> Iterator[Entry | Source]:
        store, options = self._store, self._request.options
        read: set[int] = set()
        for file in sources.files:
            # A copy stands in for its original, so it supplies whatever that still lacks.
            if original := sources.original(path_of(file)):
                self._copies.append(f"{file.name} (of {original.path})")
            source = original or sources.open(path_of(file))
            if source.id in read or (source.digest and source.finished == _given(options)):
                self._unread.append(source.id)
                self._advance(file.size)
                continue
            read.add(source.id)
            had = store.value("store/sources.documents", ids=[source.id])
            skipped, changed = self._skipped, self._changed
            admission = Admission(store, source, sources.lenders, path_of(file), source.digest is not None)
            yield from self._admitted(admission, read_file(file, options, self._advance))
            if source.digest and skipped == self._skipped and had > admission.met:
                self._left_behind[file.name] += had - admission.met
            if (skipped, changed) == (self._skipped, self._changed):  # else the next run must report them
                yield replace(source, finished=_given(options))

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
        self._known += admission.known

    def _documents(self, items: Iterable[Item]) -> Iterator[Document]:
        for item in items:
            if isinstance(item, Document):
                yield item
            else:
                self._set_aside(item)

    def _set_aside(self, item: Problem | Ignored) -> None:
        if isinstance(item, Ignored):
            self._ignored[item.suffix or "no suffix"] += 1
        else:
            self._skipped += 1
            note(f"Skipped {item}")

    def _advance(self, size: int) -> None:
        self._bytes += size

    def _closing_notes(self) -> None:
        if self._ignored:
            kinds = ", ".join(f"{suffix} ({count})" for suffix, count in self._ignored.most_common(8))
            note(f"Files of other kinds, not read: {self._ignored.total()}, namely {kinds}.")
        if self._copies:
            note(f"Exact copies, not stored twice: {len(self._copies):,}, such as {self._copies[0]}.")
        if self._changed:
            note(f"Changed documents: {self._changed:,}. The stored ones stay unless you give --replace.")
        if self._left_behind:
            note(
                f"Stored documents that their file no longer holds: {self._left_behind.total():,}, as in "
                f"{next(iter(self._left_behind))}. They stay; to drop them, remove the file's documents "
                "with `ctxdb remove FILE` and ingest it again."
            )
