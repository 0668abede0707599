"""Inducing a word's senses from a sample of its sentences, by either method."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError
from ctxdb.meaning.exemplars import whispers
from ctxdb.meaning.exemplars.clustering import by_size, groups, totals
from ctxdb.meaning.exemplars.dense import centred
from ctxdb.meaning.exemplars.sense_space import MEANING, SenseSpace
from ctxdb.meaning.exemplars.uses import (
    Contexts,
    Floats,
    Ints,
    Sample,
    Vocabulary,
    contexts_in_corpus,
    sample,
    sums,
    unit,
    vocabulary,
)
from ctxdb.meaning.recent import recent
from ctxdb.meaning.words import Known

METHODS = ("contexts", "paper")
MOST_SENTENCES = {"contexts": 5000, "paper": 4000}

Closeness = Callable[[Contexts], Floats]  # of each use to each sense


@dataclass(frozen=True)
class Induction:
    sample: Sample
    contexts: Contexts
    vocabulary: Vocabulary  # of the contexts
    labels: Ints  # each sentence's sense, from 0 by falling size; -1 if it has none
    typicality: Floats  # its closeness to that sense
    closeness: Closeness


class _Clusters(NamedTuple):
    labels: Ints
    typicality: Floats
    closeness: Closeness


@recent(8)
def induce(store: Store, word: Known, method: str, seed: int) -> Induction:
    chosen = sample(store, word, MOST_SENTENCES[method], seed)
    if not len(chosen.ids):
        raise NotFoundError(f"No counted sentence of corpus {store.name!r} holds {word}.")
    contexts = contexts_in_corpus(store, word, chosen.ids)
    known = vocabulary(store, contexts.words)
    if method == "paper":
        clusters = _by_graph(store, word, chosen, contexts, known, seed)
    else:
        clusters = _by_contexts(store, word, contexts, known, seed)
    return Induction(chosen, contexts, known, *clusters)


def _by_graph(
    store: Store, word: Known, chosen: Sample, contexts: Contexts, known: Vocabulary, seed: int
) -> _Clusters:
    counted, counts = sums(store, chosen.ids), np.zeros(len(known.ids))
    places, size = known.places(counted.words), counted.counts.sum()
    counts[places[places >= 0]] = counted.counts[places >= 0]
    strength = whispers.log_likelihood(counts, size, known.counts - counts, built(store).tokens - size)
    telling = np.isin(known.pos, ("n", "v")) & (strength >= whispers.WORD_THRESHOLD) & (known.ids != word.id)
    graph = whispers.Graph.of(contexts, known.ids[telling])
    labels = by_size(graph.clusters(seed))
    if labels.max() < 0:
        labels[:] = 0
    closeness = partial(graph.closeness, labels=labels)
    return _Clusters(labels, closeness(contexts)[np.arange(len(labels)), labels], closeness)


def _by_contexts(store: Store, word: Known, contexts: Contexts, known: Vocabulary, seed: int) -> _Clusters:
    space = SenseSpace.of(word.id, contexts, known, built(store).tokens)
    topic, syntax = partial(centred, store, "topic"), partial(centred, store, "syntax")
    points = space.embed(contexts, known, topic, syntax)
    labels = groups(points, seed, compared=MEANING)
    centres = unit(totals(points, labels))

    def closeness(uses: Contexts) -> Floats:
        return space.embed(uses, vocabulary(store, uses.words), topic, syntax) @ centres.T

    return _Clusters(labels, np.sum(points * centres[labels], axis=1), closeness)
