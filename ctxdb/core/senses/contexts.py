"""The contexts of some uses, in one form for the corpus's and for one in a user's sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctxdb.arrays import Ints
from ctxdb.core.context import is_offset, pairs
from ctxdb.core.passage import NEARBY
from ctxdb.core.uses import Uses
from ctxdb.db.store import Store


@dataclass(frozen=True)
class Contexts:
    """An entry for each word near a use, and one more for each word that is linked to it."""

    size: int  # the number of uses
    uses: Ints
    words: Ints
    offsets: Ints  # 0 for a link
    relations: Ints  # from the use's side; 0 for a word that is only near

    @classmethod
    def of_uses(cls, uses: Uses) -> "Contexts":
        near, links = uses.nearby(NEARBY), uses.links()
        return cls(
            len(uses),
            np.append(near.uses, links.uses),
            np.append(near.words, links.words),
            np.append(near.offsets, 0 * links.uses),
            np.append(0 * near.uses, links.relations),
        )

    @classmethod
    def of_entries(cls, store: Store, entries: Sequence[str]) -> "Contexts":
        """Of the one use that these describe."""
        known = [
            (word, int(entry.partition(":")[0]) if is_offset(entry) else 0, relation or 0)
            for entry, relation, word in pairs(store, entries)
            if word and (relation or is_offset(entry))
        ]
        words, offsets, relations = np.array(known, np.int64).reshape(-1, 3).T
        return cls(1, np.zeros(len(words), np.int64), words, offsets, relations)
