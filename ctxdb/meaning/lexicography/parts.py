"""A part of a corpus, as ranges of sentence ids."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.db.where import Where, documents_where
from ctxdb.errors import NotFoundError

REMEMBERED_PARTS = 8


def array_text(ids: Iterable[int]) -> str:
    """A list as the server reads it; many times quicker than the driver's way for a long one."""
    return "{" + ",".join(map(str, ids)) + "}"


@dataclass(frozen=True, eq=False)  # a quick key for what is remembered of it
class Part:
    ranges: Sequence[tuple[int, int]]  # ascending, each without its upper end
    last_sentence: int  # of the build

    @cached_property
    def size(self) -> int:
        return sum(end - start for start, end in self.ranges)

    @cached_property
    def multirange(self) -> str:
        return "{" + ",".join(f"[{start},{end})" for start, end in self.ranges) + "}"

    @cached_property
    def rest(self) -> "Part":
        bounds = [1, *(bound for pair in self.ranges for bound in pair), self.last_sentence + 1]
        gaps = zip(bounds[::2], bounds[1::2], strict=True)
        return Part([(start, end) for start, end in gaps if start < end], self.last_sentence)

    def sample(self, most: int) -> list[int]:
        """All of its sentence ids, or `most` of them from evenly spaced stretches."""
        starts, ends = np.array(self.ranges, np.int64).reshape(-1, 2).T
        places = np.arange(min(most, self.size))
        if self.size > most:
            # A random place in each stretch, or records of a fixed length could all give the same line.
            bounds = np.arange(most + 1) * self.size // most
            places = np.random.default_rng(0).integers(bounds[:-1], bounds[1:])
        passed = np.cumsum(ends - starts)
        return list((places + (ends - passed)[np.searchsorted(passed, places, side="right")]).tolist())


def whole(store: Store) -> Part:
    return Part([], built(store).last_sentence).rest


def part_where(store: Store, where: Where) -> Part | None:
    """The built sentences of the documents that meet `where`; None without a condition."""
    if not where:
        return None
    return _remembered(store, where)


def stored_part(store: Store) -> Part | None:
    """What is left, if documents have been removed since the build."""
    _, removals = store.binary("queries/parts.changes")[0]
    return None if removals == built(store).removals else _remembered(store, None)


def _remembered(store: Store, where: Where) -> Part:
    parts: dict[object, Part] = store.cache.setdefault(Part, {})
    key = (store.value("queries/parts.changes"), repr(where))
    if key not in parts:
        documents, last = documents_where(store, where), built(store).last_sentence
        if documents == []:
            raise NotFoundError(
                f"No document of corpus {store.name!r} meets {described(where)}. "
                "`ctxdb sql 'SELECT name, metadata FROM documents'` shows their fields."
            )
        if len(parts) >= REMEMBERED_PARTS:
            del parts[next(iter(parts))]
        ids = None if documents is None else array_text(documents)
        parts[key] = Part(store.binary("queries/parts.ranges", documents=ids, last_sentence=last), last)
    return parts[key]


def described(where: Where) -> str:
    return " and ".join(where) if isinstance(where, list | tuple) else str(where)
