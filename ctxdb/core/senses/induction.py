"""Inducing a headword's senses from a sample of its uses, by either method."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ctxdb.arrays import Floats, Ints, unit
from ctxdb.core.dense import centred
from ctxdb.core.headword import Headword
from ctxdb.core.keyness import log_likelihood
from ctxdb.core.recent import recent
from ctxdb.core.senses import whispers
from ctxdb.core.senses.clustering import by_size, groups, totals
from ctxdb.core.senses.contexts import Contexts
from ctxdb.core.senses.space import MEANING, SenseSpace
from ctxdb.core.uses import Uses
from ctxdb.core.words import Vocabulary, vocabulary
from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError

Method = Literal["contexts", "paper"]
MOST_USES: dict[Method, int] = {"contexts": 5000, "paper": 4000}

Closeness = Callable[[Contexts], Floats]  # of each use to each sense


@dataclass(frozen=True)
class Induction:
    uses: Uses
    contexts: Contexts
    vocabulary: Vocabulary  # of the contexts
    labels: Ints  # each use's sense, from 0 by falling size; -1 if it has none
    typicality: Floats  # its closeness to that sense
    closeness: Closeness


@recent(8)
def induce(store: Store, headword: Headword, method: Method, seed: int) -> Induction:
    uses = headword.uses(store).sample(MOST_USES[method], seed)
    if not len(uses):
        raise NotFoundError(f"No counted sentence of corpus {store.name!r} holds {headword}.")
    contexts = Contexts.of_uses(uses)
    known = vocabulary(store, contexts.words)
    if method == "paper":
        return Induction(uses, contexts, known, *_by_graph(store, headword, uses, contexts, known, seed))
    return Induction(uses, contexts, known, *_by_contexts(store, headword, contexts, known, seed))


def _by_graph(
    store: Store, headword: Headword, uses: Uses, contexts: Contexts, known: Vocabulary, seed: int
) -> tuple[Ints, Floats, Closeness]:
    places = known.places(uses.nearby().words)
    counts, size = np.bincount(places[places >= 0], minlength=len(known.ids)), len(places) + len(uses)
    strength = log_likelihood(counts, size, (known.counts - counts).clip(0), built(store).tokens - size)
    telling = np.isin(known.pos, ("n", "v")) & (strength >= whispers.WORD_THRESHOLD)
    graph = whispers.UseGraph.of(contexts, known.ids[telling & (known.ids != headword.head.id)])
    labels = by_size(graph.clusters(seed))
    if labels.max() < 0:
        labels[:] = 0
    closeness = partial(graph.closeness, labels=labels)
    return labels, closeness(contexts)[np.arange(len(labels)), labels], closeness


def _by_contexts(
    store: Store, headword: Headword, contexts: Contexts, known: Vocabulary, seed: int
) -> tuple[Ints, Floats, Closeness]:
    space = SenseSpace.of(headword.head.id, contexts, known, built(store).tokens)
    topic, syntax = partial(centred, store, "topic"), partial(centred, store, "syntax")
    points = space.embed(contexts, known, topic, syntax)
    labels = groups(points, seed, compared=MEANING)
    centres = unit(totals(points, labels))

    def closeness(uses: Contexts) -> Floats:
        return space.embed(uses, vocabulary(store, uses.words), topic, syntax) @ centres.T

    return labels, np.sum(points * centres[labels], axis=1), closeness
