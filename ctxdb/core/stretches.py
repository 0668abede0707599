"""Ranges of the corpus, read as if they stood side by side, a few million tokens at a time."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.postings import Positions, spread
from ctxdb.core.tokens import Tokens

STRETCH = 1 << 22  # tokens: enough that NumPy's calls cost nothing, and its bitsets still fit a core's cache
PIECE = 1 << 16  # `take` first widens its indexes to 64 bits, and these should stay in the cache
LONG_RANGE = 500  # from this mean length on, ranges are quicker sliced than gathered
MOST_THREADS = 8

Item = TypeVar("Item")
Result = TypeVar("Result")


class Stretch:
    """A place is an index into the ranges' tokens, taken together."""

    def __init__(self, tokens: Tokens, ranges: Positions) -> None:
        self.tokens = tokens
        self.ranges = ranges
        self.offsets = np.append(0, np.cumsum(ranges[:, 1] - ranges[:, 0]))  # each range's place, then `size`
        self.size = int(self.offsets[-1])
        self._sliced = len(ranges) == 1 or self.size > LONG_RANGE * len(ranges)

    @cached_property
    def _positions(self) -> Positions:
        return spread(self.ranges[:, 0], np.diff(self.offsets))

    def positions(self, places: NDArray[Any], out: Positions | None = None) -> Positions:
        """Of ascending places."""
        if len(self.ranges) == 1:
            return np.add(places, self.ranges[0, 0], out=out)
        if not self._sliced:
            return self._positions.take(places, mode="clip", out=out)
        counts = np.diff(np.searchsorted(places, self.offsets))
        return np.add(places, np.repeat(self.ranges[:, 0] - self.offsets[:-1], counts), out=out)

    def documents(self) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """The indexes of the documents that it reaches into, range by range, and its tokens in each."""
        first, last = (self.tokens.document_at(bounds) for bounds in (self.ranges - [0, 1]).T)
        found, ranges = spread(first, last - first + 1), self.ranges.repeat(last - first + 1, axis=0)
        starts = self.tokens.document_starts
        return found, np.minimum(starts[found + 1], ranges[:, 1]) - np.maximum(starts[found], ranges[:, 0])

    def read(self, column: str) -> NDArray[Any]:
        array = getattr(self.tokens, column)
        if not self._sliced:
            return array.take(self._positions)
        slices = [array[start:end] for start, end in self.ranges.tolist()]
        return slices[0] if len(slices) == 1 else np.concatenate(slices)

    def look_up(self, column: str, entries: NDArray[Any], *, padded: int = 0) -> NDArray[Any]:
        """For each token the entry of its id, or else the last entry; then zeros, up to that length."""
        ids, found = self.read(column), np.empty(max(self.size, padded), entries.dtype)
        for start in range(0, self.size, PIECE):
            piece = ids[start : start + PIECE]
            entries.take(piece, mode="clip", out=found[start : start + len(piece)])
        found[self.size :] = 0
        return found

    def opening(self, ahead: int = 0) -> NDArray[Any]:
        """For each token, whether a sentence starts at it, or so many tokens after it."""
        if not self._sliced:
            return self.tokens.opens(self._positions + ahead)
        found = []
        for start, end in (self.ranges + ahead).tolist():
            bits = np.unpackbits(self.tokens.openings[start // 8 : end // 8 + 1], bitorder="little")
            found.append(bits[start % 8 :][: end - start])
        return (found[0] if len(found) == 1 else np.concatenate(found)).view(np.bool_)


def whole(tokens: Tokens) -> Positions:
    return np.array([[0, tokens.size]], np.int64)


def stretches(tokens: Tokens, ranges: Positions, *, shorter: int = 1) -> Iterator[Stretch]:
    """The ranges in order, cut only between sentences; so many times `shorter` for work on wide arrays."""
    ranges = ranges[ranges[:, 1] > ranges[:, 0]]
    if not len(ranges):
        return
    ends = np.cumsum(ranges[:, 1] - ranges[:, 0])
    gathered = ends[-1] <= LONG_RANGE * len(ranges)  # which takes a position for each token
    size = STRETCH // max(shorter, 8 * gathered) + 1
    places = np.arange(size, ends[-1], size)
    own = np.searchsorted(ends, places, "right")
    cuts = tokens.starts[tokens.sentence_at(ranges[own, 1] - (ends[own] - places))].tolist()
    for start, end in zip([0, *cuts], [*cuts, tokens.size], strict=True):
        inside = ranges[np.searchsorted(ranges[:, 1], start, "right") : np.searchsorted(ranges[:, 0], end)]
        if start < end and len(inside):
            yield Stretch(tokens, inside.clip(start, end))


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order. NumPy lets go of the interpreter, so threads use all cores."""
    waiting = deque(items)  # each is dropped once it is done, with whatever it holds
    if len(waiting) < 2:
        yield from map(work, waiting)
        return
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        while running or waiting:
            while waiting and len(running) < 3 * threads:  # so that unread results do not pile up
                running.append(pool.submit(work, waiting.popleft()))
            if wait([running[0]], timeout=0.1).done:  # on Windows, Ctrl-C cannot end a wait
                yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
