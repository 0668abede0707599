"""A page of a concordance that is sorted by the tokens beside each match."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.attributes import attribute
from ctxdb.core.matcher import Hits
from ctxdb.core.tokens import tokens_of
from ctxdb.core.uses import Uses
from ctxdb.db.store import Store

DEPTH = 20  # tokens compared; lines that agree so far stay in the corpus's order
EDGE = -1  # the key past the sentence's edge, which sorts first
FEW = 1000  # lines that are quicker sorted whole than narrowed down

Indexes = NDArray[np.intp]
Keys = Callable[[Indexes, int], NDArray[np.int32]]


def in_order(store: Store, hits: Hits | Uses, by: Literal["left", "right"], start: int, end: int) -> Indexes:
    """Lines `start` to `end`, as indexes into the hits: alphabetically, the nearest token first."""
    tokens, lc = tokens_of(store), attribute(store, "lc")

    def keys(lines: Indexes, depth: int) -> NDArray[np.int32]:
        """Only for lines that have not met the edge at a lesser depth."""
        places = hits.first[lines] - (depth + 1) if by == "left" else hits.last[lines] + (depth + 1)
        outside = tokens.opens(places + 1 if by == "left" else places)
        found = lc.of(tokens.lexemes.take(places, mode="clip"))
        found[outside] = EDGE
        return found

    return _page(keys, np.arange(len(hits)), 0, start, end)


def _page(keys: Keys, lines: Indexes, depth: int, start: int, end: int) -> Indexes:
    """The lines agree in their first `depth` keys. Only the groups that reach into the page are sorted."""
    start, end = max(start, 0), min(end, len(lines))
    if start >= end or depth == DEPTH:
        return lines[start : max(start, end)]
    if len(lines) < FEW + 2 * (end - start):
        return _sorted(keys, lines, depth)[start:end]
    key = keys(lines, depth)
    low, high = np.sort(key)[[start, end - 1]]  # with vector instructions, quicker than two partitions

    def group(value: int) -> Indexes:
        before = int(np.count_nonzero(key < value))
        return _page(
            keys, lines[key == value], DEPTH if value == EDGE else depth + 1, start - before, end - before
        )

    if low == high:
        return group(low)
    return np.concatenate([group(low), _sorted(keys, lines[(low < key) & (key < high)], depth), group(high)])


def _sorted(keys: Keys, lines: Indexes, depth: int) -> Indexes:
    lines = lines.copy()
    tied, groups = np.arange(len(lines)), np.zeros(len(lines), np.int64)
    while len(tied) and depth < DEPTH:
        key = keys(lines[tied], depth)
        both = groups << 32 | key - EDGE
        order = np.argsort(both, kind="stable")
        lines[tied], both = lines[tied[order]], both[order]
        new = np.append(True, both[1:] != both[:-1])
        still = ~(new & np.append(new[1:], True)) & (key[order] != EDGE)
        tied, groups, depth = tied[still], np.cumsum(new)[still], depth + 1
    return lines
