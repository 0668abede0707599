"""Dense vectors with what all words have in common taken away, so that sums of many still differ."""

from typing import NamedTuple

import numpy as np

from ctxdb.db.store import Store
from ctxdb.meaning.embeddings import Kind, vectors
from ctxdb.meaning.exemplars.uses import Floats, Ints, unit
from ctxdb.meaning.recent import recent

CENTRE_OF = 3000  # words


class Common(NamedTuple):
    """Content words by ascending id."""

    ids: Ints
    counts: Floats


@recent(4)
def commonest(store: Store, most: int) -> Common:
    ids, counts = np.array(store.binary("queries/uses.commonest", most=most), np.int64).reshape(-1, 2).T
    return Common(np.sort(ids), counts[np.argsort(ids)].astype(float))


@recent(2)
def _centre(store: Store, kind: Kind) -> Floats:
    found = vectors(store, kind, commonest(store, CENTRE_OF).ids)
    return found.sum(axis=0) / max(1, np.count_nonzero(found.any(axis=1)))


def centred(store: Store, kind: Kind, ids: Ints) -> Floats:
    """A unit row for each id; zeros for a word that has no vector."""
    found = vectors(store, kind, ids)
    return unit(found - _centre(store, kind)) * found.any(axis=1, keepdims=True)
