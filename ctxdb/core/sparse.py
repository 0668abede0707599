"""Sparse vectors: the triples of any uses, weighted as the build weighs a word's, and their cosines."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ctxdb.arrays import Floats, Ints, Mask, values_at
from ctxdb.core.part import Part, whole
from ctxdb.core.recent import recent
from ctxdb.core.uses import BLOCK, Neighbourhood, Uses
from ctxdb.core.words import letters_of
from ctxdb.db.arrays import unpack
from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.parse.words import CONTENT

FILE = "queries/profiles"
WINDOW = 5  # words to each side in the space `window`, as in sql/build/20_vectors.sql
SEARCHED = 400  # components: the strongest, since each one's words have to be read
EXACT = 200  # neighbours whose vectors are read whole, which is what takes the time
GROWTH = 0.4  # a cut vector's length grows with about this power of its word's count


class Triples(NamedTuple):
    """By ascending dimension, which is relation · 2³² + context."""

    dimensions: Ints
    counts: Ints
    pmis: Floats

    @property
    def relations(self) -> Ints:
        return self.dimensions >> 32

    @property
    def contexts(self) -> Ints:
        return self.dimensions & 0xFFFFFFFF

    def only(self, kept: Mask | Ints) -> "Triples":
        return Triples(self.dimensions[kept], self.counts[kept], self.pmis[kept])

    def by_relation(self) -> dict[int, dict[str, Any]]:
        """As `triples_of` in sql/ask takes them."""
        relations, starts = np.unique(self.relations, return_index=True)
        columns = (np.split(column, starts[1:]) for column in (self.contexts, self.counts, self.pmis))
        return {
            relation: {
                "total": int(counts.sum()),
                "contexts": contexts.tolist(),
                "counts": counts.tolist(),
                "pmis": pmis.tolist(),
            }
            for relation, contexts, counts, pmis in zip(relations.tolist(), *columns, strict=False)
        }


class Neighbours(NamedTuple):
    """The nearest first."""

    ids: Ints
    cosines: Floats
    exact: Mask  # the others are estimates


def dimensions_of(relations: ArrayLike, contexts: ArrayLike) -> Ints:
    return (np.asarray(relations, np.int64) << 32) + np.asarray(contexts, np.int64)


def closest(around: Neighbourhood, most: int) -> Ints:
    """The words that are among the `most` nearest on their side of their use."""
    sides = 2 * around.uses + (around.offsets > 0)
    places = np.arange(len(sides))
    after, before = places - sides.searchsorted(sides), sides.searchsorted(sides, "right") - 1 - places
    return around.words[np.where(around.offsets > 0, after, before) < most]


def count_triples(store: Store, uses: Uses, space: str) -> Triples:
    """PMI sets these uses against the whole corpus, so that they compare with any word's stored triples."""
    if space == "window":
        blocks = (uses[start : start + BLOCK].nearby() for start in range(0, len(uses), BLOCK))
        words = np.concatenate([closest(block, WINDOW) for block in blocks])
        seen = dimensions_of(0, words[np.isin(letters_of(store)[words], CONTENT)])
    else:
        links = uses.links()
        seen = dimensions_of(links.relations if space == "syntax" else 0, links.words)
    dimensions, counts = np.unique(seen, return_counts=True)
    found = Triples(dimensions, counts, np.zeros(len(counts)))
    asked = {"relations": found.relations.tolist(), "contexts": found.contexts.tolist(), "space": space}
    of_context = np.frombuffer(store.binary(f"{FILE}.context_totals", **asked)[0][0] or b"", ">i8")
    relations, places = np.unique(found.relations, return_inverse=True)
    totals = _relation_totals(store, space)
    of_relation = np.array([totals.get(abs(relation), 0) for relation in relations.tolist()], float)[places]
    of_uses = np.bincount(places, counts)[places]
    # The corpus may have no such triple of its own: the object of "look after" is stored under pp_after.
    ratios = counts * np.maximum(of_relation, of_uses) / (of_uses * np.maximum(of_context, counts))
    return found._replace(pmis=np.log(ratios).astype(np.float32))


@recent(3)
def _relation_totals(store: Store, space: str) -> dict[int, int]:
    return dict(store.binary(f"{FILE}.relation_totals", space=space))


def _passing(store: Store, counts: Ints, pmis: Floats) -> Mask:
    settings = built(store).settings
    return (
        (counts >= settings["similarity_min_count"]) & (pmis >= settings["similarity_min_pmi"]) & (pmis != 0)
    )


def cut(store: Store, triples: Triples) -> Triples:
    """The components that similarity is computed from, at unit length."""
    kept = triples.only(_passing(store, triples.counts, triples.pmis))
    return kept._replace(pmis=kept.pmis / max(float(np.linalg.norm(kept.pmis)), 1e-12))


def cosine(one: Triples, other: Triples) -> float:
    """Of two cut vectors."""
    return min(float(values_at(one.dimensions, one.pmis, other.dimensions) @ other.pmis), 1.0)


def cosines(store: Store, vector: Triples, words: Ints) -> Floats:
    """Of a cut vector with the stored ones of these words."""
    least = built(store).settings["similarity_min_count"]
    owners, relations, lengths, *columns = store.binary(f"{FILE}.triples", words=words.tolist(), least=least)[
        0
    ]
    contexts, counts, pmis = map(unpack, columns, ("int4", "int4", "float4"))
    kept = _passing(store, counts, pmis)
    owners, relations = (
        np.repeat(np.array(each or [], int), lengths or [])[kept] for each in (owners, relations)
    )
    shared = values_at(vector.dimensions, vector.pmis, dimensions_of(relations, contexts[kept]))
    products, squares = (
        np.bincount(owners, pmis[kept] * factor, words.max(initial=0) + 1)[words]
        for factor in (shared, pmis[kept])
    )
    return np.minimum(products / np.maximum(np.sqrt(squares), 1e-12), 1)


def products(store: Store, vector: Triples, *, cut: bool) -> Floats:
    """By id, its strongest components' dot products with every word's cut vector, or its positive PMI."""
    strengths = vector.pmis * np.log1p(vector.counts)
    strongest = vector.only(np.argsort(-strengths, kind="stable")[: min(SEARCHED, (strengths > 0).sum())])
    asked = {"relations": strongest.relations.tolist(), "contexts": strongest.contexts.tolist()}
    places, lengths, *columns = store.binary(f"{FILE}.fillers", **asked)[0]
    words, counts, pmis = map(unpack, columns, ("int4", "int4", "float4"))
    kept = _passing(store, counts, pmis) if cut else pmis > 0
    weights = np.repeat(strongest.pmis[places or []], lengths or []) * pmis
    return np.bincount(words[kept], weights[kept], len(letters_of(store))).astype(np.float64)


def frequencies_in(store: Store, part: Part) -> Ints:
    """By id, for every word of the build: also one whose last use has been removed since."""
    size = len(letters_of(store))
    return np.pad(part.frequencies[:size], (0, max(size - len(part.frequencies), 0)))


def neighbours(store: Store, vector: Triples, wanted: Mask, most: int = EXACT) -> Neighbours:
    """The words that share a strong component with a cut vector.

    No table has the lengths of their vectors, so they are ranked by an estimate. The first `most` of the
    `wanted` then get their true cosines, which also set the scale of the other estimates.
    """
    found = products(store, vector, cut=True)
    ids = np.flatnonzero(found > 0)
    frequencies = frequencies_in(store, whole(store))[ids]
    estimates = found[ids] / np.maximum(frequencies, 1) ** GROWTH
    order = np.argsort(-estimates, kind="stable")
    ids, estimates = ids[order], estimates[order]
    exact = wanted[ids] & (np.cumsum(wanted[ids]) <= most)
    if exact.any():
        found = cosines(store, vector, ids[exact])
        estimates = np.minimum(estimates * np.median(found / estimates[exact]), found.max())
        estimates[exact] = found
    else:
        ids, estimates, exact = ids[:0], estimates[:0], exact[:0]
    order = np.argsort(-estimates, kind="stable")
    return Neighbours(ids[order], estimates[order], exact[order])
