"""The corpus's documents, grouped by the values of a field."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ctxdb.arrays import Ints, places_in
from ctxdb.core.counting import Cells, Counts
from ctxdb.core.part import Part
from ctxdb.core.postings import Positions
from ctxdb.core.recent import recent
from ctxdb.core.tokens import Tokens, tokens_of
from ctxdb.db.fields import Field, field_of
from ctxdb.db.store import Store
from ctxdb.notes import note

Value = str | int | float


@dataclass(frozen=True)
class Groups:
    """A document is in a group for each of its values: in none, or with a list in several."""

    tokens: Tokens
    size: int
    groups: Ints  # an entry for each group of each document
    documents: Ints  # indexes into the documents of `Tokens`

    @cached_property
    def lengths(self) -> Counts:
        """Of every document of the corpus."""
        return np.diff(self.tokens.document_starts)

    def totals(self, values: Ints) -> Counts:
        """From a number for each entry, one for each group."""
        return np.bincount(self.groups, values, self.size).astype(np.int64)

    def counts(self, positions: Positions) -> Counts:
        """For each entry, how many of these ascending positions its document has."""
        return np.diff(positions.searchsorted(self.tokens.document_starts))[self.documents]

    def cells(self, counts: Counts) -> Cells:
        return Cells(self.groups[counts > 0], self.documents[counts > 0], counts[counts > 0])

    def merged(self, into: Ints, size: int) -> "Groups":
        """Each group becomes a part of another, or of none where that is negative."""
        pairs = np.sort((into[self.groups] << 32 | self.documents)[into[self.groups] >= 0])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        return Groups(self.tokens, size, pairs >> 32, pairs & 0xFFFFFFFF)


def grouped(store: Store, name: str, part: Part | None) -> tuple[Field, Groups]:
    """The field as the part has it, and a group for each of its values."""
    tokens = tokens_of(store)
    field, groups, lacking = _grouped(store, tokens, store.value("queries/words.revision"), name, part)
    if lacking:
        note(f"Left out: {lacking:,} of the documents, which have no {field.name}.")
    return field, groups


@recent(8)
def _grouped(store: Store, tokens: Tokens, _: int, name: str, part: Part | None) -> tuple[Field, Groups, int]:
    chosen = np.arange(len(tokens.document_ids))
    if part is not None:
        chosen = np.flatnonzero(part.ranges.ravel().searchsorted(tokens.document_starts[:-1], "right") % 2)
    chosen = chosen[np.argsort(tokens.document_ids[chosen])]
    field = field_of(store, name).within(tokens.document_ids[chosen])
    size, documents = len(field.values), chosen[places_in(tokens.document_ids[chosen], field.documents)]
    groups = Groups(tokens, size, np.repeat(np.arange(size), field.sizes), documents)
    # A list may have a value twice.
    return field, groups.merged(np.arange(size), size), len(chosen) - len(np.unique(documents))


def values_of(store: Store, name: str, documents: Ints) -> list[Value | list[Value] | None]:
    """Each document's value; all as lists, if any document of the corpus has several."""
    tokens = tokens_of(store)
    values, own, starts = _by_document(store, tokens, store.value("queries/words.revision"), name)
    found = [[values[n] for n in own[start:end].tolist()] for start, end in starts[documents].tolist()]
    return (
        list(found) if len(own) > np.count_nonzero(np.diff(starts)) else [next(iter(v), None) for v in found]
    )


@recent(8)
def _by_document(store: Store, tokens: Tokens, revision: int, name: str) -> tuple[list[Value], Ints, Ints]:
    """The values, the documents' groups one after the other, and where each document's start and end."""
    field, groups, _ = _grouped(store, tokens, revision, name, None)
    order = np.argsort(groups.documents, kind="stable")
    bounds = groups.documents[order].searchsorted(np.arange(len(tokens.document_ids) + 1))
    return typed_values(field), groups.groups[order], np.stack([bounds[:-1], bounds[1:]], axis=1)


def typed_values(field: Field) -> list[Value]:
    """As numbers, if they all are, and none is a code such as 007."""
    numbers = [number for number in field.numbers if number is not None]
    if len(numbers) < len(field.values) or field.type != "number" or len(set(numbers)) < len(numbers):
        return list(field.values)
    if any(value.strip()[:2].isdecimal() and value.strip()[0] == "0" for value in field.values):
        return list(field.values)
    return [int(number) if number == int(number) else float(number) for number in numbers]
