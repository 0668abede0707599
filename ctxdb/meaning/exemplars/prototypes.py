"""Prototypes: the centroids of sets of exemplars, and the paper's ways to choose those sets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctxdb.db.store import Store
from ctxdb.meaning.exemplars.dense import centred, commonest
from ctxdb.meaning.exemplars.induction import induce
from ctxdb.meaning.exemplars.two_words import TwoWords, occurrences
from ctxdb.meaning.exemplars.uses import Floats, Ints, Sums, places_in, sample, sums, unit
from ctxdb.meaning.lexicography.collocations import collocates
from ctxdb.meaning.recent import recent
from ctxdb.meaning.words import Known

DIMENSIONS = 10_000
MOST_EXEMPLARS = 8000  # of one word
FEWEST_EXEMPLARS = 20  # in a dynamic prototype
NEIGHBOURS = 100


class Space(NamedTuple):
    """The commonest content words, by ascending id."""

    ids: Ints
    counts: Floats

    def vector(self, entries: Sequence[tuple[int, float]]) -> Floats:
        """From pairs of a word and its value; a word that comes twice keeps the greater."""
        vector, table = np.zeros(len(self.ids)), np.array(entries, float).reshape(-1, 2)
        places = places_in(self.ids, table[:, 0].astype(np.int64))
        np.maximum.at(vector, places[places >= 0], table[places >= 0, 1])
        return vector

    def prototypes(self, counted: Sums, without: Sequence[int]) -> Floats:
        """A row for each group, of max(0, ln(p(c | group) / p(c))) for each word c but those `without`."""
        places = places_in(self.ids, counted.words)
        kept = (places >= 0) & ~np.isin(counted.words, without)
        groups, places, counts = counted.groups[kept], places[kept], counted.counts[kept]
        ratios = counts / np.bincount(groups, counts)[groups] * self.counts.sum() / self.counts[places]
        rows = np.zeros((counted.groups.max(initial=0) + 1, len(self.ids)), np.float32)
        rows[groups, places] = np.log(np.maximum(ratios, 1))
        return rows


def space_of(store: Store) -> Space:
    return Space(*commonest(store, DIMENSIONS))


@recent(1)
def dimension_topics(store: Store) -> Floats:
    return centred(store, "topic", space_of(store).ids)


def as_topic(store: Store, prototype: Floats) -> Floats:
    """The sum of its words' topic vectors, each by its weight, at length 1."""
    return unit(prototype @ dimension_topics(store))


def centroid(store: Store, ids: Ints, without: Sequence[int]) -> Floats:
    return space_of(store).prototypes(sums(store, ids), without)[0]


@recent(160)
def exemplars(store: Store, word: Known) -> Ints:
    return sample(store, word, MOST_EXEMPLARS).ids


@recent(160)
def static(store: Store, word: Known) -> Floats:
    return centroid(store, exemplars(store, word), [word.id])


@recent(160)
def ranked(store: Store, word: Known, other: Known) -> Ints:
    """The word's exemplars by cos(e, the other's collocates) + cos(e, its neighbours)."""
    space = space_of(store)
    neighbours = store.run("queries/phrases.neighbours", word=other.id, most=NEIGHBOURS).fetchall()
    guide = unit(space.vector(collocates(store, other))) + unit(space.vector([(other.id, 1), *neighbours]))
    found = store.binary(
        "queries/phrases.ranked",
        ids=exemplars(store, word).tolist(),
        dimensions=space.ids[space.ids != word.id].tolist(),
        words=space.ids[guide > 0].tolist(),
        weights=guide[guide > 0].tolist(),
    )
    return np.array(found[0][0], np.int64)


@recent(320)
def dynamic(store: Store, word: Known, other: Known, percent: float) -> Floats:
    size = max(FEWEST_EXEMPLARS, math.ceil(len(exemplars(store, word)) * percent / 100))
    return centroid(store, ranked(store, word, other)[:size], [word.id])


@recent(160)
def observed(store: Store, phrase: TwoWords) -> Floats:
    """Zeros if the phrase does not occur."""
    return centroid(store, occurrences(store, phrase).ids, phrase.firsts + phrase.seconds)


@recent(160)
def _sense_sums(store: Store, word: Known) -> Sums:
    found = induce(store, word, "paper", 0)
    return sums(store, found.sample.ids[found.labels >= 0], found.labels[found.labels >= 0])


def sense_prototypes(store: Store, word: Known, most: int) -> Floats:
    """Of the paper's senses, largest first; all of them if `most` is 0."""
    counted = _sense_sums(store, word)
    if most:
        counted = Sums(*(column[counted.groups < most] for column in counted))
    return space_of(store).prototypes(counted, [word.id])


def multi(store: Store, phrase: TwoWords, most: int) -> tuple[Floats, Floats]:
    """The two words' most similar pair of senses."""
    firsts, seconds = (sense_prototypes(store, word, most) for word in (phrase.first, phrase.second))
    row, column = divmod(int((unit(firsts) @ unit(seconds).T).argmax()), len(seconds))
    return firsts[row], seconds[column]


def guided(store: Store, word: Known, phrase: TwoWords, most: int) -> Floats:
    """The sense nearest to the phrase's own occurrences; if it has none, the largest."""
    senses = sense_prototypes(store, word, most)
    return senses[(unit(senses) @ observed(store, phrase)).argmax()]
