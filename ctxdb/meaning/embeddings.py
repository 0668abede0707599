"""The dense vectors of the commoner words: `syntax` for likeness, `topic` for relatedness."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.arrays import unpack
from ctxdb.db.state import DIMENSIONS
from ctxdb.db.store import Store

Kind = Literal["syntax", "topic"]
Table = tuple[NDArray[np.int32], NDArray[np.float32]]


def all_vectors(store: Store, kind: Kind) -> Table:
    """Ascending word ids and their unit vectors, kept for as long as the build lasts."""
    if ("embeddings", kind) not in store.cache:
        store.cache["embeddings", kind] = _fetch(store, kind, None)
    return store.cache["embeddings", kind]


def vectors(store: Store, kind: Kind, word_ids: Sequence[int] | NDArray[np.integer]) -> NDArray[np.float32]:
    """A row for each id; zeros for a word that has no vector."""
    wanted = np.asarray(word_ids, np.int64)
    ids, matrix = store.cache.get(("embeddings", kind)) or _fetch(store, kind, np.unique(wanted).tolist())
    if not len(ids):
        return np.zeros((len(wanted), DIMENSIONS), np.float32)
    rows = np.minimum(np.searchsorted(ids, wanted), len(ids) - 1)
    return matrix[rows] * (ids[rows] == wanted)[:, None]


def _fetch(store: Store, kind: Kind, ids: list[int] | None) -> Table:
    found, data = store.binary("queries/embeddings.fetch", kind=kind, ids=ids)[0]
    found = np.array(found or [], np.int32)
    order = np.argsort(found)
    return found[order], unpack(data, "float4").reshape(-1, DIMENSIONS)[order]
