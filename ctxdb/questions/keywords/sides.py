"""The two sides that `keywords` compares, and their exact counts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxdb.arrays import Ints, values_at
from ctxdb.core.collocations import paired, unpaired
from ctxdb.core.headword import Headword
from ctxdb.core.part import Part, whole
from ctxdb.core.recent import recent
from ctxdb.core.selection import uses_of
from ctxdb.core.uses import Uses
from ctxdb.core.words import letters_of, relations_of, vocabulary, word_named
from ctxdb.db.store import Store
from ctxdb.parse.words import CONTENT
from ctxdb.questions.sketch.headings import is_minor

BLOCK = 2000  # items that are weighed at first; each further block is twice the last
SEVERAL_DOCUMENTS = 5
LETTERS = (*CONTENT, "p")
LEXICAL = ("subj", "obj", "mod", "compound", "advmod")  # and the prepositions


class Item(NamedTuple):
    """A word; with a relation, a collocation. Ids differ between corpora, so it has spellings."""

    word: str
    pos: str
    relation: str = ""
    other: str = ""
    other_pos: str = ""


Counts = dict[Item, int]


class _Triples(NamedTuple):
    """Of two content words in a lexical relation."""

    keys: Ints  # ascending
    counts: Ints
    shape: tuple[int, int, int]  # by which a key is a head, a relation and a dependent


@dataclass(frozen=True)
class Side:
    store: Store
    part: Part
    label: str

    @property
    def size(self) -> int:
        """The words that its counts are out of."""
        return int(self.part.frequencies[1:].sum())

    def words(self, pos: str | None) -> Iterator[Counts]:
        """The commonest first, a block at a time."""
        counts = self.part.frequencies
        counts = counts * np.isin(letters_of(self.store)[: len(counts)], [pos] if pos else LETTERS)
        for ids in _commonest_first(counts):
            known = vocabulary(self.store, ids)
            yield dict(
                zip(map(Item, known.words, known.pos.tolist()), counts[known.ids].tolist(), strict=True)
            )

    def collocations(self, pos: str | None) -> Iterator[Counts]:
        keys, counts, shape = self._triples
        if pos:
            counts = counts * (letters_of(self.store)[keys // (shape[1] * shape[2])] == pos)
        for places in _commonest_first(counts):
            yield dict(
                zip(self._items(*np.unravel_index(keys[places], shape)), counts[places].tolist(), strict=True)
            )

    def company(self, word: Headword | None, sense: int | None) -> tuple[Counts, int]:
        """A word's collocations, and the number of its uses that they are out of."""
        if word is None:
            return {}, 0
        uses = uses_of(self.store, word, self.part, sense)
        links = uses.links()
        keys, counts = np.unique(paired(links.relations, links.words), return_counts=True)
        relations, others = unpaired(keys)
        found = zip(self._items(others, relations, others), counts.tolist(), strict=True)
        return {
            item._replace(word=word.word, pos=word.pos): count
            for item, count in found
            if item.other_pos in LETTERS and not is_minor(item.relation)
        }, len(uses)

    def counts(self, items: Sequence[Item]) -> Ints:
        """Of items that are all words, or all collocations."""
        given = json.dumps([item._asdict() for item in items])
        found = np.array(self.store.binary("queries/keywords.look_up", items=given), np.int64).reshape(-1, 4)
        words, relations, others, everywhere = found.T
        if not items or not items[0].relation:
            return self.part.frequencies[words.clip(max=len(self.part.frequencies) - 1)] * (everywhere > 0)
        if 2 * self.part.size > self.part.tokens.size:  # the smaller side is the quicker to count
            return everywhere - self._rest._look_up(words, relations, others)
        return self._look_up(words, relations, others)

    def is_spread(self, item: Item, uses: Uses | None = None) -> bool:
        """False for the habit of one document among several, as a character's name is."""
        if self.part.documents < SEVERAL_DOCUMENTS:
            return True
        word, other = word_named(self.store, item.word, item.pos), word_named(self.store, *item[3:])
        if uses is None:
            assert word
            uses = Uses.of_word(self.store, word).within(self.part)
        if other:
            uses = uses[uses.linked(uses.relations.ids[item.relation], [other.id])]
        return len(set(uses.tokens.document_at(uses.first[[0, -1]]).tolist())) > 1

    @cached_property
    def _rest(self) -> "Side":
        return Side(self.store, self.part.rest, "")

    @property
    def _triples(self) -> _Triples:
        return _triples(self.store, self.part)

    def _look_up(self, words: Ints, relations: Ints, others: Ints) -> Ints:
        keys, counts, shape = self._triples
        return values_at(keys, counts, np.ravel_multi_index((words, relations, others), shape, "clip"))

    def _items(self, words: Ints, relations: Ints, others: Ints) -> Iterator[Item]:
        known, names = vocabulary(self.store, np.append(words, others)), relations_of(self.store).names
        letters = known.pos.tolist()
        for word, relation, other in zip(
            known.places(words).tolist(), relations.tolist(), known.places(others).tolist(), strict=True
        ):
            yield Item(known.words[word], letters[word], names[relation], known.words[other], letters[other])


def side_of(store: Store, part: Part | None, label: str) -> Side:
    return Side(store, part or whole(store), label)


@recent(2)
def _triples(store: Store, part: Part) -> _Triples:
    relations, content = relations_of(store), np.isin(letters_of(store), LETTERS)
    lexical = np.zeros_like(relations.counted)
    lexical[
        [key for key, name in relations.names.items() if key > 0 and (name in LEXICAL or name[:3] == "pp_")]
    ] = 1
    shape, found = (len(content), len(lexical), len(content)), [np.zeros(0, np.int64)]
    for heads, links, dependents in part.triples(lexical):
        both = content.take(heads) & content.take(dependents)
        found.append(np.ravel_multi_index((heads[both], links[both], dependents[both]), shape))
    keys = np.concatenate(found)
    keys.sort()
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return _Triples(keys[firsts], np.diff(firsts, append=len(keys)), shape)


def _commonest_first(counts: Ints) -> Iterator[Ints]:
    """Indexes of the counts above 0. A block ends where the count changes."""
    below, size = int(counts.max(initial=0)) + 1, BLOCK
    histogram = np.cumsum(np.bincount(counts, minlength=1)[::-1])[::-1]  # how many have at least each count
    while below > 1:
        least = max(1, min(below - 1, int(np.count_nonzero(histogram > size))))
        if len(found := np.flatnonzero((counts >= least) & (counts < below))):
            yield found
        below, size = least, 2 * size
