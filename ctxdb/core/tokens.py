"""The corpus as flat arrays of ids, which every count and every pattern reads."""

import hashlib
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ctxdb.arrays import places_in
from ctxdb.core.postings import Positions, Postings, invert, spread
from ctxdb.db import chunks
from ctxdb.db.mapped import Arrays, Copies
from ctxdb.db.state import built
from ctxdb.db.store import Store

LAYOUT = 1  # raise it when what a local copy holds changes


class Tokens:
    """The sentences that are built, counted and still stored, in the order of their ids.

    A position is an index into the arrays of tokens. Each array is read-only, and is fetched when it is
    first used, which has to be within a question.
    """

    def __init__(self, store: Store, copies: Copies, documents: NDArray[np.int64] | None) -> None:
        """`documents` are those still stored, if the chunks may hold others."""
        self._store = store
        self.copies = copies
        names = ("starts", "sentence_ids", "grades", "document_ids", "document_starts")
        layout = copies.arrays(names, lambda: _layout(store, documents))
        self.starts: Positions = layout[0]  # of each sentence, then `size`
        self.sentence_ids: NDArray[np.int64] = layout[1]
        self.grades: NDArray[np.int16] = layout[2]
        self.document_ids: NDArray[np.int64] = layout[3]
        self.document_starts: Positions = layout[4]  # of each document, then `size`
        self.size = int(self.starts[-1])

    @cached_property
    def lexemes(self) -> NDArray[np.int32]:
        return self._column("lexemes", np.int32)

    @cached_property
    def words(self) -> NDArray[np.int32]:
        """0 for punctuation."""
        return self._column("words", np.int32)

    @cached_property
    def heads(self) -> NDArray[np.int16]:
        """The head's position less the token's own, in the built tree; 0 for a root."""
        return self._column("heads", np.int16)

    @cached_property
    def relations(self) -> NDArray[np.signedinteger[Any]]:
        """From the head, in the built tree."""
        narrow = self._store.value("store/chunks.last_relation") < 2**15
        return self._column("relations", np.int16 if narrow else np.int32)

    @cached_property
    def labels(self) -> NDArray[np.int16]:
        """As the parser or the file gave them."""
        return self._column("labels", np.int16)

    @cached_property
    def openings(self) -> NDArray[np.uint8]:
        """A bit for each position and for `size`, the lowest first: whether a sentence starts there."""

        def make() -> NDArray[np.uint8]:
            bits = np.zeros(self.size // 8 + 1, np.uint8)
            np.bitwise_or.at(bits, self.starts >> 3, (1 << (self.starts & 7)).astype(np.uint8))
            return bits

        return self.copies.array("openings", make)

    @cached_property
    def postings(self) -> Postings:
        names = [f"postings_{field}" for field in Postings._fields]
        return Postings(*self.copies.arrays(names, lambda: invert(self.words, self.lexemes)))

    def fetch(self, *names: str) -> None:
        """Before other threads read these arrays, since the connection is this thread's."""
        for name in names:
            getattr(self, name)

    def positions(self, word_ids: ArrayLike) -> Positions:
        """Where any of these words stands, ascending."""
        return self.postings.positions(self.postings.pairs_of_words(word_ids))

    def opens(self, positions: Positions) -> NDArray[np.bool_]:
        """Whether a sentence starts at each; `size` counts as a start."""
        return (self.openings.take(positions >> 3) >> (positions.astype(np.uint8) & 7) & 1).view(np.bool_)

    def sentence_at(self, positions: ArrayLike) -> NDArray[np.intp]:
        """Indexes into `sentence_ids`, `starts` and `grades`."""
        return np.searchsorted(self.starts, np.asarray(positions, np.int64), "right") - 1

    def document_at(self, positions: ArrayLike) -> NDArray[np.intp]:
        """Indexes into `document_ids` and `document_starts`."""
        return np.searchsorted(self.document_starts, np.asarray(positions, np.int64), "right") - 1

    def _column(self, column: str, element: type) -> NDArray[Any]:
        return self.copies.array(column, lambda: self._fetch(column, element))

    def _fetch(self, column: str, element: type) -> NDArray[Any]:
        """A sentence that has been removed since this question began stays all zeros."""
        found: NDArray[Any] = np.zeros(self.size, element)
        for first in self._store.column("store/chunks.firsts") if self.size else []:
            row = self._store.binary("store/chunks.column", first_sentence=first, column=column)[0]
            ids, lengths, values = map(chunks.unpacked, ("sentence_ids", "lengths", column), row)
            places = places_in(self.sentence_ids, ids)
            kept = places >= 0
            if len(ids) and kept.all() and places[-1] - places[0] + 1 == len(ids):
                found[self.starts[places[0]] : self.starts[places[-1] + 1]] = values
            else:
                found[spread(self.starts[places[kept]], lengths[kept])] = values[np.repeat(kept, lengths)]
        return found


def tokens_of(store: Store) -> Tokens:
    """Within a question: the corpus as it is now."""
    version = store.binary("store/chunks.version")[0]
    if store.cache.get(Tokens, (None,))[0] != version:
        schema, content, _, unpurged = version
        documents = chunks.stored_documents(store) if unpurged else None
        digest = hashlib.sha256(content + (b"" if documents is None else b"of" + documents.tobytes()))
        copies = Copies(store, schema, f"{LAYOUT}-{digest.hexdigest()[:32]}", tokens=built(store).tokens)
        store.cache[Tokens] = version, Tokens(store, copies, documents)
    return store.cache[Tokens][1]


def _layout(store: Store, documents: NDArray[np.int64] | None) -> Arrays:
    parts = chunks.sentences_of_chunks(store).values()
    ids, document_ids, lengths, grades = (
        np.concatenate([np.zeros(0, chunks.element_type(column)), *(part[column] for part in parts)])
        for column in chunks.OF_SENTENCES
    )
    if documents is not None:
        kept = np.isin(document_ids, documents)
        ids, document_ids, lengths, grades = ids[kept], document_ids[kept], lengths[kept], grades[kept]
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    opening = np.flatnonzero(np.diff(document_ids, prepend=-1))
    return starts, ids, grades, document_ids[opening], np.append(starts[opening], starts[-1])
