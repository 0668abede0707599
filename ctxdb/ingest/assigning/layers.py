"""A document's assigned fields, which lie over its own.

`stored_documents.metadata` holds the result, so that no reader need know of this. `assigned` holds the
layers that it was made from, and the document's own values that they hide.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from psycopg.types.json import Jsonb

from ctxdb.db.store import Store
from ctxdb.ingest.assigning.places import Level, Place
from ctxdb.read import Document

Fields = dict[str, Any]
Assigned = dict[str, Fields]
Means = Literal["pattern", "table"]
LAYERS = ("file pattern", "record pattern", "file table", "record table")  # a later one wins
HIDDEN = "hidden"


def _visible(assigned: Assigned) -> Fields:
    return {name: value for layer in LAYERS for name, value in assigned.get(layer, {}).items()}


def as_read(metadata: Fields, assigned: Assigned | None) -> Fields:
    """The fields that the document came with."""
    if not assigned:
        return metadata
    over = _visible(assigned)
    return {name: value for name, value in metadata.items() if name not in over} | assigned.get(HIDDEN, {})


def laid_over(own: Fields, assigned: Assigned) -> tuple[Fields, Assigned | None]:
    """The two columns."""
    over = _visible(assigned)
    layers = assigned | {HIDDEN: {name: own[name] for name in over if name in own}}
    return own | over, {layer: fields for layer, fields in layers.items() if fields} or None


def without(assigned: Assigned, names: set[str], means: Means | None = None) -> Assigned:
    """Less what a table or a pattern, or either, gave to these fields."""
    return {
        layer: {
            n: v
            for n, v in assigned.get(layer, {}).items()
            if n not in names or not layer.endswith(means or "")
        }
        for layer in LAYERS
    }


def with_fields(assigned: Assigned, means: Means, level: Level, fields: Fields) -> Assigned:
    """None takes back what the same means gave before."""
    layers = without(assigned, set(fields), means)
    layers[f"{level} {means}"] |= {name: value for name, value in fields.items() if value is not None}
    return layers


class Inheritance:
    """A new document takes the fields of the one that it replaces, or else those of its file."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._of_files: dict[int, dict[tuple[str, ...], Assigned]] = {}

    @cached_property
    def _needed(self) -> bool:
        return bool(self._store.value("store/assigned.any"))

    def of(self, document: Document, source_id: int, replaces: list[int]) -> Assigned:
        """Ask before what it replaces is deleted."""
        if not self._needed:
            return {}
        if source_id not in self._of_files:
            self._of_files[source_id] = self._files(source_id)
        if replaces and (rows := self._store.binary("store/assigned.of_documents", ids=replaces[:1])):
            return rows[0][2] or {}
        files = self._of_files[source_id]
        return files.get(_member(Place.of_document(document)), files.get((), {})) if files else {}

    def _files(self, source_id: int) -> dict[tuple[str, ...], Assigned]:
        """What all the documents of the file, or of each member of the archive, were given as such."""
        shared: dict[tuple[str, ...], Assigned] = {}
        for path, folder, file, *layers in self._store.binary("store/assigned.of_files", source=source_id):
            assigned = {
                name: fields or {}
                for name, fields in zip(("file pattern", "file table"), layers, strict=True)
            }
            place = Place(0, path, folder, file, None, "")
            member = () if path.replace("\\", "/").endswith(f"/{file}") else _member(place)
            shared[member] = assigned if shared.get(member, assigned) == assigned else {}
        return shared


def _member(place: Place) -> tuple[str, ...]:
    return (place.folder or "", place.file or "")


def write(store: Store, rows: Sequence[tuple[int | None, Fields, Assigned | None]]) -> None:
    """Each is a document with its two columns."""
    if rows:
        store.run("store/assigned.write", rows=Jsonb(rows))
