"""What the corpus has for WordNet's words: counts, vectors and fillers, fetched once for each build."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.arrays import unpack
from ctxdb.db.state import DIMENSIONS, built
from ctxdb.db.store import Store
from ctxdb.meaning import embeddings
from ctxdb.meaning.embeddings import Kind
from ctxdb.meaning.wsd.profiles import Bag, ordinary_words
from ctxdb.parse.words import CONTENT

Floats = NDArray[np.floating[Any]]

DAMPING = 3e-4  # a word weighs DAMPING / (DAMPING + its share of the corpus)


class Entry(NamedTuple):
    id: int
    pos: str
    uses: int
    weight: float


class Fillers(NamedTuple):
    total: int
    ids: NDArray[np.int32]  # ascending
    counts: NDArray[np.int32]


UNKNOWN = Entry(0, "", 0, 0.0)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-9)


class _Space:
    """Unit vectors without what ordinary words share. Row 0 is for the words that have none."""

    def __init__(self) -> None:
        self.rows = {UNKNOWN.id: 0}
        self.matrix = np.zeros((1024, DIMENSIONS), np.float32)
        self.size = 1
        self.means: dict[str, Floats] = {}

    def add(self, ids: NDArray[np.int64], vectors: Floats) -> None:
        if self.size + len(ids) > len(self.matrix):
            self.matrix, old = np.zeros((4 * (self.size + len(ids)), DIMENSIONS), np.float32), self.matrix
            self.matrix[: self.size] = old[: self.size]
        self.matrix[self.size : self.size + len(ids)] = vectors
        self.rows.update(zip(ids.tolist(), range(self.size, self.size + len(ids)), strict=True))
        self.size += len(ids)


class Vocabulary:
    """Words are named as in `profiles`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.tokens = max(built(store).tokens, 1)
        self._entries = {"": UNKNOWN}
        self._spaces = {"topic": _Space(), "syntax": _Space()}
        self.fillers: Callable[[str, int], Fillers | None] = lru_cache(maxsize=2000)(self._fillers)

    @classmethod
    def of(cls, store: Store) -> "Vocabulary":
        if cls not in store.cache:
            store.cache[cls] = cls(store)
        return store.cache[cls]

    def entries(self, words: Iterable[str]) -> list[Entry]:
        words, known = list(words), self._entries
        if missing := list({word for word in words if word not in known}):
            parts = [word.rsplit("/", 1) if "/" in word else (word, "") for word in missing]
            spellings, letters = map(list, zip(*parts, strict=True))
            rows = self.store.binary("queries/disambiguation.words", spellings=spellings, letters=letters)
            known |= dict.fromkeys(missing, UNKNOWN)
            for place, id, pos, uses in rows:
                known[missing[place - 1]] = Entry(id, pos, uses, DAMPING / (DAMPING + uses / self.tokens))
        return [known[word] for word in words]

    def vectors(self, kind: Kind, entries: Sequence[Entry]) -> Floats:
        space = self._spaces[kind]
        if missing := list({entry for entry in entries if entry.id not in space.rows}):
            ids = np.array([entry.id for entry in missing])
            found = embeddings.vectors(self.store, kind, ids)
            present = found.any(axis=1)
            found -= np.array([self._mean(kind, entry.pos) for entry in missing])
            space.rows |= dict.fromkeys(ids[~present].tolist(), 0)
            space.add(ids[present], unit(found[present]))
        return space.matrix[[space.rows[entry.id] for entry in entries]]

    def _mean(self, kind: Kind, pos: str) -> Floats:
        """Syntax vectors of one part of speech share much, and so each has its own mean."""
        means, pos = self._spaces[kind].means, "" if kind == "topic" else pos if pos in CONTENT else "n"
        if pos not in means:
            sample = embeddings.vectors(
                self.store, kind, [each.id for each in self.entries(ordinary_words(pos))]
            )
            # The addition keeps a handful of words from cancelling themselves.
            means[pos] = sample.sum(axis=0) / np.float32(sample.any(axis=1).sum() + 5)
        return means[pos]

    def sums(self, kind: Kind, bags: Sequence[Bag], *, without: Sequence[set[int]]) -> Floats:
        """A unit vector for each bag, frequent words damped, leaving out the ids that go with it."""
        entries = self.entries(word for bag in bags for word in bag)
        vectors, sums, first = self.vectors(kind, entries), np.zeros((len(bags), DIMENSIONS), np.float32), 0
        for row, (bag, excluded) in enumerate(zip(bags, without, strict=True)):
            part = slice(first, first := first + len(bag))
            damping = [0 if entry.id in excluded else entry.weight for entry in entries[part]]
            sums[row] = np.multiply(list(bag.values()), damping, dtype=np.float32) @ vectors[part]
        return unit(sums)

    def _fillers(self, relation: str, word_id: int) -> Fillers | None:
        found = self.store.binary("queries/disambiguation.fillers", relation=relation, word=word_id)
        return next(
            (Fillers(n, unpack(ids, "int4"), unpack(counts, "int4")) for n, ids, counts in found), None
        )
