"""Inducing a word's senses from a sample of its sentences, by either method."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError
from ctxdb.meaning import whispers
from ctxdb.meaning.clustering import by_size, k_means, totals
from ctxdb.meaning.embeddings import vectors
from ctxdb.meaning.recent import recent
from ctxdb.meaning.uses import (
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
from ctxdb.meaning.words import Known

METHODS = ("contexts", "paper")
MOST_SENTENCES = {"contexts": 4000, "paper": 1500}

Closeness = Callable[[Contexts], Floats]  # of each use to each sense


@dataclass(frozen=True)
class Induction:
    sample: Sample
    contexts: Contexts
    vocabulary: Vocabulary  # of the contexts
    labels: Ints  # each sentence's sense, from 0 by falling size; -1 if it has none
    closeness: Closeness


@recent(8)
def induce(store: Store, word: Known, method: str, seed: int) -> Induction:
    chosen = sample(store, word, MOST_SENTENCES[method], seed)
    if not len(chosen.ids):
        raise NotFoundError(f"No counted sentence of corpus {store.name!r} holds {word}.")
    contexts = contexts_in_corpus(store, word, chosen.ids)
    known = vocabulary(store, contexts.words)
    if method == "paper":
        labels, closeness = _by_graph(store, word, chosen, contexts, known, seed)
    else:
        labels, closeness = _by_contexts(store, word, contexts, known, seed)
    return Induction(chosen, contexts, known, labels, closeness)


def _by_graph(
    store: Store, word: Known, chosen: Sample, contexts: Contexts, known: Vocabulary, seed: int
) -> tuple[Ints, Closeness]:
    counted, counts = sums(store, chosen.ids), np.zeros(len(known.ids))
    places, size = known.places(counted.words), counted.counts.sum()
    counts[places[places >= 0]] = counted.counts[places >= 0]
    strength = whispers.log_likelihood(counts, size, known.counts - counts, built(store).tokens - size)
    telling = np.isin(known.pos, ("n", "v")) & (strength >= whispers.WORD_THRESHOLD) & (known.ids != word.id)
    graph = whispers.Graph.of(contexts, known.ids[telling])
    labels = by_size(graph.clusters(seed))
    if labels.max() < 0:
        labels[:] = 0
    return labels, lambda uses: graph.closeness(uses, labels)


def _by_contexts(
    store: Store, word: Known, contexts: Contexts, known: Vocabulary, seed: int
) -> tuple[Ints, Closeness]:
    def embed(uses: Contexts) -> Floats:
        near = (np.abs(uses.offsets) <= 5) & (uses.words != word.id)
        points = np.zeros((uses.size, 300), np.float32)
        np.add.at(points, uses.uses[near], vectors(store, "topic", uses.words[near]))
        return unit(points)

    points = embed(contexts)
    labels = by_size(k_means(points, min(4, 1 + len(points) // 50), seed))
    centres = unit(totals(points, labels, labels.max() + 1))
    return labels, lambda uses: embed(uses) @ centres.T
