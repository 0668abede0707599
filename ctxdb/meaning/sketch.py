"""Word sketches: a word's collocates by relation, and what tells two words apart."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ctxdb.db.state import built, question
from ctxdb.db.store import Store
from ctxdb.db.where import Where
from ctxdb.errors import UsageError
from ctxdb.meaning import verbs
from ctxdb.meaning.collocations import (
    MINOR_RELATION,
    Collocation,
    best_collocations,
    collocates,
    counted_collocations,
    given_collocations,
    relation_names,
)
from ctxdb.meaning.context import Words, entries, listed, relations_of
from ctxdb.meaning.headings import heading, is_minor, place_of
from ctxdb.meaning.matches import find_like, find_sentences, first_sentences, sense_sentences
from ctxdb.meaning.parts import Part, part_where
from ctxdb.meaning.search import Search
from ctxdb.meaning.verbs import PATTERN, PATTERN_SENTENCES, PHRASAL, Collocate
from ctxdb.meaning.words import Known, check_top, find_word
from ctxdb.notes import note
from ctxdb.rows import Rows

__all__ = ["Collocate", "Contrast", "collocates", "sketch"]

MOST_SENTENCES = 50_000  # of one word in a part, beyond which a sample is counted
SHARED = 1.0  # logDice: a collocate that is not twice as typical of either word goes with both


@dataclass(frozen=True)
class Contrast:
    """A collocate of two words. The figures of a word that it was never seen with are 0."""

    relation: str
    word: str
    pos: str
    count: int
    logdice: float
    pmi: float
    other_count: int
    other_logdice: float
    other_pmi: float
    difference: float  # in logDice; above 0 for the first word
    favours: str  # one of the two words, or "" for both
    heading: str


@dataclass
class _Source:
    """The collocations of one word: the whole corpus's, or those counted in some of its sentences."""

    store: Store
    word: Known
    part: Part | None
    among: list[int] | None
    uses: int = field(init=False)
    counted: list[Collocation] | None = None

    def __post_init__(self) -> None:
        self.uses = self.word.count
        if self.part or self.among is not None:
            sentences, total = self.sentences(MOST_SENTENCES)
            self.uses = min(total, MOST_SENTENCES)
            if total > self.uses:
                note(
                    f"The counts are of a sample: {self.uses:,} of the {total:,} sentences with {self.word}."
                )
            scale = total / self.uses if total else 1
            self.counted = counted_collocations(self.store, self.word, sentences, scale=scale, part=self.part)

    def sentences(self, most: int) -> tuple[str, int]:
        if self.part or self.among is not None:
            return find_sentences(
                self.store, Search.of(self.word), part=self.part, among=self.among, most=most
            )
        return first_sentences(self.store, self.word, most, graded=False), self.word.count

    def best(self, top: int, relations: list[int] | None, share: float) -> dict[int, list[Collocation]]:
        least = share * self.uses
        found = self.counted
        if found is None:
            found = best_collocations(self.store, self.word, top=top, least=least, relations=relations)
        lists = defaultdict(list)
        for each in sorted(found, key=lambda each: (-each.logdice, -each.count, each.word, each.pos)):
            if each.total >= least and (relations is None or each.relation_id in relations):
                lists[each.relation_id].append(each)
        return {relation: ranked[:top] for relation, ranked in lists.items()}

    def given(self, keys: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Collocation]:
        found = (
            given_collocations(self.store, self.word, list(keys)) if self.counted is None else self.counted
        )
        return {each.key: each for each in found}


@question
def sketch(
    store: Store,
    /,
    word: str,
    other: str | None = None,
    *,
    pos: str | None = None,
    other_pos: str | None = None,
    relation: Words = None,
    where: Where = None,
    sense: int | None = None,
    top: int = 10,
) -> Rows[Any]:
    """The `top` collocates of a word in each relation, by logDice, as `Collocate` rows.

    Relations under 0.5% of its uses are left out, unless `relation` names them or is "all". A verb
    also has rows under the relations "pattern" and "phrasal". `where` and `sense` count some uses only.
    With `other`, `Contrast` rows: in each relation, from the first word's collocates to the other's.
    """
    check_top(top)
    if other is None and other_pos is not None:
        raise UsageError("--other-pos is the part of speech of a second word, which is missing.")
    asked = [name.strip().lower() for names in listed(relation) for name in names.split(",")]
    special = {PATTERN, PHRASAL, "all"}
    named = relations_of(entries(store, {"context": [f"{name}:_" for name in asked if name not in special]}))
    every = not asked or "all" in asked
    relations = None if every else [key for key, name in relation_names(store).items() if name in named]
    share = 0 if asked else MINOR_RELATION

    if pos is None and (other_pos or {PATTERN, PHRASAL} & set(asked)):
        first = find_like(store, word, other_pos or "v")
    else:
        first = find_word(store, word, pos, relations=named)
    part = part_where(store, where)
    source = _Source(store, first, part, sense_sentences(store, first, sense))
    rows: Rows[Any]
    if other is not None:
        second = find_word(store, other, other_pos) if other_pos else find_like(store, other, first.pos)
        rows = Rows(Contrast, _contrasts(source, _Source(store, second, part, None), top, relations, share))
    else:
        rows = Rows(Collocate, _collocates(source, top, relations, share))
        if first.pos == "v" and (every or PHRASAL in asked) and sense is None:
            rows += verbs.phrasal_verbs(store, first, part, built(store).tokens)[:top]
        if first.pos == "v" and (every or PATTERN in asked):
            sentences, total = source.sentences(PATTERN_SENTENCES)
            rows += verbs.patterns(store, first, sentences, sampled=total > PATTERN_SENTENCES)
    if not rows:
        narrowed = " there" if asked or part else ""
        note(
            f"Corpus {store.name!r} has no collocates of {first}{narrowed}; `ctxdb examples` shows its uses."
        )
    return rows


def _in_order(store: Store, totals: dict[int, int]) -> list[tuple[int, str]]:
    names = relation_names(store)
    order = sorted(totals, key=lambda key: (place_of(names[key]), -totals[key], names[key]))
    return [(key, names[key]) for key in order]


def _collocates(source: _Source, top: int, relations: list[int] | None, share: float) -> list[Collocate]:
    lists, word = source.best(top, relations, share), source.word
    return [
        Collocate(
            name,
            c.word,
            c.pos,
            c.count,
            c.logdice,
            c.pmi,
            c.count / c.total,
            heading(name, word.word, word.pos),
        )
        for key, name in _in_order(source.store, {key: ranked[0].total for key, ranked in lists.items()})
        for c in lists[key]
    ]


def _contrasts(
    one: _Source, other: _Source, top: int, relations: list[int] | None, share: float
) -> list[Contrast]:
    """Each word's best collocates take turns, so that the more frequent word does not crowd out the other."""
    lists = [source.best(top, relations, share) for source in (one, other)]
    names = relation_names(one.store)
    chosen: dict[int, dict[int, Collocation]] = {}
    for key in lists[0].keys() | lists[1].keys():
        if relations is None and share and is_minor(names[key]):
            continue
        turns = sorted((rank, side) for side in (0, 1) for rank in range(len(lists[side].get(key, ()))))
        found = {lists[side][key][rank].word_id: lists[side][key][rank] for rank, side in turns}
        chosen[key] = dict(list(found.items())[:top])
    keys = [each.key for found in chosen.values() for each in found.values()]
    figures = one.given(keys), other.given(keys)
    labels = [one.word.word, other.word.word]
    if labels[0] == labels[1]:
        labels = [f"{source.word.word}/{source.word.pos}" for source in (one, other)]
    totals = {key: sum(side[key][0].total for side in lists if key in side) for key in chosen}
    rows = []
    for key, name in _in_order(one.store, totals):
        title = heading(name, " | ".join(labels), one.word.pos)
        block = [
            _contrast(name, c, figures[0].get(c.key), figures[1].get(c.key), labels, title)
            for c in chosen[key].values()
        ]
        rows += sorted(block, key=lambda row: (-row.difference, row.word, row.pos))
    return rows


def _contrast(
    relation: str,
    seen: Collocation,
    one: Collocation | None,
    other: Collocation | None,
    labels: list[str],
    title: str,
) -> Contrast:
    first, second = ((c.count, c.logdice, c.pmi) if c else (0, 0.0, 0.0) for c in (one, other))
    difference = first[1] - second[1]
    if not (one and other):  # logDice may be below 0
        difference = math.copysign(max(seen.logdice, SHARED), 1 if one else -1)
    favours = "" if abs(difference) < SHARED else labels[difference < 0]
    return Contrast(relation, seen.word, seen.pos, *first, *second, difference, favours, title)
