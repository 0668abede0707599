"""Narrowing a search down to the surroundings of a rare token that every match has."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.matcher.conditions import Compiler, Joined, Passes, Test
from ctxdb.core.matcher.tree import Alternative, Pattern, Related, Repeat, Sequence, Token
from ctxdb.core.postings import Positions

# Measured against scanning one token: what an anchor costs, and each token that is gathered around it.
ANCHOR_COST = 25
GATHERING_COST = 5
SENTENCE = 40  # tokens: about the length of the sentence that a random token is in


class Anchor(NamedTuple):
    pairs: NDArray[np.bool_]  # of the postings
    uses: int
    before: float  # the most tokens that a match has on each side of it
    after: float


def narrowed(compiler: Compiler, pattern: Pattern, ranges: Positions) -> Positions:
    """Ranges within `ranges` that hold every match; the same ones, where a scan is quicker."""
    anchor, tokens = _anchor(compiler, pattern), compiler.tokens
    if anchor is None or not len(ranges):
        return ranges
    width = anchor.before + 1 + anchor.after
    if anchor.uses * (ANCHOR_COST + GATHERING_COST * min(width, SENTENCE)) > np.diff(ranges).sum():
        return ranges
    places = tokens.postings.positions(np.flatnonzero(anchor.pairs))
    own = np.searchsorted(ranges[:, 0], places, "right") - 1
    inside = (own >= 0) & (places < ranges[own, 1])
    places, own = places[inside], own[inside]
    if width > SENTENCE:
        sentences = tokens.sentence_at(places)
        return merged(tokens.starts[sentences], tokens.starts[sentences + 1])
    starts = np.maximum(places - int(anchor.before), ranges[own, 0])
    return merged(starts, np.minimum(places + int(anchor.after) + 1, ranges[own, 1]))


def merged(starts: Positions, ends: Positions) -> Positions:
    """Ranges whose starts and ends both ascend, as one wherever they touch."""
    apart = np.ones(len(starts) + 1, np.bool_)
    apart[1:-1] = starts[1:] > ends[:-1]
    return np.stack([starts[apart[:-1]], ends[apart[1:]]], axis=1)


def _anchor(compiler: Compiler, pattern: Pattern) -> Anchor | None:
    found: list[Anchor] = []
    match pattern:
        case Token(condition) if condition:
            pairs = _pairs(compiler, compiler.test(condition))
            return None if pairs is None else Anchor(pairs, _uses(compiler, pairs), 0, 0)
        case Sequence(parts):
            widths = list(map(_longest, parts))
            for place, part in enumerate(parts):
                if anchor := _anchor(compiler, part):
                    found.append(_widened(anchor, sum(widths[:place]), sum(widths[place + 1 :])))
        case Alternative(options) if options:
            found = [anchor for option in options if (anchor := _anchor(compiler, option))]
            if len(found) < len(options):
                return None
            masks, uses, before, after = zip(*found, strict=True)
            return Anchor(np.logical_or.reduce(masks), sum(uses), max(before), max(after))
        case Repeat(part, least, most) if least and (anchor := _anchor(compiler, part)):
            return _widened(anchor, 0, _longest(Repeat(part, 0, most and most - 1)))
        case Related(tokens):
            anchors = (_anchor(compiler, token) for token in tokens)
            found = [_widened(anchor, math.inf, math.inf) for anchor in anchors if anchor]
    return min(found, key=lambda anchor: anchor.uses, default=None)


def _widened(anchor: Anchor, before: float, after: float) -> Anchor:
    return anchor._replace(before=anchor.before + before, after=anchor.after + after)


def _longest(pattern: Pattern) -> float:
    match pattern:
        case Token():
            return 1
        case Sequence(parts):
            return sum(map(_longest, parts))
        case Alternative(options):
            return max(map(_longest, options), default=0)
        case Repeat(part, _, most) if most != 0 and (each := _longest(part)):
            return math.inf if most is None else each * most
    return 0


def _pairs(compiler: Compiler, test: Test) -> NDArray[Any] | None:
    """Those of the postings' pairs that may pass; None where the test rules none out."""
    if isinstance(test, Passes) and not test.label and test.table.column != "labels":
        return test.table.look_up(getattr(compiler.tokens.postings, test.table.column))
    if isinstance(test, Joined) and test.operation is not np.invert:
        known = [pairs for each in test.tests if (pairs := _pairs(compiler, each)) is not None]
        if known and (test.operation is np.bitwise_and or len(known) == len(test.tests)):
            return test.operation.reduce(known)
    return None


def _uses(compiler: Compiler, pairs: NDArray[np.bool_]) -> int:
    return int(compiler.tokens.postings.counts(np.flatnonzero(pairs)).sum())
