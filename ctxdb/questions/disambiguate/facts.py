"""What the corpus has for WordNet's words: counts, vectors and fillers, fetched once for each build."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.arrays import Floats, unit
from ctxdb.core import dense
from ctxdb.core.dense import Kind
from ctxdb.db.arrays import unpack
from ctxdb.db.state import DIMENSIONS, built
from ctxdb.db.store import Store
from ctxdb.parse.words import CONTENT
from ctxdb.questions.disambiguate.profiles import Bag, ordinary_words

COMMON = 3e-4  # a word with this share of the corpus counts half


class CorpusWord(NamedTuple):
    id: int
    pos: str
    uses: int
    weight: float


class Fillers(NamedTuple):
    total: int
    ids: NDArray[np.int32]  # ascending
    counts: NDArray[np.int32]


UNKNOWN = CorpusWord(0, "", 0, 0.0)


class CorpusFacts:
    """Words are named as in `profiles`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.tokens = max(built(store).tokens, 1)
        self._entries = {"": UNKNOWN}
        self._centre = cache(self._ordinary)
        self.fillers: Callable[[str, int], Fillers | None] = lru_cache(maxsize=2000)(self._fillers)

    @classmethod
    def of(cls, store: Store) -> "CorpusFacts":
        if cls not in store.cache:
            store.cache[cls] = cls(store)
        return store.cache[cls]

    def entries(self, words: Iterable[str]) -> list[CorpusWord]:
        words, known = list(words), self._entries
        if missing := list({word for word in words if word not in known}):
            parts = [word.rsplit("/", 1) if "/" in word else (word, "") for word in missing]
            spellings, letters = map(list, zip(*parts, strict=True))
            rows = self.store.binary("queries/disambiguation.words", spellings=spellings, letters=letters)
            known |= dict.fromkeys(missing, UNKNOWN)
            for place, id, pos, uses in rows:
                known[missing[place - 1]] = CorpusWord(
                    id, pos, uses, float(dense.damping(uses, self.tokens, COMMON))
                )
        return [known[word] for word in words]

    def vectors(self, kind: Kind, entries: Sequence[CorpusWord]) -> Floats:
        """Without what ordinary words share. Syntax vectors of one part of speech share much."""
        letters = ["" if kind == "topic" else entry.pos if entry.pos in CONTENT else "n" for entry in entries]
        centres = np.array([self._centre(kind, pos) for pos in letters], np.float32).reshape(-1, DIMENSIONS)
        return dense.centred(self.store, kind, [entry.id for entry in entries], centres)

    def _ordinary(self, kind: Kind, pos: str) -> Floats:
        ids = [each.id for each in self.entries(ordinary_words(pos))]
        return dense.centre(self.store, kind, ids, prior=5)  # or a handful of words would cancel themselves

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
