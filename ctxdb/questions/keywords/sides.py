"""The two sides that `keywords` compares, and their exact counts."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxdb.arrays import Ints, values_at
from ctxdb.core.collocations import paired, unpaired
from ctxdb.core.counting import runs
from ctxdb.core.headword import Headword
from ctxdb.core.part import Part, whole
from ctxdb.core.recent import recent
from ctxdb.core.selection import uses_of
from ctxdb.core.stretches import in_parallel
from ctxdb.core.uses import Uses
from ctxdb.core.words import letters_of, relations_of, vocabulary, word_named
from ctxdb.db.store import Store
from ctxdb.parse.words import CONTENT
from ctxdb.questions.sketch.headings import is_minor

BLOCK = 2000  # items that are weighed at first; each further block is twice the last
SEVERAL_DOCUMENTS = 5
LINKED_USES = 50_000  # whose links one thread finds at a time
FEW_USES = 2000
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


class Company(NamedTuple):
    """A word's collocations on one side."""

    counts: Counts
    uses: int  # that they are out of
    is_spread: Callable[[Item], bool]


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
    rest_of: "Side | None" = None  # the other side, if this is all the rest of its corpus

    @property
    def size(self) -> int:
        """The words that its counts are out of."""
        return int(self.part.frequencies[1:].sum())

    def words(self, pos: str | None) -> Iterator[Counts]:
        """The commonest first, a block at a time."""
        counts = self.part.frequencies
        counts = counts * np.isin(letters_of(self.store)[: len(counts)], [pos] if pos else LETTERS)
        for ids in commonest_first(counts):
            known = vocabulary(self.store, ids)
            yield dict(
                zip(map(Item, known.words, known.pos.tolist()), counts[known.ids].tolist(), strict=True)
            )

    def collocations(self, pos: str | None) -> Iterator[Counts]:
        keys, counts, shape = self._triples
        if pos:
            counts = counts * (letters_of(self.store)[keys // (shape[1] * shape[2])] == pos)
        for places in commonest_first(counts):
            yield dict(
                zip(self._items(*np.unravel_index(keys[places], shape)), counts[places].tolist(), strict=True)
            )

    def company(self, word: Headword | None, sense: int | None) -> Company:
        if word is None:
            return Company({}, 0, bool)
        uses, relations = uses_of(self.store, word, self.part, sense), relations_of(self.store)
        content = np.isin(letters_of(self.store), LETTERS)
        major = np.zeros(2 * len(relations.counted), np.bool_)  # an inverse's id counts from the end
        major[[key for key, name in relations.names.items() if not is_minor(name)]] = True

        def linked(start: int) -> tuple[Ints, Ints]:
            links = uses[start : start + LINKED_USES].links()
            kept = np.flatnonzero(content.take(links.words) & major.take(links.relations))
            return paired(links.relations[kept], links.words[kept]), links.uses[kept] + start

        uses.tokens.fetch("words", "heads", "relations")
        blocks = in_parallel(linked, range(0, len(uses) or 1, LINKED_USES))
        every, owners = map(np.concatenate, zip(*blocks, strict=True))
        keys, counts = runs(np.sort(every))
        ids, others = unpaired(keys)
        known = vocabulary(self.store, others)
        places, letters = known.places(others).tolist(), known.pos.tolist()
        items = [
            Item(word.word, word.pos, relations.names[relation], known.words[place], letters[place])
            for relation, place in zip(ids.tolist(), places, strict=True)
        ]
        key_of = dict(zip(items, keys.tolist(), strict=True))
        return Company(
            dict(zip(items, counts.tolist(), strict=True)),
            len(uses),
            lambda item: self._in_several(uses.first[owners[every == key_of[item]]]),
        )

    def counts(self, items: Sequence[Item]) -> Ints:
        """Of items that are all words, or all collocations."""
        given = json.dumps([item._asdict() for item in items])
        found = np.array(self.store.binary("queries/keywords.look_up", items=given), np.int64).reshape(-1, 4)
        words, relations, others, everywhere = found.T
        if not items or not items[0].relation:
            return self.part.frequencies[words.clip(max=len(self.part.frequencies) - 1)] * (everywhere > 0)
        if self.rest_of:  # which has been counted already
            return everywhere - self.rest_of._look_up(words, relations, others)
        if 2 * self.part.size > self.part.tokens.size:  # the smaller side is the quicker to count
            return everywhere - self._rest._look_up(words, relations, others)
        return self._look_up(words, relations, others)

    def is_spread(self, item: Item) -> bool:
        """False for the habit of one document among several, as a character's name is."""
        word, other = word_named(self.store, item.word, item.pos), word_named(self.store, *item[3:])
        assert word
        uses = Uses.of_word(self.store, word).within(self.part)
        if not other:
            return self._in_several(uses.first)
        relation = uses.relations.ids[item.relation]
        few = uses.sample(FEW_USES)  # they mostly settle it
        return any(self._in_several(each.first[each.linked(relation, [other.id])]) for each in (few, uses))

    def _in_several(self, positions: Ints) -> bool:
        if self.part.documents < SEVERAL_DOCUMENTS:
            return True
        ends = [positions.min(), positions.max()] if len(positions) else []
        return len(set(self.part.tokens.document_at(ends).tolist())) > 1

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
    shape = (len(content), len(lexical), len(content))

    def keys_of(heads: Ints, links: Ints, dependents: Ints) -> Ints:
        keys = (heads.astype(np.int64) * shape[1] + links) * shape[2] + dependents
        return keys.take(np.flatnonzero(content.take(heads) & content.take(dependents)))

    keys = np.concatenate([np.zeros(0, np.int64), *part.map_triples(lexical, keys_of)])
    keys.sort()
    return _Triples(*runs(keys), shape)


def commonest_first(counts: Ints) -> Iterator[Ints]:
    """Indexes of the counts above 0. A block ends where the count changes."""
    below, size = int(counts.max(initial=0)) + 1, BLOCK
    histogram = np.cumsum(np.bincount(counts, minlength=1)[::-1])[::-1]  # how many have at least each count
    while below > 1:
        least = max(1, min(below - 1, int(np.count_nonzero(histogram > size))))
        if len(found := np.flatnonzero((counts >= least) & (counts < below))):
            yield found
        below, size = least, 2 * size
