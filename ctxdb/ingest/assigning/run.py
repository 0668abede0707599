"""One ingest's tables and pattern: checked before anything is stored, and applied afterwards."""

import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

from ctxdb.db.fields import field_names
from ctxdb.db.store import Store
from ctxdb.db.where import PLACE_FIELDS
from ctxdb.errors import InputError
from ctxdb.ingest.assigning import layers
from ctxdb.ingest.assigning.keys import Names, key_columns
from ctxdb.ingest.assigning.layers import Assigned, Fields
from ctxdb.ingest.assigning.pattern import NamePattern
from ctxdb.ingest.assigning.places import Level, Place, some, stored_places
from ctxdb.ingest.assigning.table import Joined, join, mismatch
from ctxdb.ingest.sources import file_digest, mark_changed, path_of
from ctxdb.notes import note
from ctxdb.read import InputFile, ReadOptions
from ctxdb.read.cleaning import storable
from ctxdb.read.metadata_table import read_metadata

AT_ONCE = 5000  # documents


class Assignment:
    def __init__(self, tables: Any, pattern: str | None, options: ReadOptions) -> None:
        self._pattern = None if pattern is None else NamePattern(storable(pattern))
        self._tables = [] if tables is None else read_metadata(tables, options.encoding)
        self._paths = [path_of(table.file) for table in self._tables if table.file]
        self._id_field = options.id_field
        self.updated = self.skipped = 0

    def __bool__(self) -> bool:
        return bool(self._tables or self._pattern)

    def without_tables(self, store: Store, files: Sequence[InputFile]) -> list[InputFile]:
        """A table is no text; nor is one that was used before, unless it is asked for by name."""
        earlier: dict[str, bytes] = dict(store.binary("store/assigned.tables")) if files else {}
        names = {PurePath(path).name for path in earlier}

        def was_table(file: InputFile) -> bool:
            moved = file.path.name in names and file_digest(file.path) in earlier.values()
            return moved or path_of(file) in earlier

        texts = [f for f in files if path_of(f) not in self._paths and (f.named or not was_table(f))]
        if files and not texts and self._paths:
            raise InputError(
                "The table of --metadata is the only file there. Give the documents' paths, or none."
            )
        return texts

    def check(self, known: Sequence[Place], unread: Iterator[Place]) -> None:
        """Refuse a table or a pattern that fits nothing. No more of `unread` is taken than that needs."""
        tables, pattern, seen = self._tables, self._pattern, known
        # Each chunk costs a pass over the tables, so it is at least as long.
        size = max([AT_ONCE, *(len(sheet.rows) for table in tables for sheet in table.sheets)])
        for places in filter(None, chain([known], iter(lambda: list(islice(unread, size)), []))):
            seen = places
            if tables:
                names = Names(places)
                tables = [table for table in tables if not key_columns(table.sheets, names, self._id_field)]
            if pattern and pattern.fits(places):
                pattern = None
            if not (tables or pattern):
                return
        if seen and tables:
            raise mismatch(tables[0], seen)
        if seen and pattern:
            raise pattern.misfit(seen)

    def apply(self, store: Store, paths: list[str] | None) -> None:
        """To the documents of these files and streams, or to all, in one transaction."""
        for path in {place.source for place in stored_places(store, self._paths)}:
            note(f"A table was once ingested as text; `ctxdb remove {shlex.quote(path)}` takes that out.")
        if not (
            places := [place for place in stored_places(store, paths) if place.source not in self._paths]
        ):
            note("No stored document is from there, so none got fields. Without a path, any can.")
            return
        named = self._pattern.fields(places) if self._pattern else {}
        if self._pattern and not named:
            raise self._pattern.misfit(places)
        joins = [join(table, places, self._id_field) for table in self._tables]
        if named and (unfit := [p.name for p in places if not p.copy and p.document not in named]):
            note(f"Documents that do not fit the name pattern: {some(unfit)}.")
        if copies := [p.name for p in places if p.copy]:
            note(f"Exact copies, which have their original's fields where it has any: {some(copies)}.")
        self.skipped = sum(joined.skipped for joined in joins)
        with store.transaction():
            self.updated = _store_fields(store, named, joins)
            for path in self._paths:
                if digest := file_digest(path):
                    store.run("store/assigned.remember", path=path, digest=digest)
            if self.updated:
                mark_changed(store)


def _store_fields(store: Store, named: dict[int, tuple[Level, Fields]], joins: list[Joined]) -> int:
    """Returns how many documents now have other fields."""
    known = [name for name in field_names(store) if name not in PLACE_FIELDS]

    @cache
    def spelled(*names: str) -> list[str]:
        """--where forgives case, so a table's Year is the field that the corpus has as year."""
        usual = {name.lower(): name for name in reversed(known) if name not in names}
        return [name if name in known else usual.pop(name.lower(), name) for name in names]

    def lay(assigned: Assigned, means: layers.Means, level: Level, fields: Fields) -> Assigned:
        return layers.with_fields(
            assigned, means, level, dict(zip(spelled(*fields), fields.values(), strict=True))
        )

    def assign(document: int, assigned: Assigned) -> Assigned:
        own = [joined for joined in joins if document in joined.fields]
        for joined in own:
            assigned = layers.without(assigned, set(spelled(*joined.emptied)))
        if document in named:
            assigned = lay(assigned, "pattern", *named[document])
        for level, fields in chain.from_iterable(joined.fields[document] for joined in own):
            assigned = lay(assigned, "table", level, fields)
        return assigned

    ids = sorted(set(named).union(*(joined.fields for joined in joins)))
    updated, hidden = 0, set[str]()
    for start in range(0, len(ids), AT_ONCE):
        rows = []
        for document, before, layered in store.binary(
            "store/assigned.of_documents", ids=ids[start : start + AT_ONCE]
        ):
            own = layers.as_read(before, layered)
            metadata, assigned = layers.laid_over(own, assign(document, layered or {}))
            if (metadata, assigned) != (before, layered):
                rows.append((document, metadata, assigned))
                updated += metadata != before
                hidden.update(name for name in own if metadata[name] not in (own[name], before.get(name)))
        layers.write(store, rows)
    if hidden:
        note(f"Fields in which the new values hide some documents' own: {some(sorted(hidden))}.")
    return updated
