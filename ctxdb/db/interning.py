"""Ids for the entries of a vocabulary table."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.store import Store

CACHED = 400_000


class Interner:
    """Only for the corpus's one writer.

    The statement takes an array for each of `columns`, adds the entries that its table lacks,
    and returns every entry's id in order.
    """

    def __init__(self, store: Store, statement: str, columns: Sequence[str]) -> None:
        self._store, self._statement, self._columns = store, statement, columns
        # Two generations bound the memory, and entries still in use move to the newer.
        self._recent: dict[tuple[str, ...], int] = {}
        self._older: dict[tuple[str, ...], int] = {}

    def ids(self, entries: Sequence[tuple[str, ...]]) -> NDArray[np.int32]:
        if len(self._recent) > CACHED:
            self._older, self._recent = self._recent, {}
        known, missing = self._recent, {}
        for entry in entries:
            if entry not in known:
                if entry in self._older:
                    known[entry] = self._older[entry]
                else:
                    missing[entry] = 0
        if missing:
            columns = dict(zip(self._columns, map(list, zip(*missing, strict=True)), strict=True))
            known.update(zip(missing, self._store.column(self._statement, **columns), strict=True))
        return np.fromiter(map(known.__getitem__, entries), np.int32, len(entries))
