"""Prototypes: the centroids of sets of exemplars, and the paper's ways to choose those sets."""

import math
from collections.abc import Sequence

import numpy as np

from ctxdb.arrays import Floats, Ints, unit
from ctxdb.core.collocations import collocates, paired, unpaired
from ctxdb.core.dense import centred
from ctxdb.core.headword import Headword
from ctxdb.core.part import Part
from ctxdb.core.recent import recent
from ctxdb.core.senses import Labelled, labelled
from ctxdb.core.uses import Uses
from ctxdb.core.words import Known, Vocabulary, commonest, neighbours
from ctxdb.db.store import Store
from ctxdb.notes import collect_notes
from ctxdb.parse.words import CONTENT
from ctxdb.questions.phrase.two_words import TwoWords, occurrences

DIMENSIONS = 10_000
MOST_EXEMPLARS = 8000  # of one word
FEWEST_EXEMPLARS = 20  # in a dynamic prototype
NEIGHBOURS = 100


def dimensions(store: Store) -> Vocabulary:
    return commonest(store, DIMENSIONS, CONTENT)


@recent()
def dimension_topics(store: Store) -> Floats:
    return centred(store, "topic", dimensions(store).ids)


def as_topic(store: Store, prototype: Floats) -> Floats:
    """The sum of its words' topic vectors, each by its weight, at length 1."""
    return unit(prototype @ dimension_topics(store))


def one_a_sentence(uses: Uses) -> Uses:
    """An exemplar is a sentence, however often it has the word."""
    return uses[np.unique(uses.sentences(), return_index=True)[1]]


def centroids(store: Store, exemplars: Uses, groups: Ints, without: Sequence[int]) -> Floats:
    """A row for each group, of max(0, ln(p(c | group) / p(c))) for each word c but those `without`."""
    space, near = dimensions(store), exemplars.nearby()
    places = space.places(near.words)
    kept = (places >= 0) & ~np.isin(near.words, without)
    counts = np.zeros((groups.max(initial=0) + 1, len(space.ids)), np.float32)
    np.add.at(counts, (groups[near.uses[kept]], places[kept]), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return np.log(np.maximum(shares * (space.counts.sum() / space.counts).astype(np.float32), 1))


def centroid(store: Store, exemplars: Uses, without: Sequence[int]) -> Floats:
    return centroids(store, exemplars, np.zeros(len(exemplars), np.int64), without)[0]


@recent(160)
def exemplars(store: Store, word: Known, part: Part | None) -> Uses:
    return one_a_sentence(Uses.of_word(store, word).within(part).sample(MOST_EXEMPLARS))


@recent(160)
def static(store: Store, word: Known, part: Part | None) -> Floats:
    return centroid(store, exemplars(store, word, part), [word.id])


def _guide(space: Vocabulary, entries: Sequence[tuple[int, float]]) -> Floats:
    """A unit vector from pairs of a word and its value; a word that comes twice keeps the greater."""
    vector, table = np.zeros(len(space.ids)), np.array(entries, float).reshape(-1, 2)
    places = space.places(table[:, 0].astype(np.int64))
    np.maximum.at(vector, places[places >= 0], table[places >= 0, 1])
    return unit(vector)


@recent(160)
def ranked(store: Store, word: Known, other: Known, part: Part | None) -> Uses:
    """The word's exemplars by cos(e, the other's collocates) + cos(e, its neighbours)."""
    space, found = dimensions(store), exemplars(store, word, part)
    guide = _guide(space, collocates(store, Headword.of(other)))
    guide += _guide(space, [(other.id, 1), *neighbours(store, other, NEIGHBOURS)])
    near = found.nearby()
    places = space.places(near.words)
    kept = (places >= 0) & (near.words != word.id)
    cells, counts = np.unique(paired(near.uses[kept], places[kept]), return_counts=True)
    owners, places = unpaired(cells)
    products, squares = (
        np.bincount(owners, each, len(found)) for each in (counts * guide[places], counts**2)
    )
    return found[np.argsort(-(products / np.sqrt(np.maximum(squares, 1))).astype(np.float32), kind="stable")]


@recent(320)
def dynamic(store: Store, word: Known, other: Known, part: Part | None, percent: float) -> Floats:
    found = ranked(store, word, other, part)
    return centroid(store, found[: max(FEWEST_EXEMPLARS, math.ceil(len(found) * percent / 100))], [word.id])


@recent(160)
def observed(store: Store, phrase: TwoWords) -> Floats:
    """Zeros if the phrase does not occur."""
    found = one_a_sentence(occurrences(store, phrase).sample(MOST_EXEMPLARS))
    return centroid(store, found, phrase.firsts + phrase.seconds)


def sense_prototypes(store: Store, word: Known, part: Part | None, most: int) -> Floats:
    """Of the paper's senses, largest first; all of them if `most` is 0."""
    with collect_notes():
        found = _senses(store, word, part)
    chosen = (found.labels >= 0) & (found.labels < (most or math.inf))
    return centroids(store, found.uses[chosen], found.labels[chosen], [word.id])


@recent(160)
def _senses(store: Store, word: Known, part: Part | None) -> Labelled:
    return labelled(store, Headword.of(word), part, "paper")


def multi(store: Store, phrase: TwoWords, most: int) -> tuple[Floats, Floats]:
    """The two words' most similar pair of senses."""
    firsts, seconds = (
        sense_prototypes(store, word, phrase.part, most) for word in (phrase.first, phrase.second)
    )
    row, column = divmod(int((unit(firsts) @ unit(seconds).T).argmax()), len(seconds))
    return firsts[row], seconds[column]


def guided(store: Store, word: Known, phrase: TwoWords, most: int) -> Floats:
    """The sense nearest to the phrase's own occurrences; if it has none, the largest."""
    senses = sense_prototypes(store, word, phrase.part, most)
    return senses[(unit(senses) @ observed(store, phrase)).argmax()]
