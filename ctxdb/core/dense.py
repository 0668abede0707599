"""The dense vectors of the commoner words: `syntax` for likeness, `topic` for relatedness."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ctxdb.arrays import Floats, unit
from ctxdb.core.recent import recent
from ctxdb.core.words import commonest
from ctxdb.db.arrays import unpack
from ctxdb.db.state import DIMENSIONS
from ctxdb.db.store import Store
from ctxdb.parse.words import CONTENT

Kind = Literal["syntax", "topic"]
CENTRE_OF = 3000  # words


class _Fetched:
    """The vectors of one kind that have been asked for. A build's cap on its vectors bounds them."""

    def __init__(self) -> None:
        self.rows: dict[int, int] = {}  # row 0 is for the words that have none
        self.matrix = np.zeros((1, DIMENSIONS), np.float32)
        self.size = 1

    def add(self, ids: list[int], found: Floats) -> None:
        end = self.size + len(ids)
        if end > len(self.matrix):
            self.matrix, old = np.zeros((2 * end, DIMENSIONS), np.float32), self.matrix
            self.matrix[: self.size] = old[: self.size]
        self.matrix[self.size : end] = found
        self.rows.update(zip(ids, range(self.size, end), strict=True))
        self.size = end


def vectors(store: Store, kind: Kind, word_ids: ArrayLike) -> Floats:
    """A unit row for each id; zeros for a word that has no vector."""
    fetched: _Fetched = store.cache.setdefault((_Fetched, kind), _Fetched())
    wanted = np.asarray(word_ids, np.int64).tolist()
    if missing := list(set(wanted).difference(fetched.rows)):
        ids, data = store.binary("queries/words.dense", kind=kind, ids=missing)[0]
        fetched.rows |= dict.fromkeys(missing, 0)
        fetched.add(ids or [], unpack(data, "float4").reshape(-1, DIMENSIONS))
    return fetched.matrix[[fetched.rows[word] for word in wanted]]


def centre(store: Store, kind: Kind, word_ids: ArrayLike, *, prior: int = 0) -> Floats:
    """The mean vector of these words, and of `prior` more that are zero."""
    found = vectors(store, kind, word_ids)
    return found.sum(axis=0) / max(1, int(np.count_nonzero(found.any(axis=1))) + prior)


def centred(store: Store, kind: Kind, word_ids: ArrayLike, centres: Floats | None = None) -> Floats:
    """Without what words have in common, so that sums of many still differ.

    That is the centre of the commonest content words, unless `centres` gives one for each word.
    """
    found = vectors(store, kind, word_ids)
    centres = _usual(store, kind) if centres is None else centres
    return unit(found - centres) * found.any(axis=1, keepdims=True)


def damping(counts: ArrayLike, tokens: int, half: float) -> Floats:
    """Weights for a sum of vectors, in which a word with the share `half` of all tokens counts half."""
    return 1 / (1 + np.asarray(counts) / max(tokens, 1) / half)


@recent(2)
def _usual(store: Store, kind: Kind) -> Floats:
    return centre(store, kind, commonest(store, CENTRE_OF, CONTENT).ids)
