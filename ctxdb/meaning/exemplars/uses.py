"""A word's uses as plain arrays: a sample of its sentences, and the words around it in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.arrays import unpack
from ctxdb.db.store import Store
from ctxdb.meaning.context import is_offset, pairs
from ctxdb.meaning.passage import NEARBY
from ctxdb.meaning.words import Known

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


class Sample(NamedTuple):
    ids: Ints  # ascending
    total: int  # the sentences that it was drawn from


class Sums(NamedTuple):
    """How often each word occurs in each group of sentences."""

    groups: Ints
    words: Ints
    counts: Ints


@dataclass(frozen=True)
class Contexts:
    """An entry for each word near a use, and one more for each word that is linked to it."""

    size: int  # the number of uses
    uses: Ints
    words: Ints
    offsets: Ints  # 0 for a link
    relations: Ints  # from the use's side; 0 for a word that is only near


@dataclass(frozen=True)
class Vocabulary:
    """Words by ascending id, with their counts in the whole corpus."""

    ids: Ints
    words: list[str]
    pos: NDArray[np.str_]
    counts: Floats

    def places(self, ids: Ints) -> Ints:
        return places_in(self.ids, ids)


def places_in(keys: Ints, wanted: Ints) -> Ints:
    """Where each of `wanted` stands among the ascending `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def unit(vectors: Floats) -> Floats:
    """Each row at length 1; a row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def sample(store: Store, word: Known, most: int, seed: int = 0) -> Sample:
    ids, total = store.binary("queries/uses.sample", word=word.id, most=most, seed=seed % 2**63)[0]
    return Sample(np.array(ids, np.int64), int(total))


def sums(store: Store, ids: Ints, groups: Ints | None = None) -> Sums:
    labels = [0] * len(ids) if groups is None else groups.tolist()
    columns = store.binary("queries/uses.sums", ids=ids.tolist(), labels=labels)[0]
    return Sums(*(np.frombuffer(column or b"", ">i4").astype(np.int32) for column in columns))


def vocabulary(store: Store, ids: Ints) -> Vocabulary:
    rows = store.binary("queries/uses.vocabulary", ids=np.unique(ids).tolist())
    found, words, pos, counts = zip(*rows, strict=True) if rows else ((), (), (), ())
    return Vocabulary(np.array(found, np.int64), list(words), np.array(pos, "U1"), np.array(counts, float))


def contexts_in_corpus(store: Store, word: Known, ids: Ints) -> Contexts:
    """Of the word's first occurrence in each sentence."""
    lengths, *arrays = store.binary("queries/uses.trees", ids=ids.tolist())[0]
    words, heads, relations = map(unpack, arrays, ("int4", "int2", "int4"))
    lengths = np.array(lengths or [], np.int64)
    starts, uses = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(lengths)), lengths)
    found = np.flatnonzero(words == word.id)
    targets = found[np.unique(uses[found], return_index=True)[1]]
    offsets = np.arange(len(words)) - targets[uses]
    near = np.flatnonzero((words > 0) & (offsets != 0) & (np.abs(offsets) <= NEARBY))
    parents = np.where(heads > 0, starts[uses] + heads - 1, -1)
    counted = np.isin(relations, store.column("queries/uses.relations")) & (words > 0)
    below = np.flatnonzero(counted & (parents == targets[uses]))
    hanging = targets[counted[targets] & (parents[targets] >= 0) & (words[parents[targets]] > 0)]
    places = np.concatenate([near, below, parents[hanging]])
    return Contexts(
        len(lengths),
        uses[places],
        words[places],
        np.concatenate([offsets[near], np.zeros(len(below) + len(hanging), np.int64)]),
        np.concatenate([np.zeros(len(near), np.int32), relations[below], -relations[hanging]]),
    )


def context_of_entries(store: Store, entries: Sequence[str]) -> Contexts:
    """Of the one use that a passage's context entries describe."""
    known = [
        (
            pair.word_id,
            int(pair.entry.partition(":")[0]) if is_offset(pair.entry) else 0,
            pair.relation_id or 0,
        )
        for pair in pairs(store, entries)
        if pair.word_id and (pair.relation_id or is_offset(pair.entry))
    ]
    words, offsets, relations = np.array(known, np.int64).reshape(-1, 3).T
    return Contexts(1, np.zeros(len(words), np.int64), words, offsets, relations)
