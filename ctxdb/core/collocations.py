"""A headword's collocations, from the built triples or counted in some of its uses.

logDice(w, r, c) = 14 + log2( 2·n(w,r,c) / ( n(w,r,·) + f(c) ) )
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ctxdb.arrays import Floats, Ints, places_in, values_at
from ctxdb.core.headword import Headword
from ctxdb.core.part import Part, whole
from ctxdb.core.recent import recent
from ctxdb.core.selection import uses_of
from ctxdb.core.uses import Uses
from ctxdb.core.words import relations_of, vocabulary
from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT

MINOR_RELATION = 0.005  # of a word's uses
MOST = 2**29  # rows of a relation; more would overflow the statement's integers
BACKGROUND = 2_000_000  # tokens of a part from which PMI takes its marginals

Key = tuple[int, int]  # a relation's id, and a word's


@dataclass(frozen=True)
class Collocation:
    relation_id: int
    word_id: int
    word: str
    pos: str
    count: int
    total: int  # n(w, r, ·)
    logdice: float
    pmi: float

    @property
    def key(self) -> Key:
        return self.relation_id, self.word_id


class Choice(NamedTuple):
    """Which collocations to list."""

    top: int  # in each relation
    relations: list[int] | None = None
    least: float = 0  # n(w, r, ·)
    min_count: int = 1


class Collocations(Protocol):
    size: int  # the uses that they are counted in

    def best(self, choice: Choice) -> list[Collocation]:
        """The `top` of each relation, in any order."""

    def given(self, keys: Sequence[Key]) -> list[Collocation]:
        """Those of these that were seen."""


def log_dice(count: ArrayLike, both: ArrayLike) -> Any:
    return 14 + np.log2(2 * np.asarray(count) / both)


def paired(relations: ArrayLike, words: ArrayLike) -> Ints:
    """One number that sorts by relation and then by word; `unpaired` takes it apart."""
    return (np.asarray(relations, np.int64) << 32) + np.asarray(words)


def unpaired(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def collocations(
    store: Store, headword: Headword, part: Part | None = None, sense: int | None = None
) -> Collocations:
    if headword.phrase is None and part is None and sense is None:
        return _Built(store, headword.head.id, headword.count)
    undivided = None if sense is None else uses_of(store, headword, part)
    return _Counted(store, uses_of(store, headword, part, sense), part, undivided)


def by_relation(found: Sequence[Collocation], top: int) -> dict[int, list[Collocation]]:
    lists = defaultdict(list)
    for each in sorted(found, key=lambda each: (-each.logdice, -each.count, each.word, each.pos)):
        lists[each.relation_id].append(each)
    return {relation: ranked[:top] for relation, ranked in lists.items()}


def collocates(store: Store, headword: Headword, *, top: int = 50) -> list[tuple[int, float]]:
    """(word id, logDice) of the content words among the `top` of each main relation, best first."""
    found = collocations(store, headword).best(Choice(top, least=MINOR_RELATION * headword.count))
    best: dict[int, float] = {}
    for each in sorted(found, key=lambda each: (-each.logdice, each.word, each.pos)):
        if each.pos in CONTENT and each.word_id != headword.head.id:
            best.setdefault(each.word_id, each.logdice)
    return list(best.items())


@dataclass
class _Built:
    store: Store
    word: int
    size: int

    def best(self, choice: Choice) -> list[Collocation]:
        bounded = choice._replace(top=min(choice.top, MOST), min_count=min(choice.min_count, MOST))
        return self.store.rows(Collocation, "queries/collocations.best", word=self.word, **bounded._asdict())

    def given(self, keys: Sequence[Key]) -> list[Collocation]:
        relations, words = ([key[side] for key in keys] for side in (0, 1))
        return self.store.rows(
            Collocation, "queries/collocations.given", word=self.word, relations=relations, words=words
        )


class _Counted:
    """Against the part's own frequencies, as if it were the corpus."""

    def __init__(self, store: Store, uses: Uses, part: Part | None, undivided: Uses | None) -> None:
        """A sense's logDice has the totals of the `undivided` word, or it would favour whatever is rare."""
        self._store, self._part, self.size = store, part, len(uses)
        links = uses.links()
        self._keys, self._counts = np.unique(paired(links.relations, links.words), return_counts=True)
        self._relations, self._words = unpaired(self._keys)
        self._totals = values_at(*np.unique(links.relations, return_counts=True), self._relations)
        self._undivided = undivided

    @cached_property
    def _scores(self) -> Floats:
        totals = self._totals
        if self._undivided is not None:
            totals = values_at(
                *np.unique(self._undivided.links().relations, return_counts=True), self._relations
            )
        return log_dice(self._counts, totals + (self._part or whole(self._store)).frequencies[self._words])

    def best(self, choice: Choice) -> list[Collocation]:
        wanted = (self._totals >= choice.least) & (self._counts >= choice.min_count)
        if choice.relations is not None:
            wanted &= np.isin(self._relations, choice.relations)
        places = np.flatnonzero(wanted)
        places = places[np.lexsort((-self._scores[places], self._relations[places]))]
        relations, scores = self._relations[places], self._scores[places]
        starts, ends = (relations.searchsorted(relations, side) for side in ("left", "right"))
        bar = scores[np.minimum(starts + min(choice.top, MOST), ends) - 1]  # the spelling settles ties
        found = by_relation(self._rows(places[scores >= bar]), choice.top)
        return [each for ranked in found.values() for each in ranked]

    def given(self, keys: Sequence[Key]) -> list[Collocation]:
        places = places_in(self._keys, paired(*np.array(keys, np.int64).reshape(-1, 2).T))
        return self._rows(places[places >= 0])

    def _rows(self, places: Ints) -> list[Collocation]:
        relations, words, counts, totals = (
            each[places] for each in (self._relations, self._words, self._counts, self._totals)
        )
        others, everything = marginals(self._store, self._part, relations, words)
        pmis = np.log(counts * np.maximum(everything, totals) / (totals * np.maximum(others, counts)))
        known = vocabulary(self._store, words)
        figures = (
            each.tolist() for each in (known.places(words), counts, totals, self._scores[places], pmis)
        )
        return [
            Collocation(relation, word, known.words[place], str(known.pos[place]), *rest)
            for relation, word, place, *rest in zip(relations.tolist(), words.tolist(), *figures, strict=True)
        ]


def marginals(store: Store, part: Part | None, relations: Ints, words: Ints) -> tuple[Floats, Floats]:
    """n(·, r, c) and n(·, r, ·) for each relation and collocate."""
    if part is None:
        rows = store.binary(
            "queries/collocations.marginals", relations=relations.tolist(), words=words.tolist()
        )
        others, everything = np.array(rows, float).reshape(-1, 2).T
        return others, everything
    if part.size > BACKGROUND:
        note(f"PMI takes the collocates' totals from a sample: {BACKGROUND:,} of {part.size:,} tokens.")
    keys, counts = _background(store, part)
    return values_at(keys, counts, paired(relations, words)), values_at(
        keys, counts, paired(abs(relations), 0)
    )


@recent(4)
def _background(store: Store, part: Part) -> tuple[Ints, Floats]:
    """n(·, r, c) by (r, c), where word 0 stands for every word."""
    sample = part.sample(BACKGROUND)
    found: list[Ints] = [np.zeros(0, np.int64)]
    for heads, relations, dependents in sample.triples(relations_of(store).counted):
        found += [paired(relations, dependents), paired(-relations, heads), paired(relations, 0)]
    keys, counts = np.unique(np.concatenate(found), return_counts=True)
    return keys, counts * (part.size / max(sample.size, 1))
