"""WordNet's glosses in the terms of one corpus: as topic vectors, and as lists of entries."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from ctxdb.arrays import Floats, Ints, unit
from ctxdb.lexicon import Lexicon, Synset
from ctxdb.lexicon.graph import ones, wordnet_graph

DAMPING = 1e-4  # a word with this share of all tokens counts half; sql/ask/35_context.sql does the same
TELLING = 0.1  # the least such weight of a word that can point to a sense
_SPELLING = re.compile(r"[a-z]{3,}")


def forms_in(synset: Synset) -> list[str]:
    """The words of its lemmas, gloss and examples."""
    return _SPELLING.findall(" ".join((*synset.lemmas, synset.gloss, *synset.examples)).lower())


def with_related(synsets: Ints) -> Ints:
    return np.union1d(synsets, wordnet_graph().related[synsets].indices)


class Glosses:
    def __init__(
        self,
        wordnet: Lexicon,
        spellings: Sequence[tuple[str, int, bool, int]],
        words: Ints,
        topic: Floats,
        tokens: int,
    ) -> None:
        """A spelling comes with its word's id, whether that is a function word, and its count.

        `topic` has a vector for each of `words`.
        """
        self._wordnet, self._words, self._topic = wordnet, words, topic
        places = {word: place for place, word in enumerate(words.tolist())}
        self._function_words = {form for form, _, is_function, _ in spellings if is_function}
        self._places = {form: places[word] for form, word, _, _ in spellings if word in places}
        self._weights = np.zeros(len(places), np.float32)
        for form, _, _, count in spellings:
            if form in self._places:
                self._weights[self._places[form]] = DAMPING / (DAMPING + count / tokens)

    def definitions(self, synsets: Ints) -> Floats:
        """A sense is its own gloss and, as much again, those of the synsets one link away."""
        around = with_related(synsets)
        vectors = unit(self._bags(around) @ (self._weights[:, None] * self._topic))
        related = wordnet_graph().related[synsets][:, around] @ vectors
        return unit(vectors[np.searchsorted(around, synsets)] + unit(related))

    def words(self, synsets: Ints) -> sparse.csr_array:
        """Synsets by the ids of their words, without the commonest."""
        bags = self._bags(synsets) @ sparse.diags_array((self._weights > TELLING).astype(np.float32))
        shape = len(synsets), self._words.max(initial=0) + 1
        return sparse.csr_array((bags.data, self._words[bags.indices], bags.indptr), shape)

    def _bags(self, synsets: Ints) -> sparse.csr_array:
        rows, columns = [], []
        for row, synset in enumerate(map(self._wordnet.synset, synsets.tolist())):
            found = [self._places[form] for form in forms_in(synset) if form in self._places]
            rows += [row] * len(found)
            columns += found
        return ones(rows, columns, (len(synsets), len(self._weights)))

    def mentions(self, synsets: Ints) -> sparse.csr_array:
        """Synsets by entries: 1 where the gloss of one of these has the entry, in its own part of speech."""
        wordnet = self._wordnet

        @cache
        def entries(form: str, pos: str) -> list[int]:
            found = (wordnet.entry(stem, pos) for stem in wordnet.stems(form, pos))
            return [] if form in self._function_words else [entry for entry in found if entry is not None]

        rows: list[int] = []
        columns: list[int] = []
        for synset in map(wordnet.synset, synsets.tolist()):
            found = {entry for form in _SPELLING.findall(synset.gloss) for entry in entries(form, synset.pos)}
            rows += [synset.id] * len(found)
            columns += found
        return ones(rows, columns, (wordnet.synset_count, len(wordnet.entry_starts) - 1))
