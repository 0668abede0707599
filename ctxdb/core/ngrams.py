"""The n-grams of a part of the corpus: runs of words within a sentence, with no punctuation between."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.attributes import Attribute
from ctxdb.core.counting import MULTIPLIER, Cells, Counts, Index, Keys, extended, tallies
from ctxdb.core.postings import Positions
from ctxdb.core.stretches import Stretch, in_parallel, stretches
from ctxdb.core.tokens import Tokens

LONGEST = 6
ROUND = 250_000_000  # keys that are sorted at a time, 2 GB; a larger part is read once for each so many
SHORTER = 16  # than the matcher's stretches, so that the keys of one fit a core's cache
NONE = -1


def keys_of(values: NDArray[np.int32]) -> Keys:
    """Of the n-grams that are these rows."""
    keys = np.zeros(len(values), np.uint64)
    for column in values.T:
        extended(keys, np.ascontiguousarray(column))
    return keys


def word_values(tokens: Tokens, attribute: Attribute) -> NDArray[np.int32]:
    """The attribute's value of each lexeme or label, or NONE where only punctuation has that value."""
    if attribute.column != "lexemes":
        return attribute.ids
    postings, worded = tokens.postings, np.zeros(len(attribute), np.bool_)
    worded[attribute.of(postings.lexemes[postings.words.searchsorted(np.int32(1)) :])] = True
    return np.where(worded.take(attribute.ids), attribute.ids, np.int32(NONE))


@dataclass(frozen=True)
class Ngrams:
    tokens: Tokens
    ranges: Positions
    attribute: Attribute
    length: int
    punctuation: bool = False  # counts as a word
    words: NDArray[np.bool_] | None = None  # by id: the only built words that count

    def _table(self) -> NDArray[np.int32]:
        return self.attribute.ids if self.punctuation else word_values(self.tokens, self.attribute)

    def _stretches(self) -> Iterator[Stretch]:
        self.tokens.fetch(self.attribute.column, "openings", "words")
        return stretches(self.tokens, self.ranges, shorter=SHORTER)

    def _values(self, stretch: Stretch, table: NDArray[np.int32]) -> NDArray[np.int32]:
        values = stretch.look_up(self.attribute.column, table)
        if self.words is not None:
            values[~stretch.look_up("words", self.words)] = NONE
        return values

    def _keys(self, stretch: Stretch, table: NDArray[np.int32]) -> tuple[Keys, NDArray[np.bool_]]:
        """For each token the key of the n-gram that starts there, and whether one does."""
        values, size = self._values(stretch, table), max(stretch.size - self.length + 1, 0)
        keys, whole = extended(np.zeros(size, np.uint64), values[:size]), values[:size] != NONE
        continuing = (values != NONE) & ~stretch.opening()
        for ahead in range(1, self.length):
            extended(keys, values[ahead : ahead + size])
            whole &= continuing[ahead : ahead + size]
        return keys, whole

    def tallies(self, among: Keys | None = None) -> Iterator[tuple[Keys, Counts]]:
        """Each distinct n-gram once, with its count; only those `among` some ascending keys, if given."""
        table, size = self._table(), int(np.diff(self.ranges).sum())
        if self.length == 1 and size == self.tokens.size and self.attribute.column == "lexemes":
            yield self._from_postings(table)
            return
        rounds, index = size // ROUND + 1, None if among is None else Index(among)
        room = np.empty(size if rounds == 1 else ROUND, np.uint64)
        for number in range(rounds):

            def read(stretch: Stretch, number: int = number) -> Keys:
                keys, whole = self._keys(stretch, table)
                if rounds > 1:
                    whole &= (keys * MULTIPLIER >> np.uint64(32)) % np.uint64(rounds) == number
                keys = keys.take(np.flatnonzero(whole))
                return keys if index is None else keys[index.find(keys)[0]]

            filled = 0
            for keys in in_parallel(read, self._stretches()):
                if filled + len(keys) > len(room):  # a round's share is only about even
                    room = np.concatenate([room, np.empty(len(keys) + len(room) // 4, np.uint64)])
                room[filled : filled + len(keys)] = keys
                filled += len(keys)
            yield from tallies(room[:filled])

    def _from_postings(self, table: NDArray[np.int32]) -> tuple[Keys, Counts]:
        postings = self.tokens.postings
        values = table.take(postings.lexemes, mode="clip")
        if self.words is not None:
            values[~self.words.take(postings.words, mode="clip")] = NONE
        counts = np.bincount(values - NONE, np.diff(postings.offsets), 1)[1:].astype(np.int64)
        seen = np.flatnonzero(counts)
        return keys_of(seen.astype(np.int32)[:, None]), counts[seen]

    def locate(self, keys: Keys) -> tuple[NDArray[np.int32], Cells]:
        """For these ascending keys, a row of values for each, and where they occur."""
        if self.length == 1:
            values = (keys - np.uint64(1)).astype(np.int32)
            return values[:, None], self._locate_values(values)
        table, index = self._table(), Index(keys)
        somewhere = np.zeros(len(keys), np.int64)

        def read(stretch: Stretch) -> Cells:
            own, whole = self._keys(stretch, table)
            places, items = index.find(own)
            positions, items = stretch.positions(places[whole[places]]), items[whole[places]]
            somewhere[items] = positions
            return Cells.at(items, positions, self.tokens.document_starts)

        cells = Cells.joined(in_parallel(read, self._stretches()))
        return self.attribute.at(self.tokens, somewhere[:, None] + np.arange(self.length)), cells

    def _locate_values(self, values: NDArray[np.int32]) -> Cells:
        """The commonest words are a third of all tokens, so each token gets an item, and no position."""
        items = np.zeros(len(self.attribute) + 1, np.int32)  # the last is for NONE
        items[values] = np.arange(1, len(values) + 1)
        table = items[self._table()].astype(np.min_scalar_type(len(values)))

        def read(stretch: Stretch) -> Cells:
            found: NDArray[Any] = stretch.look_up(self.attribute.column, table)
            if self.words is not None:
                found *= stretch.look_up("words", self.words)
            cells = Cells.of(found, *stretch.documents())
            wanted = cells.items > 0
            return Cells(cells.items[wanted] - 1, cells.documents[wanted], cells.counts[wanted])

        return Cells.joined(in_parallel(read, self._stretches()))
