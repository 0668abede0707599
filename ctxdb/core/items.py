"""What a frequency list counts a use under: its own tokens, or one beside it, in some attribute."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ctxdb.arrays import Ints
from ctxdb.core.attributes import NAMES, Attribute, Name, attribute
from ctxdb.core.counting import Cells, Index, Keys, commonest, extended, tallies
from ctxdb.core.ngrams import NONE, Ngrams, word_values
from ctxdb.core.postings import Positions
from ctxdb.core.stretches import in_parallel
from ctxdb.core.uses import Uses
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.parse.words import fold

# Outside patterns a form and a lemma are in lower case, as in the views `forms` and `words`.
ATTRIBUTES: dict[str, Name] = {name: name for name in NAMES} | {"form": "lc", "lemma": "lemma_lc"}
FARTHEST = 50  # tokens from a use
BLOCK = 1 << 18  # uses at a time, so that their keys stay in a core's cache
SORTED_TOKENS = 8  # of an item, by which those of one count are put in alphabetical order


class By(NamedTuple):
    name: Name
    offset: int  # negative before the use, positive after it; 0 for its own tokens

    @classmethod
    def read(cls, typed: str) -> "By | None":
        """From `lemma` or `-1:lemma`; None if it names no attribute."""
        found = re.fullmatch(r"(?:([-+]?\d{1,9}):)?(\w+)", typed.strip())
        if found and found[2] in ATTRIBUTES:
            if abs(offset := int(found[1] or 0)) > FARTHEST:
                raise UsageError(f"{typed!r} is too far from the hit; the most is {FARTHEST} tokens.")
            return cls(ATTRIBUTES[found[2]], offset)
        if found and found[1]:
            raise UsageError(f"A token has no {found[2]!r}; choose from {', '.join(ATTRIBUTES)}.")
        return None


class Listed(NamedTuple):
    """Items, the commonest first."""

    items: list[list[str]]
    cells: Cells


def within_sentence(uses: Uses, offset: int) -> Ints:
    """The indexes of those that have a token so far before (negative) or after them."""
    edge, inside = uses.first + 1 if offset < 0 else uses.last, np.ones(len(uses), np.bool_)
    for step in range(offset, 0) if offset < 0 else range(1, offset + 1):
        inside &= ~uses.tokens.opens((edge + step).clip(0, uses.tokens.size))
    return np.flatnonzero(inside)


def neighbours(uses: Uses, offset: int) -> tuple[Ints, Uses]:
    """The indexes of those that have such a token, and those tokens."""
    kept = within_sentence(uses, offset)
    at = (uses.first if offset < 0 else uses.last)[kept] + offset
    return kept, Uses(uses.tokens, uses.relations, at, at, at)


def clusters(store: Store, uses: Uses, name: Name, length: int) -> Uses:
    """The n-grams that hold a whole use."""
    tokens, table = uses.tokens, word_values(uses.tokens, attribute(store, name))
    column = getattr(tokens, attribute(store, name).column)
    room = length - 1 - (uses.last - uses.first)
    first = np.sort(np.concatenate([uses.first[room >= before] - before for before in range(length)]))
    first = first[(np.diff(first, prepend=-1) > 0) & (first >= 0) & (first + length <= tokens.size)]
    for ahead in range(length):
        first = first[table.take(column.take(first + ahead), mode="clip") != NONE]
        first = first[~tokens.opens(first + ahead)] if ahead else first
    return Uses(tokens, uses.relations, first, first + length - 1, first)


def list_uses(store: Store, uses: Uses, name: Name, most: int, least: int) -> Listed:
    """By their own tokens."""
    values = attribute(store, name)
    keys = _keys(uses, values)
    index = Index(commonest(tallies(keys.copy()), most, least)[0])
    example = np.zeros(len(index.keys), np.int64)

    def locate(start: int) -> Cells:
        found, items = index.find(keys[start : start + BLOCK])
        example[items] = found + start
        starts = uses.tokens.document_starts
        # The tokens after some uses may be out of order, but never leave their sentence.
        return Cells.at(items, uses.first[found + start], starts)

    cells = Cells.joined(in_parallel(locate, range(0, len(uses), BLOCK)))
    rows = np.full((len(example), SORTED_TOKENS), NONE, np.int32)
    for column, (indexes, positions) in zip(rows.T, _own_tokens(uses[example]), strict=False):
        column[indexes] = values.at(uses.tokens, positions)
    order, cells = _ranked(rows, cells, most)
    items: list[list[str]] = [[] for _ in order]
    for indexes, positions in _own_tokens(uses[example[order]]):
        for item, value in zip(
            np.arange(len(order))[indexes], values.at(uses.tokens, positions), strict=True
        ):
            items[item].append(values.text(value))
    return Listed(items, cells)


def list_ngrams(ngrams: Ngrams, most: int, least: int) -> Listed:
    keys, _ = commonest(ngrams.tallies(), most, least)
    rows, cells = ngrams.locate(keys)
    order, cells = _ranked(rows, cells, most)
    return Listed([list(map(ngrams.attribute.text, row)) for row in rows[order].tolist()], cells)


def with_item(store: Store, uses: Uses, condition: str) -> Uses:
    """From `BY=ITEM`: those that a frequency list counts under that item."""
    typed, equals, item = condition.partition("=")
    if not equals or (by := By.read(typed)) is None:
        raise UsageError(f"--having cannot be {condition!r}; write it as form=charged, or -1:lemma=heavy.")
    kept, counted = neighbours(uses, by.offset) if by.offset else (np.arange(len(uses)), uses)
    values = attribute(store, by.name)
    keys = _keys(counted, values)
    wanted = _keys_spelled(values, fold(item) if by.name.endswith("lc") else item)
    return uses[kept[np.isin(keys, wanted, kind="sort")]]  # NumPy 2.0's other kind overflows on such keys


def _keys_spelled(values: Attribute, text: str) -> Keys:
    """Of each way to cut it into values, as a token may have a space in it."""
    pieces = text.split(" ")
    before = [np.zeros(1, np.uint64)]  # the keys of so many pieces
    for end in range(1, len(pieces) + 1):
        found = [np.zeros(0, np.uint64)]
        for start in range(max(end - SORTED_TOKENS, 0), end):
            same = values.equal(" ".join(pieces[start:end]))
            found += [extended(before[start].copy(), np.array([value], np.int32)) for value in same]
        before.append(np.concatenate(found)[:1000])
    return before[-1]


def _ranked(rows: Ints, cells: Cells, most: int) -> tuple[Ints, Cells]:
    """The first `most` by count and then by the alphabet, and their cells under their ranks."""
    order = np.lexsort([*rows.T[::-1], -cells.totals(len(rows))])[:most]
    ranks = np.full(len(rows), NONE)
    ranks[order] = np.arange(len(order))
    kept = ranks[cells.items] != NONE
    return order, Cells(ranks[cells.items[kept]], cells.documents[kept], cells.counts[kept])


def _keys(uses: Uses, values: Attribute) -> Keys:
    keys = np.zeros(len(uses), np.uint64)

    def fill(start: int) -> None:
        own = keys[start : start + BLOCK]
        for indexes, positions in _own_tokens(uses[start : start + BLOCK]):
            own[indexes] = extended(own[indexes], values.at(uses.tokens, positions))

    uses.tokens.fetch(values.column)
    list(in_parallel(fill, range(0, len(uses), BLOCK)))
    return keys


def _own_tokens(uses: Uses) -> Iterator[tuple[Any, Positions]]:
    """Token by token: the uses that have one there, as indexes or a slice, and its positions."""
    if uses.members is not None:
        yield from ((slice(None), column) for column in uses.members.T)
        return
    yield slice(None), uses.first
    indexes, ahead = np.flatnonzero(uses.last > uses.first), 1
    while len(indexes):
        positions = uses.first[indexes] + ahead
        own = slice(None) if uses.gaps is None else uses.own(indexes, positions)
        yield indexes[own], positions[own]
        indexes, ahead = indexes[positions < uses.last[indexes]], ahead + 1
