"""A side's n-grams of forms. They pass to the other side as texts, since ids differ between corpora."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ctxdb.arrays import values_at
from ctxdb.core.attributes import attribute
from ctxdb.core.counting import commonest
from ctxdb.core.ngrams import NONE, Ngrams, keys_of
from ctxdb.questions.keywords.sides import SEVERAL_DOCUMENTS, Counts, Item, Side

BLOCK = 5000  # n-grams that are weighed at first
GROWTH = 8  # from one block to the next, since each takes a reading of both sides
JOINT = "\n"  # between the forms of an item; no form has it, while one may have a space


class SideNgrams:
    def __init__(self, side: Side, length: int) -> None:
        self._side, self._forms = side, attribute(side.store, "lc")
        self._ngrams = Ngrams(side.part.tokens, side.part.ranges, self._forms, length)
        self._in_several: set[Item] = set()

    def blocks(self) -> Iterator[Counts]:
        """The commonest first. A block ends where the count changes."""
        size, below = BLOCK, None
        while True:
            keys, counts = commonest(self._ngrams.tallies(), size, 1)
            # Ties among the rarest may be millions, none of which could be told from chance.
            new = (counts < (below or np.inf)) & ((counts > 1) | (np.cumsum(counts == 1) <= BLOCK))
            if new.any():
                rows, cells = self._ngrams.locate(keys[new])
                items = [Item(JOINT.join(map(self._forms.text, row)), "") for row in rows.tolist()]
                self._in_several.update(items[n] for n in np.flatnonzero(cells.ranges(len(items)) > 1))
                yield dict(zip(items, counts[new].tolist(), strict=True))
            if len(keys) < size or counts.min() == 1:
                return
            size, below = size * GROWTH, int(counts.min())

    def counts(self, items: Sequence[Item]) -> list[int]:
        value = cache(lambda form: next(self._forms.equal(form), NONE))
        keys = keys_of(np.array([list(map(value, item.word.split(JOINT))) for item in items], np.int32))
        return values_at(*commonest(self._ngrams.tallies(np.unique(keys)), None, 1), keys).tolist()

    def is_spread(self, item: Item) -> bool:
        return self._side.part.documents < SEVERAL_DOCUMENTS or item in self._in_several
