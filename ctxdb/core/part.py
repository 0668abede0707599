"""A part of a corpus: some of its sentences, as ranges of positions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ctxdb.arrays import Ints, places_in
from ctxdb.core.postings import Positions
from ctxdb.core.recent import recent
from ctxdb.core.stretches import Result, Stretch, in_parallel, stretches
from ctxdb.core.tokens import Tokens, tokens_of
from ctxdb.db import where as conditions
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError
from ctxdb.parameters import About

Where = Annotated[
    conditions.Where, About("Only these documents: year=2020, year=2019..2021, year>=2020.", "FIELD=VALUE")
]
REMEMBERED_PARTS = 8


@dataclass(frozen=True, eq=False)
class Part:
    tokens: Tokens
    ranges: Positions  # a row for each: its start, and its end; ascending

    @classmethod
    def of_units(cls, tokens: Tokens, starts: Positions, chosen: Ints) -> "Part":
        """Of sentences or documents, by their ascending indexes into `starts`."""
        opens = np.diff(chosen, prepend=-2) > 1
        closes = np.diff(chosen, append=len(starts) + 1) > 1
        return cls(tokens, np.stack([starts[chosen[opens]], starts[chosen[closes] + 1]], axis=1))

    @classmethod
    def around(cls, tokens: Tokens, positions: Positions) -> "Part":
        """The sentences that hold these ascending positions."""
        return cls.of_units(tokens, tokens.starts, tokens.sentence_at(positions))

    @cached_property
    def size(self) -> int:
        return int(np.diff(self.ranges).sum())

    @cached_property
    def rest(self) -> "Part":
        gaps = np.concatenate([[0], self.ranges.ravel(), [self.tokens.size]]).reshape(-1, 2)
        return Part(self.tokens, gaps[gaps[:, 0] < gaps[:, 1]])

    @cached_property
    def documents(self) -> int:
        first, last = (self.tokens.document_at(bounds) for bounds in (self.ranges - [0, 1]).T)
        return int((last - first + 1).sum())

    @cached_property
    def frequencies(self) -> NDArray[np.int64]:
        """Of each word, by its id; punctuation is word 0."""
        postings = self.tokens.postings
        everywhere = np.bincount(postings.words, np.diff(postings.offsets), 1).astype(np.int64)
        if 2 * self.size > self.tokens.size:
            return everywhere - self.rest.frequencies
        self.tokens.fetch("words")
        own = in_parallel(
            lambda stretch: np.bincount(stretch.read("words"), minlength=len(everywhere)),
            stretches(self.tokens, self.ranges, shorter=2),
        )
        return sum(own, np.zeros_like(everywhere))

    def triples(self, counted: NDArray[np.bool_]) -> Iterator[tuple[Ints, Ints, Ints]]:
        """The heads, relations and dependents of its edges, in the relations whose ids are `counted`."""
        return self.map_triples(counted, lambda *triples: (triples[0], triples[1], triples[2]))

    def map_triples(
        self, counted: NDArray[np.bool_], work: Callable[[Ints, Ints, Ints], Result]
    ) -> Iterator[Result]:
        """What `work` makes of them, a stretch at a time, on all cores."""

        def read(stretch: Stretch) -> Result:  # whole sentences, so `heads` still holds
            words, below = stretch.read("words"), np.flatnonzero(stretch.look_up("relations", counted))
            above, dependents = words.take(below + stretch.read("heads").take(below)), words.take(below)
            both = np.flatnonzero((above > 0) & (dependents > 0))
            return work(
                above.take(both), stretch.read("relations").take(below.take(both)), dependents.take(both)
            )

        self.tokens.fetch("words", "heads", "relations")
        return in_parallel(read, stretches(self.tokens, self.ranges, shorter=8))

    def sample(self, most: int) -> "Part":
        """About `most` of its tokens: whole sentences, from all over it."""
        if self.size <= most:
            return self
        sentences = self.tokens.starts.searchsorted(self.ranges)
        passed = np.cumsum(np.diff(sentences))
        places = np.sort(np.random.default_rng(0).choice(passed[-1], passed[-1] * most // self.size, False))
        chosen = places + (sentences[:, 1] - passed)[passed.searchsorted(places, "right")]
        return Part.of_units(self.tokens, self.tokens.starts, chosen)


def part_where(store: Store, where: conditions.Where) -> Part | None:
    """The documents that meet `where`; None without a condition."""
    if not where:
        return None
    tokens = tokens_of(store)
    parts: dict[object, Part] = store.cache.setdefault(Part, {})
    key = (tokens, store.value("queries/words.revision"), repr(where))
    if key not in parts:
        documents = conditions.documents_where(store, where)
        if not documents:
            raise NotFoundError(f"No document of corpus {store.name!r} meets {described(where)}.")
        if len(parts) >= REMEMBERED_PARTS:
            del parts[next(iter(parts))]
        order = np.argsort(tokens.document_ids)
        chosen = places_in(tokens.document_ids[order], documents)  # not those that the build lacks
        parts[key] = Part.of_units(tokens, tokens.document_starts, np.sort(order[chosen[chosen >= 0]]))
    return parts[key]


def whole(store: Store) -> Part:
    return _whole(store, tokens_of(store))


@recent()
def _whole(_: Store, tokens: Tokens) -> Part:
    return Part(tokens, np.array([[0, tokens.size]]))


def described(where: conditions.Where) -> str:
    if isinstance(where, Mapping):
        return " and ".join(f"{field}={value}" for field, value in where.items())
    return where if isinstance(where, str) else " and ".join(where or ())
