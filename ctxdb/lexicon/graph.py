"""WordNet as sparse matrices, and the links from a sense to other entries that `blend` weighs."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ctxdb import lexicon
from ctxdb.arrays import Ints, Mask

# The kinds of link, by their number in the table, and how many of each a sense keeps.
KINDS = {"synonym": 50, "related": 150, "near": 60, "gloss": 30, "glossed": 30, "antonym": 40}
RELATED = ("hypernym", "hyponym", "similar_to", "also_see", "verb_group")
STAND_INS = 20  # words that show how well a sense goes with a context


class Graph(NamedTuple):
    """All of WordNet. `related`, `near` and `antonym` are synsets by synsets."""

    prior: NDArray[np.float32]  # p(sense | entry)
    members: sparse.csr_array  # synsets by entries: that prior
    related: sparse.csr_array  # one link away
    near: sparse.csr_array  # one step of a random walk over more kinds of link
    antonym: (
        sparse.csr_array
    )  # also between the satellites of opposite adjectives, and kinds of opposite verbs


def ones(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    cells = np.array([rows, columns], np.int32)
    return sparse.csr_array((np.ones(cells.shape[1], np.float32), tuple(cells)), shape)


@cache
def wordnet_graph() -> Graph:
    wordnet = lexicon.load()
    size, starts, owners = wordnet.synset_count, wordnet.entry_starts, wordnet.sense_entries

    def joined(*kinds: str) -> sparse.csr_array:
        links = (wordnet.links(kind) for kind in kinds)
        ends = [
            wordnet.sense_synsets[e] if k in lexicon.SENSE_LINKS else e
            for k, e in zip(kinds, links, strict=True)
        ]
        sources, targets = np.hstack(ends)
        matrix = ones(sources, targets, (size, size))
        return (matrix + matrix.T).sign().tocsr()

    counts = wordnet.sense_counts + (np.arange(len(owners)) - starts[owners] + 1.0) ** -0.5
    prior = (counts / np.add.reduceat(counts, starts[:-1])[owners]).astype(np.float32)
    members = sparse.csr_array((prior, (wordnet.sense_synsets, owners)), (size, len(starts) - 1))
    walk = joined(*RELATED, "entailment", "cause", "attribute", "derivation", "pertainym")
    damping = sparse.diags_array(np.maximum(walk.sum(axis=1), 1) ** -0.5)
    verbs = np.zeros(size, np.float32)
    verbs[wordnet.sense_synsets[np.array([pos == "v" for _, pos in wordnet.entries()])[owners]]] = 1
    below, above = wordnet.links("hypernym")
    kinds_of = sparse.diags_array(verbs) @ ones(below, above, (size, size))
    cluster = joined("similar_to") + kinds_of + sparse.eye_array(size, dtype=np.float32)
    antonym = (cluster @ joined("antonym") @ cluster.T).sign()
    return Graph(prior, members, joined(*RELATED), (damping @ walk @ damping).tocsr(), antonym.tocsr())


def sense_links(
    synsets: Ints, members: sparse.csr_array, gloss: sparse.csr_array, glossed: sparse.csr_array
) -> dict[str, sparse.csr_array]:
    """For each of KINDS, senses by entries. `members` is the graph's, less any unwanted entries."""
    graph = wordnet_graph()
    near = graph.near[synsets]
    return {
        "synonym": members[synsets],
        "related": graph.related[synsets] @ members,
        "near": (near + near @ graph.near) @ members,
        "gloss": gloss,
        "glossed": glossed,
        "antonym": graph.antonym[synsets] @ members,
    }


def stand_ins(links: dict[str, sparse.csr_array], in_corpus: Mask) -> sparse.csr_array:
    """The shares of the corpus's entries that could best stand for each sense; a synonym counts for four."""
    alike = (4 * links["synonym"] + links["related"]) @ sparse.diags_array(in_corpus.astype(np.float32))
    return strongest(alike.tocsr(), STAND_INS).sqrt()


def side_by_side(links: dict[str, sparse.csr_array]) -> sparse.csr_array:
    """The strongest of each kind. A column is kind · (number of entries) + entry."""
    return sparse.hstack([strongest(links[kind].tocsr(), most) for kind, most in KINDS.items()], "csr")


def strongest(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """Only each row's largest values."""
    for row in np.flatnonzero(np.diff(matrix.indptr) > most).tolist():
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(-values, most)[most:]] = 0
    matrix.eliminate_zeros()
    return matrix
