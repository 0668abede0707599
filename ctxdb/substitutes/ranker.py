"""Weighing the evidence, as scripts/fit_neural.py fitted it:

    score = 1 / (1 + exp(-(bias + Σ weight · (feature - centre))))

Where the corpus or WordNet lacks the target, its silence is no evidence, and a model without it is used.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.substitutes.gap import Features

# The corpus's weights are fitted on about LARGE tokens, and in full make a small corpus's answers worse.
# So that model's share falls with the logarithm of the size, and the one without a corpus has the rest.
TOO_SMALL, LARGE, LEAST_SHARE = 2e4, 1e8, 0.2


class Model(NamedTuple):
    biases: dict[str, float]  # by part of speech; "" for any other
    terms: dict[str, tuple[float, float]]  # each feature's weight and centre

    def shares(self, features: Features) -> dict[str, NDArray[np.float64]]:
        """In log-odds against an average proposal. Features overlap, so a kind's are added up."""
        shares: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(1))
        for name, (weight, centre) in self.terms.items():
            share = weight * (features[name].astype(float) - centre)
            kind = "wordnet" if "wordnet" in name else name.partition(" ")[0]
            shares[kind] = shares[kind] + share
        return shares

    def score(self, pos: str, shares: Mapping[str, float]) -> float:
        return float(1 / (1 + np.exp(-self.biases.get(pos, self.biases[""]) - sum(shares.values()))))


def name_of(*, corpus: bool, wordnet: bool) -> str:
    return "encoders" + ", corpus" * corpus + ", wordnet" * wordnet


def mixed(models: Mapping[str, Model], tokens: int, *, wordnet: bool) -> Model:
    """The model for a corpus of so many tokens, which are 0 where it has no evidence."""
    without = models[name_of(corpus=False, wordnet=wordnet)]
    if not tokens:
        return without
    share = min(max(math.log(tokens / TOO_SMALL) / math.log(LARGE / TOO_SMALL), LEAST_SHARE), 1)
    parts = (share, models[name_of(corpus=True, wordnet=wordnet)]), (1 - share, without)
    terms = {}
    for name in parts[0][1].terms:
        own = [(part, *model.terms[name]) for part, model in parts if name in model.terms]
        weight = sum(part * each for part, each, _ in own)
        terms[name] = weight, sum(part * each * centre for part, each, centre in own) / (weight or 1)
    return Model(
        {pos: sum(part * model.biases[pos] for part, model in parts) for pos in without.biases}, terms
    )


@lru_cache(maxsize=64)
def shipped(weights: Path, tokens: int, *, wordnet: bool) -> Model:
    models = {name: Model(**model) for name, model in json.loads(weights.read_bytes()).items()}
    return mixed(models, tokens, wordnet=wordnet)
