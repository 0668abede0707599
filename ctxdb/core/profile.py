"""A phrase, or some of a word's uses, described as the built tables describe a whole word.

The SQL functions take such a profile in the place of a word's stored rows: see sql/ask/25_profiles.sql.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ctxdb import lexicon
from ctxdb.arrays import Floats, Ints, Mask, unit
from ctxdb.core import dense, sparse
from ctxdb.core.headword import Headword
from ctxdb.core.part import Part, whole
from ctxdb.core.recent import recent
from ctxdb.core.target import Target
from ctxdb.core.uses import Neighbourhood, Uses
from ctxdb.core.words import letters_of
from ctxdb.db.state import SMOOTHING, SYNTAX_SHARE, TOPIC_WINDOW
from ctxdb.db.store import Store
from ctxdb.errors import DownloadError
from ctxdb.notes import note
from ctxdb.parse.words import CONTENT

FILE = "queries/profiles"
SAMPLE = 5000  # uses, whose surrounding words settle a topic vector
FOLDED = 500  # the words that a dense vector is made of
MOST_NEIGHBOURS = 5000  # as many as a build keeps
SPREAD_OF = 1000  # words
KINDS: tuple[dense.Kind, ...] = ("syntax", "topic")
Fields = dict[str, Any]  # columns of the view word_profiles


@dataclass(frozen=True, eq=False)
class Profile:
    """Each piece is worked out when it is first needed, which has to be within a question."""

    store: Store
    headword: Headword
    uses: Uses
    part: Part | None  # whose words alone are proposed

    @cached_property
    def triples(self) -> sparse.Triples:
        return sparse.count_triples(self.store, self.uses, "syntax")

    @cached_property
    def cut(self) -> sparse.Triples:
        """The vector that its cosines are computed from."""
        return sparse.cut(self.store, self.triples)

    @cached_property
    def own_words(self) -> list[int]:
        """Which are no paraphrases of it."""
        first = self.uses[:1]
        positions = np.arange(first.first[0], first.last[0] + 1)
        words = first.tokens.words[positions[first.own(0 * positions, positions)]]
        return sorted({self.headword.head.id, *words.tolist()} - {0})

    @cached_property
    def wanted(self) -> Mask:
        """By id, the words that a list of words like it may hold."""
        wanted = letters_of(self.store) == self.headword.pos
        wanted[self.own_words] = False
        if self.part is not None:
            wanted &= sparse.frequencies_in(self.store, self.part) > 0
        return wanted

    @cached_property
    def neighbours(self) -> sparse.Neighbours:
        return sparse.neighbours(self.store, self.cut, self.wanted)

    @cached_property
    def _alike(self) -> tuple[Ints, Floats]:
        """The words with dense vectors that share its triples, and their dot products, largest first."""
        listed = _listed(self.store)[0]
        products = sparse.products(self.store, self.triples, cut=False)[listed]
        order = np.argsort(-products, kind="stable")[: min(FOLDED, (products > 0).sum())]
        return listed[order], products[order]

    @cached_property
    def _around(self) -> tuple[Ints, Floats]:
        """The words around it that have dense vectors, and their positive PMI, strongest first."""
        listed, found = _listed(self.store)[0], self.uses.sample(SAMPLE).nearby()
        kept = np.isin(found.words, listed)
        near = sparse.closest(Neighbourhood(*(column[kept] for column in found)), TOPIC_WINDOW)
        words, counts = np.unique(near, return_counts=True)
        frequencies = sparse.frequencies_in(self.store, whole(self.store))
        expected = frequencies[words] ** SMOOTHING / (frequencies[listed] ** SMOOTHING).sum()
        pmis = np.log(counts / max(len(near), 1) / expected)
        order = np.argsort(-pmis * np.log1p(counts), kind="stable")[: min(FOLDED, (pmis > 0).sum())]
        return words[order], pmis[order]

    def folded(self, kind: dense.Kind) -> Floats:
        """A dense vector from other words' alone: those that share its triples, or those around it.

        It is the least-squares solution of D·v = weights, where D has all the stored vectors. Their axes
        come from an SVD, so DᵀD is about diagonal.
        """
        words, weights = self._around if kind == "topic" else self._alike
        weights = weights * ~np.isin(words, self.own_words)
        return unit(weights @ dense.vectors(self.store, kind, words) / _spread(self.store, kind))

    @cached_property
    def vectors(self) -> dict[dense.Kind, Floats]:
        """The head's stored vector is the better one as far as these are all of its uses."""
        head = self.headword.head
        # Squared, since the head's other uses drag it far. The objects of "look after" are none of "look".
        share = 0 if self.uses.governs else min(len(self.uses) / max(head.count, 1), 1) ** 2
        stored = {kind: dense.vectors(self.store, kind, [head.id])[0] for kind in KINDS}
        if share == 1 and stored["syntax"].any():
            return stored
        return {kind: unit(share * stored[kind] + (1 - share or 1) * self.folded(kind)) for kind in KINDS}

    @cached_property
    def nearest(self) -> Ints:
        """Its thesaurus: the nearest by dense vectors among its neighbours and the words folded in."""
        listed, plain = _listed(self.store)
        near = self.neighbours.ids[self.wanted[self.neighbours.ids]][:FOLDED]
        words = np.intersect1d(np.concatenate([near, self._alike[0], self._around[0]]), listed[plain])
        words = words[self.wanted[words]]
        syntax, topic = (dense.vectors(self.store, kind, words) @ own for kind, own in self.vectors.items())
        cosines = SYNTAX_SHARE * syntax + (1 - SYNTAX_SHARE) * topic
        return words[np.argsort(-cosines, kind="stable")[: (cosines > 0).sum()]]

    @cached_property
    def sparse_fields(self) -> Fields:
        """All that the paper's methods need."""
        return {
            "word": self.headword.word,
            "pos": self.headword.pos,
            "count": len(self.uses),
            "own_words": self.own_words,
            "triples": self.triples.by_relation(),
            "vocabulary": None if self.part is None else np.flatnonzero(self.wanted).tolist(),
        }

    @cached_property
    def dense_fields(self) -> Fields:
        return {kind: vector.tolist() if vector.any() else None for kind, vector in self.vectors.items()}

    @cached_property
    def neighbour_fields(self) -> Fields:
        ids, cosines, _ = (column[:MOST_NEIGHBOURS] for column in self.neighbours)
        order = np.argsort(ids)
        return {
            "neighbours": ids[order].tolist(),
            "similarities": cosines[order].tolist(),
            "nearest": self.nearest.tolist(),
        }

    def cosine(self, other: "Profile | Headword") -> float:
        """The paper's similarity, with another profile or with a whole word."""
        if isinstance(other, Profile):
            return sparse.cosine(self.cut, other.cut)
        return float(sparse.cosines(self.store, self.cut, np.array([other.head.id]))[0])


def profile_of(store: Store, target: Target) -> Profile | None:
    """None for a whole word, which the built tables describe."""
    return None if target.uses is None else profiled(store, target.headword, target.uses, target.part)


@recent(32)
def profiled(store: Store, headword: Headword, uses: Uses, part: Part | None) -> Profile:
    return Profile(store, headword, uses, part)


def for_blend(
    store: Store, target: Target, *, wordnet: bool = True, others: Mapping[str, Profile] | None = None
) -> dict[str, Any]:
    """The parameters of `profile_of(%(id)s, %(profile)s::jsonb)`, and `counted` for blend's functions.

    `others` are candidates that the built tables do not describe. They have to be the only ones.
    """
    own, counted = profile_of(store, target), {}
    for number, (spelling, other) in enumerate((others or {}).items(), 1):
        counted[spelling] = other.sparse_fields | other.dense_fields
        counted[spelling] |= {"id": -number, "cosine": other.cosine(own or target.headword)}
        counted[spelling] |= _in_wordnet(store, other.headword, other, True) if wordnet else {}
    fields = {} if own is None else own.sparse_fields | own.dense_fields
    if own is not None and not counted:
        fields |= own.neighbour_fields
    if wordnet and (own or counted):  # the stored senses have no links to phrases
        fields |= _in_wordnet(
            store, target.headword, own, bool(counted) or target.headword.phrase is not None
        )
    return _parameters(target, profile=fields, counted=counted, in_space={})


def for_paper(
    store: Store, target: Target, space: str, others: Mapping[str, Profile] | None = None
) -> dict[str, Any]:
    """As `for_blend`, and `in_space` has the target's triples in this space."""

    def triples(profile: Profile) -> dict[int, Any]:
        if space == "syntax":
            return profile.sparse_fields["triples"]
        return sparse.count_triples(store, profile.uses, space).by_relation()

    own = profile_of(store, target)
    counted = {
        spelling: {"id": -number, "triples": triples(other)}
        for number, (spelling, other) in enumerate((others or {}).items(), 1)
    }
    parameters = _parameters(target, profile=own.sparse_fields if own else {}, counted=counted)
    return parameters | {"in_space": own and json.dumps(triples(own))}  # if it is empty, nothing stands in


def _parameters(target: Target, **objects: Mapping[str, Any]) -> dict[str, Any]:
    encoded = {name: json.dumps(value) if value else None for name, value in objects.items()}
    return {"id": target.headword.head.id, **encoded}


@recent(32)
def _in_wordnet(store: Store, headword: Headword, profile: Profile | None, afresh: bool) -> Fields:
    """Its entry, stored or made `afresh`. A profile's topic weights the senses."""
    fields = _entry(store, headword) if afresh else {}
    if profile is None or profile.dense_fields["topic"] is None:
        return fields
    asked = {"id": headword.head.id, "profile": json.dumps(fields), "topic": profile.dense_fields["topic"]}
    return fields | (store.value(f"{FILE}.senses", **asked) or {})


def _entry(store: Store, headword: Headword) -> Fields:
    if headword.pos in CONTENT and store.value(f"{FILE}.has_wordnet"):
        try:
            wordnet = lexicon.load()
        except DownloadError as error:
            note(f"{error}\nLooking up {headword} without WordNet.")
        else:
            spaced = headword.word.replace("-", " ")
            for spelling in (headword.word, spaced, spaced.replace(" ", "-")):
                if (entry := wordnet.entry(spelling, headword.pos)) is not None:
                    from ctxdb.core.entry import described_entry  # which imports SciPy

                    return described_entry(store, entry)
    return {"entry": None, "definition": None, "senses": None}


@recent()
def _listed(store: Store) -> tuple[Ints, Mask]:
    ids, plain = store.binary(f"{FILE}.listed")[0]
    return np.array(ids or [], np.int64), np.array(plain or [], bool)


@recent(2)
def _spread(store: Store, kind: dense.Kind) -> Floats:
    """The stored vectors' sum of squares along each axis, with a floor for unused axes."""
    listed = _listed(store)[0]
    sample = dense.vectors(store, kind, listed[:: max(len(listed) // SPREAD_OF, 1)])
    squares = (sample**2).sum(axis=0)
    return np.maximum(squares, 1e-3 * squares.max() + 1e-6)
