"""A token's form, lemma and tags as numbers, whose order is the alphabet's."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ctxdb.collation import sort_key
from ctxdb.core.postings import Positions
from ctxdb.core.tokens import Tokens
from ctxdb.db.store import Store

Name = Literal["word", "lc", "lemma", "lemma_lc", "upos", "tag", "deprel", "feats"]
NAMES: tuple[Name, ...] = get_args(Name)
LAST_CHARACTER = "\U0010ffff"


class Attribute:
    """Its values are numbered from 0, which is the empty text."""

    def __init__(self, name: Name, lines: bytes, ids: bytes) -> None:
        self.column = "labels" if name == "deprel" else "lexemes"  # the array of `Tokens` that decides it
        self.ids = np.frombuffer(ids, "<i4")  # the value of each id in that array
        self._lines = lines

    @cached_property
    def _starts(self) -> NDArray[np.intp]:
        return np.append(0, np.flatnonzero(np.frombuffer(self._lines, np.uint8) == ord("\n")) + 1)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def at(self, tokens: Tokens, positions: Positions) -> NDArray[np.int32]:
        return self.of(getattr(tokens, self.column).take(positions))

    def of(self, ids: NDArray[Any]) -> NDArray[np.int32]:
        """The values of these lexemes or labels. Clipped, for one that is being removed at this moment."""
        return self.ids.take(ids, mode="clip")

    def text(self, value: int) -> str:
        return self._lines[self._starts[value] : self._starts[value + 1] - 1].decode()

    def texts(self, values: range) -> list[str]:
        return self._lines[self._starts[values.start] : self._starts[values.stop]].decode().split("\n")[:-1]

    def like(self, text: str, *, prefix: bool = False) -> range:
        """The values that are this text, or start with it, if case and accents are ignored."""
        key = sort_key(text)
        if prefix and key == sort_key(""):
            return range(len(self))
        return range(self._place(key), self._place(key + (LAST_CHARACTER if prefix else "\0")))

    def equal(self, text: str) -> Iterator[int]:
        """The value that is this very text, if there is one."""
        return (value for value in self.like(text) if self.text(value) == text)

    def _place(self, key: str) -> int:
        return bisect_left(range(len(self)), key, key=lambda value: sort_key(self.text(value)))


def attribute(store: Store, name: Name) -> Attribute:
    """Within a question."""
    if (Attribute, name) not in store.cache:
        store.cache[Attribute, name] = Attribute(
            name, *store.binary("queries/patterns.attribute", name=name)[0]
        )
    return store.cache[Attribute, name]
