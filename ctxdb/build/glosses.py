"""WordNet's glosses in the terms of one corpus: as topic vectors, and as lists of entries."""

import re
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ctxdb.arrays import unit
from ctxdb.build.embeddings import Dense, Floats
from ctxdb.build.job import Job
from ctxdb.db.arrays import pack
from ctxdb.lexicon import Lexicon

DAMPING = 1e-4  # a word with this share of all tokens counts half; sql/ask/35_context.sql does the same
TELLING = 0.1  # the least such weight of a word that can point to a sense
_SPELLING = re.compile(r"[a-z]{3,}")


def ones(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    cells = np.array([rows, columns], np.int32)
    return sparse.csr_array((np.ones(cells.shape[1], np.float32), tuple(cells)), shape)


class Glosses:
    def __init__(self, job: Job, wordnet: Lexicon, dense: Dense) -> None:
        self._wordnet, self._dense = wordnet, dense
        places = {word: place for place, word in enumerate(dense.words.tolist())}
        spellings = job.store.binary("build/60_wordnet.spellings")
        self._function_words = {form for form, _, is_function, _ in spellings if is_function}
        self._places = {form: places[word] for form, word, _, _ in spellings if word in places}
        self._weights = np.zeros(len(places), np.float32)
        for form, _, _, count in spellings:
            if form in self._places:
                self._weights[self._places[form]] = DAMPING / (DAMPING + count / job.values["tokens"])

    def vectors(self, synsets: NDArray[np.integer]) -> Floats:
        return unit(self._bags(synsets) @ (self._weights[:, None] * self._dense.topic))

    def words(self, synsets: NDArray[np.integer]) -> list[bytes]:
        """For each, an array of the ids of its words, without the commonest."""
        bags = self._bags(synsets) @ sparse.diags_array((self._weights > TELLING).astype(np.float32))
        return pack(self._dense.words[bags.indices], np.diff(bags.indptr), "int4")

    def _bags(self, synsets: NDArray[np.integer]) -> sparse.csr_array:
        """For each, the words of its lemmas, gloss and examples."""
        rows, columns = [], []
        for row, synset in enumerate(map(self._wordnet.synset, synsets.tolist())):
            text = " ".join((*synset.lemmas, synset.gloss, *synset.examples)).lower()
            found = [self._places[form] for form in _SPELLING.findall(text) if form in self._places]
            rows += [row] * len(found)
            columns += found
        return ones(rows, columns, (len(synsets), len(self._weights)))

    def mentions(self, synsets: NDArray[np.integer]) -> sparse.csr_array:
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
