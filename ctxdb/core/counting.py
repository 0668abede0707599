"""Counting items, and how evenly they are spread over documents.

An item is a run of an attribute's values. It is counted under a key: its one value, or a 64-bit hash of
several. The chance that a listed item shares its key with any of 10^8 others is under 10^-11.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.postings import Positions
from ctxdb.errors import UsageError

Keys = NDArray[np.uint64]
Counts = NDArray[np.int64]
MILLION = 1_000_000
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # odd, with its bits well mixed: 2^64 over the golden ratio
PIECE = 1 << 20  # keys whose runs are measured at a time, which bounds the memory
MOST_ROWS = 5_000_000


def extended(keys: Keys, values: NDArray[Any]) -> Keys:
    """The keys of items that have one more value, in place. The key of no value is 0."""
    keys *= MULTIPLIER
    keys += values.view(np.uint32)
    keys += np.uint64(1)
    return keys


def runs(ascending: NDArray[Any]) -> tuple[NDArray[Any], Counts]:
    """The distinct values, and how often each stands there."""
    starts = np.flatnonzero(np.append(len(ascending) > 0, ascending[1:] != ascending[:-1]))
    return ascending[starts], np.diff(starts, append=len(ascending))


def tallies(keys: Keys) -> Iterator[tuple[Keys, Counts]]:
    """Each distinct key once, with its count, a piece at a time. The keys are sorted in place."""
    keys.sort()
    cuts = np.unique(keys.searchsorted(keys[::PIECE])).tolist()
    for start, end in zip(cuts, [*cuts[1:], len(keys)], strict=False):
        yield runs(keys[start:end])


def commonest(pieces: Iterable[tuple[Keys, Counts]], most: int | None, least: int) -> tuple[Keys, Counts]:
    """Those seen `least` times, ascending; of them the `most` commonest, and all that tie with the last."""
    kept = [(np.zeros(0, np.uint64), np.zeros(0, np.int64))]
    for keys, counts in pieces:
        enough = counts >= least
        kept.append((keys[enough], counts[enough]))
        if most and sum(len(each) for each, _ in kept) > most:
            keys, counts = map(np.concatenate, zip(*kept, strict=True))
            least = int(np.sort(counts)[-most])
            kept = [(keys[counts >= least], counts[counts >= least])]
    keys, counts = map(np.concatenate, zip(*kept, strict=True))
    if most and min(most, len(keys)) > MOST_ROWS:
        raise UsageError(f"A list may have {MOST_ROWS:,} rows at most. Raise --min-count, or lower --top.")
    order = np.argsort(keys, kind="stable")
    return keys[order], counts[order]


class Index:
    """Finds some ascending keys among many others, with one look-up for most of those."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        bits = min(max(len(keys).bit_length() + 4, 16), 26)
        self._shift = np.uint64(64 - bits)
        self._table = np.full(1 << bits, -1, np.int32)
        self._table[self._slots(keys)] = np.arange(len(keys))

    def _slots(self, keys: Keys) -> NDArray[np.int64]:
        slots = keys * MULTIPLIER
        slots >>= self._shift
        return slots.view(np.int64)

    def find(self, keys: Keys) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """The indexes of those that it has, and which each is."""
        items = self._table.take(self._slots(keys))
        found = np.flatnonzero(items >= 0)
        items, keys = items[found], keys[found]
        others = np.flatnonzero(self.keys[items] != keys)  # they share a slot
        items[others] = np.minimum(self.keys.searchsorted(keys[others]), len(self.keys) - 1)
        same = self.keys[items] == keys
        return found[same], items[same]


class Cells(NamedTuple):
    """How often items occur in documents. Until batches are joined, a pair may have several entries."""

    items: NDArray[Any]
    documents: NDArray[Any]  # indexes into the documents of `Tokens`
    counts: Counts

    @classmethod
    def of(cls, items: NDArray[Any], documents: NDArray[Any], lengths: NDArray[Any]) -> "Cells":
        """From the items in the corpus's order, and how many of them each of these documents has."""
        width = int(items.max(initial=0)) + 1
        pairs = np.repeat(np.arange(len(documents)) * width, lengths)
        pairs += items
        if len(documents) * width < 4 * len(items):
            counts = np.bincount(pairs)
            pairs = np.flatnonzero(counts)
            counts = counts[pairs]
        else:
            pairs, counts = runs(np.sort(pairs))
        return cls(pairs % width, documents[pairs // width], counts)

    @classmethod
    def at(cls, items: NDArray[Any], positions: Positions, document_starts: Positions) -> "Cells":
        """From the items at ascending positions."""
        if not len(items):
            return cls.joined([])
        first, last = document_starts.searchsorted(positions[[0, -1]], "right") - 1
        bounds = positions.searchsorted(document_starts[first : last + 2])
        return cls.of(items, np.arange(first, last + 1), np.diff(bounds))

    @classmethod
    def joined(cls, batches: Iterable["Cells"]) -> "Cells":
        """With one entry for each pair."""
        empty = cls(*np.zeros((3, 0), np.int64))
        items, documents, counts = map(np.concatenate, zip(empty, *batches, strict=True))
        pairs = documents << 32 | items
        order = np.argsort(pairs, kind="stable")
        starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        return cls(items[order[starts]], documents[order[starts]], np.add.reduceat(counts[order], starts))

    def totals(self, size: int) -> Counts:
        return np.bincount(self.items, self.counts, size).astype(np.int64)

    def ranges(self, size: int) -> Counts:
        """In how many documents each of so many items occurs."""
        return np.bincount(self.items, minlength=size)

    def dispersion(self, size: int, lengths: Counts, documents: NDArray[Any]) -> NDArray[np.float64]:
        """Juilland's D of each item's rates in so many `documents`; NaN where there is but one.

        D = 1 - (standard deviation / mean) / sqrt(documents - 1). It is 1 for the same rate in each, and 0
        for an item of one document, however long that is: Gries's DP would call that one well spread.
        """
        rates = self.counts / lengths[self.documents]
        sums, squares = np.bincount(self.items, rates, size), np.bincount(self.items, rates * rates, size)
        with np.errstate(divide="ignore", invalid="ignore"):
            uneven = (documents * squares / sums**2 - 1) / (documents - 1)
        return np.where(documents > 1, (1 - np.sqrt(uneven.clip(0, 1))).round(6), np.nan)
