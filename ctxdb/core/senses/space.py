"""A word's use as one unit vector: its topic, the words linked to it, and its grammatical frame."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxdb.arrays import Floats, Ints, places_in, unit, values_at
from ctxdb.core.dense import damping
from ctxdb.core.senses.contexts import Contexts
from ctxdb.core.words import Vocabulary
from ctxdb.db.state import DIMENSIONS

TOPIC, LINKS, FRAME = 1.0, 0.6, 0.3  # the weights of the three parts
MEANING = slice(2 * DIMENSIONS)  # the columns of the first two: a frame alone makes no sense
HALF_WEIGHT_AT = 10  # tokens from the word
LINK_BONUS, NAME_WEIGHT = 0.5, 0.5
COMMON = 3e-4  # a word with this share of the corpus counts half
KEY_WITHIN = 10  # tokens
FRAMES = 64
MOST_WORDS = 6000  # whose topic vectors are fetched
_SIGNS = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (509, DIMENSIONS))

Lookup = Callable[[Ints], Floats]  # dense vectors for word ids


@dataclass(frozen=True)
class SenseSpace:
    word: int
    tokens: int  # of the corpus
    seen: Ints  # the ascending ids of the words around the sample's uses
    keyness: Floats  # for each, how much commoner it is there than in the corpus, as a logarithm
    frames: Ints  # the commonest, ascending

    @classmethod
    def of(cls, word: int, contexts: Contexts, known: Vocabulary, tokens: int) -> "SenseSpace":
        near = (contexts.relations == 0) & (np.abs(contexts.offsets) <= KEY_WITHIN)
        counts = np.bincount(known.places(contexts.words[near]), minlength=len(known.ids))
        keyness = np.log(np.maximum((counts + 1) / (known.counts / tokens * near.sum() + 1), 1))
        frames, uses = np.unique(_frames(contexts, known), return_counts=True)
        commonest = np.argsort(-uses[frames != 0], kind="stable")[:FRAMES]
        return cls(word, tokens, known.ids, keyness, np.sort(frames[frames != 0][commonest]))

    def embed(self, contexts: Contexts, known: Vocabulary, topic: Lookup, syntax: Lookup) -> Floats:
        """A row for each use; `known` holds the words of `contexts`."""
        places, linked = known.places(contexts.words), contexts.relations != 0
        keyness = values_at(self.seen, self.keyness, known.ids)
        weights = (1 + keyness) * damping(known.counts, self.tokens, COMMON) * (known.ids != self.word)
        weights[known.pos == "p"] *= NAME_WEIGHT
        nearness = np.where(linked, LINK_BONUS, 1 / (1 + np.abs(contexts.offsets) / HALF_WEIGHT_AT))
        weights = weights[places] * nearness
        heaviest = np.argsort(-np.bincount(places, weights, len(known.ids)), kind="stable")[:MOST_WORDS]
        table = np.zeros((len(known.ids), DIMENSIONS), np.float32)
        table[heaviest] = topic(known.ids[heaviest])
        topics = _summed(contexts.size, contexts.uses, places, weights, table)

        # Random signs for each relation keep a word as subject apart from the same word as object.
        links = syntax(contexts.words[linked]) * _SIGNS[contexts.relations[linked] % len(_SIGNS)]
        links = _summed(
            contexts.size, contexts.uses[linked], np.arange(len(links)), np.ones(len(links)), links
        )

        columns = places_in(self.frames, _frames(contexts, known))
        frames = np.zeros((contexts.size, len(self.frames)), np.float32)
        frames[contexts.uses[columns >= 0], columns[columns >= 0]] = 1
        return unit(np.hstack([TOPIC * unit(topics), LINKS * unit(links), FRAME * unit(frames)]))


def _frames(contexts: Contexts, known: Vocabulary) -> Ints:
    """For each entry, a code for its relation, or for a function word next to the use; else 0."""
    function = known.pos[known.places(contexts.words)] == "f"
    slots = 4 * contexts.relations.astype(np.int64) + contexts.offsets
    framing = (contexts.relations != 0) | (function & (np.abs(contexts.offsets) == 1))
    return np.where(framing, (slots << 32) + function * contexts.words, 0)


def _summed(size: int, uses: Ints, rows: Ints, weights: Floats, vectors: Floats) -> Any:
    from scipy import sparse

    return sparse.csr_array((weights.astype(np.float32), (uses, rows)), (size, len(vectors))) @ vectors
