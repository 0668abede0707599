"""Storing parsed batches. A transaction ends only where a document does."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack

import numpy as np

from ctxdb.db.arrays import pack
from ctxdb.db.interning import Interner
from ctxdb.db.store import Store
from ctxdb.ingest.assigning import layers
from ctxdb.ingest.batches import Batch
from ctxdb.ingest.sources import Sources
from ctxdb.parse.parsed import Lexeme, Parsed
from ctxdb.parse.relations import scheme_of

DOCUMENT_TYPES = ("int8", "int8", "bytea", "bytea", "text", "text", "jsonb", "text", "text", "int8", "int8")
SENTENCE_TYPES = ("int8", "int8", "bool", "text", "bytea", "bytea", "bytea", "bytea")


def _schemes(parsed: Parsed, tokens: list[int]) -> list[str]:
    """Each document's own: a batch may mix treebanks."""
    runs = np.split(parsed.label_ids, np.cumsum(tokens)[:-1])
    return [scheme_of(map(parsed.labels.__getitem__, set(run.tolist()))) for run in runs]


class Writer:
    def __init__(self, store: Store, sources: Sources) -> None:
        self._store, self._sources = store, sources
        self._lexemes = Interner(store, "store/documents.intern_lexemes", Lexeme._fields)
        self._labels = Interner(store, "store/documents.intern_labels", ["label"])
        self._inheritance = layers.Inheritance(store)
        self.documents = self.replaced = self.sentences = self.tokens = 0

    def write_all(self, results: Iterable[tuple[Batch, tuple[str, Parsed]]]) -> Generator[Batch]:
        """Yield each batch once it is written."""
        with ExitStack() as transaction:
            inside = False
            for batch, (model, parsed) in results:
                if not inside:
                    transaction.enter_context(self._store.transaction())
                if batch.pieces:
                    self._write(batch, model, parsed)
                for source in batch.finished:
                    self._sources.save(source)
                inside = bool(batch.pieces) and not batch.pieces[-1].last
                if not inside:
                    transaction.close()
                yield batch

    def _write(self, batch: Batch, model: str, parsed: Parsed) -> None:
        store, entries = self._store, [piece.entry for piece in batch.pieces]
        owners = np.repeat(np.arange(len(entries)), [piece.units for piece in batch.pieces])[parsed.origins]
        sentences = np.bincount(owners, minlength=len(entries)).tolist()
        tokens = np.bincount(owners, parsed.lengths, len(entries)).astype(np.int64).tolist()

        if entries[0].id is not None:
            store.run("store/documents.extend", id=entries[0].id, sentences=sentences[0], tokens=tokens[0])
        schemes = _schemes(parsed, tokens)
        new = [row for row in zip(entries, schemes, sentences, tokens, strict=True) if row[0].id is None]
        heirs = [(e, self._inheritance.of(e.document, e.source_id, e.replaces)) for e, *_ in new]
        if replaced := [old for entry, *_ in new for old in entry.replaces]:
            store.run("store/documents.delete", ids=replaced)
        rows = []
        ids = store.column("store/documents.new_ids", count=len(new))
        for (entry, scheme, *sizes), document_id in zip(new, ids, strict=True):
            entry.id = document_id
            described = (entry.document.name, entry.document.record, entry.document.metadata, model, scheme)
            rows.append((entry.id, entry.source_id, entry.key, entry.digest, *described, *sizes))
        store.copy("store/documents.copy", DOCUMENT_TYPES, rows)
        layers.write(store, [(e.id, *layers.laid_over(e.document.metadata, a)) for e, a in heirs if a])

        first = store.value("store/documents.reserve_sentences", count=len(parsed.texts))
        labels = self._labels.ids([(label,) for label in parsed.labels])
        opens = (np.diff(parsed.origins, prepend=-1) != 0) & ~np.isin(parsed.origins, batch.continuing)
        columns = (
            range(first, first + len(parsed.texts)),
            np.array([entry.id for entry in entries])[owners].tolist(),
            opens.tolist(),
            parsed.texts,
            pack(self._lexemes.ids(parsed.lexemes)[parsed.lexeme_ids], parsed.lengths, "int4"),
            pack(parsed.heads, parsed.lengths, "int2"),
            pack(labels[parsed.label_ids], parsed.lengths, "int2"),
            pack(parsed.starts, parsed.lengths, "int4"),
        )
        store.copy("store/documents.copy_sentences", SENTENCE_TYPES, zip(*columns, strict=True))
        self.documents += len(new)
        self.replaced += sum(bool(entry.replaces) for entry, *_ in new)
        self.sentences += len(parsed.texts)
        self.tokens += len(parsed.heads)
