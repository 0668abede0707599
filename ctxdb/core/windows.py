"""The words within some tokens of each use, in its sentence."""

import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ctxdb.arrays import Ints
from ctxdb.core.counting import Counts, runs
from ctxdb.core.stretches import in_parallel
from ctxdb.core.uses import Uses
from ctxdb.errors import UsageError
from ctxdb.parameters import About

Span = Annotated[
    int | str,
    About("So many tokens on each side, or on the left and the right.", "N|LEFT:RIGHT", numbers=True),
]
DEFAULT = "5"
WIDEST = 100
BLOCK = 1 << 17  # uses at a time, whose stretch of the corpus then stays in the cache


class Window(NamedTuple):
    left: int
    right: int

    @classmethod
    def read(cls, typed: str | int) -> "Window":
        """A minus on the left, as in -5:5, is allowed."""
        found = re.fullmatch(r"(?:-?(\d{1,9}) *: *)?\+?(\d{1,9})", str(typed).strip())
        window = cls(int(found[1] or found[2]), int(found[2])) if found else cls(0, 0)
        if not 0 < max(window) <= WIDEST:
            raise UsageError(
                f"--window cannot be {typed!r}; give 1 to {WIDEST} tokens, or LEFT:RIGHT, as in 0:3."
            )
        return window

    def words(self, uses: Uses) -> Iterator[tuple[Ints, Ints]]:
        """For each distance, the indexes of the uses that have a token there, and its word."""
        tokens, sentences = uses.tokens, uses.sentences()
        sides = (
            (uses.first, -1, self.left, uses.first - tokens.starts[sentences]),
            (uses.last, 1, self.right, tokens.starts[sentences + 1] - 1 - uses.last),
        )
        for edge, sign, reach, room in sides:
            for distance in range(1, reach + 1):
                inside = np.flatnonzero(room >= distance)
                yield inside, tokens.words.take(edge.take(inside) + sign * distance)

    def counts(self, uses: Uses, vocabulary: int) -> Counts:
        """How often each word id stands in a window; punctuation is word 0."""

        def count(start: int) -> tuple[Ints, Counts]:
            return runs(
                np.sort(np.concatenate([words for _, words in self.words(uses[start : start + BLOCK])]))
            )

        uses.tokens.fetch("words")
        found = np.zeros(vocabulary, np.int64)
        for words, counts in in_parallel(count, range(0, len(uses), BLOCK)):
            found[words] += counts
        return found

    def having(self, uses: Uses, word_ids: ArrayLike) -> Uses:
        """A use comes once for each such word in its window, as that is counted."""
        return uses[np.sort(np.concatenate([at[np.isin(words, word_ids)] for at, words in self.words(uses)]))]
