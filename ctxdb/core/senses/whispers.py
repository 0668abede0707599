"""The paper's sense induction: a graph of sentences, clustered by Chinese Whispers (Biemann 2006)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxdb.arrays import Floats, Ints, places_in
from ctxdb.core.keyness import log_likelihood
from ctxdb.core.senses.contexts import Contexts

WORD_THRESHOLD = 10.0  # of G²
PAIR_THRESHOLD = 10.0
EDGE_THRESHOLD = 0.2
ROUNDS = 20


def chinese_whispers(graph: Any, seed: int) -> Ints:
    """In random order, each vertex of a sparse graph takes the heaviest label among its neighbours."""
    labels, random = np.arange(graph.shape[0]), np.random.default_rng(seed)
    ends, weights = (
        np.split(part, graph.indptr[1:-1]) for part in (graph.indices.astype(np.intp), graph.data)
    )
    linked = np.flatnonzero(np.diff(graph.indptr))
    for _ in range(ROUNDS):
        before = labels.copy()
        for vertex in random.permutation(linked).tolist():
            labels[vertex] = np.bincount(labels[ends[vertex]], weights[vertex]).argmax()
        if np.array_equal(before, labels):
            break
    return labels


def jaccard(first: Any, second: Any) -> Any:
    """Between the rows of two sparse matrices of zeros and ones."""
    shared = (first @ second.T).tocsr()
    sizes = np.repeat(first.sum(axis=1), np.diff(shared.indptr)) + second.sum(axis=1)[shared.indices]
    shared.data = shared.data / (sizes - shared.data)
    return shared


@dataclass(frozen=True)
class UseGraph:
    """The sentences as sets of telling words and of telling pairs of them."""

    words: Ints  # ascending ids
    pairs: tuple[Ints, Ints]  # places in `words`
    vertices: tuple[Any, Any]

    @classmethod
    def of(cls, contexts: Contexts, words: Ints) -> "UseGraph":
        """A pair is telling if the two share more of these sentences than chance would have it."""
        held = _holding(contexts, words)
        together, alone = (held.T @ held).tocoo(), held.sum(axis=0)
        left, right, both = together.row, together.col, together.data
        strength = log_likelihood(both, alone[left], alone[right] - both, contexts.size - alone[left])
        kept = (left < right) & (both > 1) & (strength >= PAIR_THRESHOLD)
        pairs = (left[kept], right[kept])
        return cls(words, pairs, _features(held, pairs))

    def edges(self, features: tuple[Any, Any]) -> Any:
        """Jaccard(words) + Jaccard(pairs), from each of these sentences to each vertex."""
        weights = jaccard(features[0], self.vertices[0]) + jaccard(features[1], self.vertices[1])
        weights.data[weights.data < EDGE_THRESHOLD] = 0
        weights.eliminate_zeros()
        return weights

    def clusters(self, seed: int) -> Ints:
        """A label for each sentence; -1 for one that has no edge."""
        graph = self.edges(self.vertices).tocoo()
        graph.data[graph.row == graph.col] = 0
        graph.eliminate_zeros()
        graph = graph.tocsr()
        return np.where(np.diff(graph.indptr) > 0, chinese_whispers(graph, seed), -1)

    def closeness(self, contexts: Contexts, labels: Ints) -> Floats:
        """For each use, the summed weight of its edges into each cluster."""
        weights = self.edges(_features(_holding(contexts, self.words), self.pairs))
        return weights @ (labels[:, None] == np.arange(labels.max(initial=0) + 1)).astype(np.float32)


def _holding(contexts: Contexts, words: Ints) -> Any:
    from scipy import sparse

    places = places_in(words, contexts.words)
    cells = (contexts.uses[places >= 0], places[places >= 0])
    return sparse.csr_array((np.ones(len(cells[0])), cells), (contexts.size, len(words))).sign()


def _features(held: Any, pairs: tuple[Ints, Ints]) -> tuple[Any, Any]:
    columns = held.tocsc()
    return held, columns[:, pairs[0]].multiply(columns[:, pairs[1]]).tocsr()
