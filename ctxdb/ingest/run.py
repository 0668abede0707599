"""One ingest, from its inputs to its summary."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from ctxdb.db.schema import prepare
from ctxdb.db.store import Store
from ctxdb.errors import InputError
from ctxdb.ingest import streams
from ctxdb.ingest.admission import Admission, Entry
from ctxdb.ingest.batches import batches
from ctxdb.ingest.sources import Source, Sources, storable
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


class Ingest:
    def __init__(self, store: Store, request: Request) -> None:
        self._store, self._request = store, request
        self._ignored: Counter[str] = Counter()
        self._skipped = self._changed = self._bytes = 0
        self._copies: list[str] = []
        self._model = DEFAULT_MODEL

    def run(self) -> Ingested:
        request, store = self._request, self._store
        found = list(find_files(path for path in request.paths if path != STDIN))
        files = [item for item in found if isinstance(item, InputFile)]
        others = [item for item in found if not isinstance(item, InputFile)]
        streamed = STDIN in request.paths or request.texts is not None or request.query is not None
        if not files and not streamed:
            problems = "\n".join(str(item) for item in others if isinstance(item, Problem))
            raise InputError(problems or f"No file there is of a kind that ctxdb reads ({len(others)} seen).")
        for item in others:
            self._set_aside(item)

        with (
            store.writing(),
            progress("Ingesting", None if streamed else sum(f.size for f in files)) as report,
        ):
            prepare(store)
            self._model = request.model or store.value("store/build.model") or DEFAULT_MODEL
            sources = Sources(store, [file.path for file in files])
            admission, writer = Admission(store, sources), Writer(store, sources)
            cut = batches(self._entries(files, admission))
            parsed = parse_all(cut, model=self._model, workers=request.workers, scheduler=request.scheduler)
            with closing(parsed), store.preferring_indexes(), closing(writer.write_all(parsed)) as written:
                for _ in written:
                    report(self._bytes, f"{writer.documents:,} documents, {writer.tokens:,} tokens")
            if request.model and writer.documents:
                store.run("store/build.remember_model", model=request.model)
        self._closing_notes()
        return Ingested(
            corpus=store.name,
            documents=writer.documents,
            sentences=writer.sentences,
            tokens=writer.tokens,
            already_stored=admission.known,
            replaced=writer.replaced,
            changed=self._changed,
            skipped=self._skipped,
        )

    def _entries(self, files: list[InputFile], admission: Admission) -> Iterator[Entry | Source]:
        request, sources, options = self._request, admission.sources, self._request.options
        for file in files:
            original = sources.original(file.path)
            source = original or sources.open(storable(file.path))
            if original:
                self._copies.append(f"{file.name} (of {original.path})")
            if original or (source.digest and source.finished == repr(options)):
                admission.known += self._store.value("store/sources.documents", id=source.id)
                self._advance(file.size)
                continue
            left_out = self._skipped + self._changed
            items = read_file(file, options, self._advance)
            yield from self._admitted(admission, source, items, trust_ids=source.digest is not None)
            if left_out == self._skipped + self._changed:  # else the next run must report them again
                yield replace(source, finished=repr(options))
        if STDIN in request.paths:
            yield from self._admitted(admission, sources.open(STDIN), read_stream(sys.stdin.buffer, options))
        if request.texts is not None:
            objects = streams.from_objects(request.texts, options)
            yield from self._admitted(admission, sources.open(streams.PYTHON), objects)
        if request.query is not None:
            source = sources.open(f"query: {' '.join(request.query.split())}")
            rows = streams.from_query(self._store.url, request.query, options)
            yield from self._admitted(admission, source, rows, trust_ids=True)

    def _admitted(
        self, admission: Admission, source: Source, items: Iterable[Item], *, trust_ids: bool = False
    ) -> Iterator[Entry]:
        for entry in admission.admit(source, self._documents(items), trust_ids=trust_ids):
            document = entry.document
            if entry.replaces and not self._request.replace:
                self._changed += 1
                message = (
                    f"document {document.name} has changed; the stored one stays unless you give --replace"
                )
                note(str(Problem(document.source, document.line, message)))
            elif not document.parsed and (found := foreign_language(document, language_of(self._model))):
                message = (
                    f"document {document.name} is in {found}, which {self._model} does not parse; "
                    "choose a --model for it, or bring it as CoNLL-U"
                )
                self._set_aside(Problem(document.source, document.line, message))
            else:
                yield entry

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
            note(f"Exact copies, not stored again: {len(self._copies)}, such as {self._copies[0]}.")
