"""The array parser: from texts or tokens to their analysis."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ctxdb.parse.arrays.encoder import encode
from ctxdb.parse.arrays.simd import floats
from ctxdb.parse.arrays.transitions import analyse
from ctxdb.parse.arrays.vocabulary import FormTable
from ctxdb.parse.assemble import Prediction, Words, bounds_of
from ctxdb.parse.parsed import Ints

_TOKENS_AT_ONCE = 2000  # their vectors stay in the processor's cache from layer to layer


class ArrayEngine:
    def __init__(self, rules: dict[str, Any], weights: dict[str, Any]) -> None:
        self.name: str = rules["name"]
        self.language = "en"
        self._labels = rules["labels"]
        weights = {name: _aligned(array) for name, array in weights.items()}
        self._vocabulary = FormTable(rules, weights)
        self._encoder = [weights[name] for name in ("convolutions", "biases", "norms")]
        names = ("outputs", "tag_bias", "lower", "empty", "upper", "offsets", "moves", "labelling")
        self._decoder = [weights[name] for name in names]

    def analyse(self, texts: Sequence[str]) -> Prediction:
        self._vocabulary.trim()
        packed = list(map(self._vocabulary.tokenise, texts))
        types = np.frombuffer(bytearray().join(packed), np.int32)
        return self._run(types, bounds_of([len(text) // 4 for text in packed]), whole=False)

    def analyse_words(self, sentences: Sequence[Words]) -> Prediction:
        self._vocabulary.trim()
        types = [
            self._vocabulary.number(form, "", spaced)
            for forms, spaces in sentences
            for form, spaced in zip(forms, spaces, strict=True)
        ]
        return self._run(np.array(types, np.int32), bounds_of([len(f) for f, _ in sentences]), whole=True)

    def _run(self, types: Ints, bounds: Ints, *, whole: bool) -> Prediction:
        vocabulary = self._vocabulary
        vocabulary.embed_new()
        tags, heads, labels = found = np.empty((3, len(types)), np.int32)
        cuts = np.flatnonzero(np.diff(bounds[:-1] // _TOKENS_AT_ONCE)) + 1
        for first, last in pairwise([0, *cuts.tolist(), len(bounds) - 1]):
            start, end = bounds[first], bounds[last]
            inner = bounds[first : last + 1] - start
            vectors = encode(types[start:end], inner, vocabulary.embeddings, *self._encoder)
            found[:, start:end] = analyse(vectors, inner, whole, *self._decoder)
            heads[start:end] += start
        lexemes, lexeme_ids = vocabulary.lexemes(types, tags, labels, bounds)
        return Prediction(lexemes, self._labels, lexeme_ids, heads, labels, vocabulary.lengths[types])


def _aligned(array: Any) -> Any:
    if array.dtype != np.float32:
        return array
    copy = floats(len(array))
    copy[:] = array
    return copy
