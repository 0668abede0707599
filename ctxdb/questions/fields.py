"""The documents' fields, and one field's values."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ctxdb.arrays import values_at
from ctxdb.collation import sort_key
from ctxdb.core.groups import Value, typed_values
from ctxdb.core.part import Where
from ctxdb.db.fields import Field, Ids, field_names, field_of
from ctxdb.db.schema import open_stored
from ctxdb.db.store import Store
from ctxdb.db.where import documents_where
from ctxdb.notes import note
from ctxdb.parameters import About, Top, command
from ctxdb.rows import Rows

LONGEST_EXAMPLE = 60  # characters


@dataclass(frozen=True)
class FieldSummary:
    field: str
    type: str  # number, date, text or mixed
    documents: int  # that have it
    values: int  # that are distinct
    commonest: str


@dataclass(frozen=True)
class FieldValue:
    value: Value
    documents: int
    tokens: int


@command("fields", "fields year", "fields author --where 'year>=2000'", slow=True)
def fields(
    store: Store,
    /,
    field: Annotated[str | None, About("The field whose values to list.", "FIELD")] = None,
    *,
    where: Where = None,
    top: Top = 100,
) -> Rows[FieldSummary] | Rows[FieldValue]:
    """The documents' fields, or one field's values. It needs no build.

    Of more values than `top`, the commonest are listed; numbers and dates are in their own order.
    """
    store.revive()
    open_stored(store)
    chosen = documents_where(store, where)
    documents = None if chosen is None else np.array(chosen, np.int64)
    if field is not None:
        return _values(store, field_of(store, field).within(documents), top)
    found = (field_of(store, name).within(documents) for name in field_names(store)[:top])
    rows = Rows(FieldSummary, (_summary(each) for each in found if each.values))
    if not rows:
        note("The documents have no fields. `ctxdb ingest --metadata FILE` gives them some.")
    return rows


def _summary(field: Field) -> FieldSummary:
    commonest = field.values[int(field.sizes.argmax())][:LONGEST_EXAMPLE]
    return FieldSummary(field.name, field.type, len(np.unique(field.documents)), len(field.values), commonest)


def _values(store: Store, field: Field, top: int) -> Rows[FieldValue]:
    size = len(field.values)
    pairs = np.unique(
        np.repeat(np.arange(size), field.sizes) << 40 | field.documents
    )  # a list may repeat one
    own, lengths = pairs >> 40, _lengths(store, pairs & (1 << 40) - 1)
    documents, tokens = np.bincount(own, minlength=size), np.bincount(own, lengths, size).astype(np.int64)
    order = sorted(range(size), key=lambda n: (-documents[n], sort_key(field.values[n]), field.values[n]))[
        :top
    ]
    if field.type == "number":
        order.sort(key=lambda n: field.numbers[n] or 0)
    elif field.type == "date":
        order.sort(key=lambda n: (field.dates[n], field.values[n]))
    if size > top:
        note(f"These are the {top:,} commonest of {size:,} values; --top lists more.")
    values = typed_values(field)
    return Rows(FieldValue, (FieldValue(values[n], int(documents[n]), int(tokens[n])) for n in order))


def _lengths(store: Store, documents: Ids) -> Ids:
    ids, tokens = (
        np.frombuffer(store.binary("queries/fields.lengths")[0][0], ">i8").reshape(-1, 2).T.astype(np.int64)
    )
    return values_at(ids, tokens, documents)
