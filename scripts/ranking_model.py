"""A linear model that ranks gold substitutes above the rest, with a part for each part of speech.

The loss of a gold word is the logarithm of its rank, made smooth: ln(1 + Σ sigmoid(other - gold))
over the words that fewer annotators gave. A logistic curve then turns scores into chances.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from ctxdb.parse.words import CONTENT

# L2 penalties: on the weights that all parts of speech share, and on each one's departure from them.
SHARED_PENALTY, POS_PENALTY = 5e-4, 4e-4


class Ranked(NamedTuple):
    """One list of candidates."""

    kind: str
    pos: str
    lemma: str
    weight: float
    gold: np.ndarray
    in_wordnet: np.ndarray
    from_corpus: np.ndarray
    features: dict[str, np.ndarray]

    def seen(self, *, wordnet: bool) -> "Ranked":
        """The candidates that the model with WordNet, or the one without it, gets to score."""
        kept = self.in_wordnet if wordnet else self.from_corpus
        features = {name: values[kept] for name, values in self.features.items()}
        return Ranked(*self[:4], self.gold[kept], self.in_wordnet[kept], self.from_corpus[kept], features)


class Model(NamedTuple):
    bias: float
    weights: dict[str, float]
    centres: dict[str, float]


def fit(lists: list[Ranked], used: list[str], kinds: dict[str, float]) -> dict[str, Model]:
    """`used` are the features that get a weight, and `kinds` says how much each kind of list counts.

    The scores are calibrated on the first kind.
    """
    lists = [each._replace(weight=each.weight * kinds[each.kind]) for each in lists if each.kind in kinds]
    sizes = [len(each.gold) for each in lists]
    features = np.vstack([np.column_stack([each.features[name] for name in used]) for each in lists])
    letters = np.repeat([CONTENT.index(each.pos) for each in lists], sizes)
    scale = 1 / (features.std(axis=0) + 1e-3)
    weights = _rank(lists, ((features - features.mean(axis=0)) * scale).astype(np.float32), letters) * scale

    typical = np.repeat([each.kind == next(iter(kinds)) for each in lists], sizes)
    gold = np.concatenate([each.gold for each in lists]) > 0
    models = {}
    for index, pos in enumerate(CONTENT):
        rows = typical & (letters == index)
        centres = features[rows].mean(axis=0)
        curve = LogisticRegression().fit(((features[rows] - centres) @ weights[index])[:, None], gold[rows])
        named = (dict(zip(used, row, strict=True)) for row in (curve.coef_[0, 0] * weights[index], centres))
        models[pos] = Model(curve.intercept_[0], *named)
    return models


def _rank(lists: list[Ranked], features: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """A row of weights for each part of speech."""
    golds, others, importance, start = [], [], [], 0
    for each in lists:
        for place in np.flatnonzero(each.gold):
            if len(below := np.flatnonzero(each.gold < each.gold[place])):
                golds.append(start + place)
                others.append(start + below)
                importance.append(each.weight * each.gold[place] / each.gold.sum())
        start += len(each.gold)
    counts = np.array([len(below) for below in others])
    better, worse, firsts = np.repeat(golds, counts), np.concatenate(others), np.cumsum(counts) - counts
    shares = np.array(importance) / sum(importance)
    rows, selector = np.arange(len(letters)), np.eye(len(CONTENT), dtype=np.float32)[letters]
    penalties = np.array([SHARED_PENALTY, *[POS_PENALTY] * len(CONTENT)])[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        parts = flat.reshape(len(penalties), -1)
        scores = (features @ (parts[0] + parts[1:]).T.astype(np.float32))[rows, letters]
        ahead = expit(scores[worse] - scores[better])
        ranks = 1 + np.add.reduceat(ahead, firsts)
        slopes = np.repeat(shares / ranks, counts) * ahead * (1 - ahead)
        by_score = np.bincount(worse, slopes, len(rows)) - np.bincount(better, slopes, len(rows))
        by_pos = (selector * by_score.astype(np.float32)[:, None]).T @ features
        gradient = np.vstack([by_pos.sum(axis=0), by_pos]) + 2 * penalties * parts
        return shares @ np.log(ranks) + (penalties * parts**2).sum(), gradient.ravel()

    first = np.zeros(len(penalties) * features.shape[1])
    parts = minimize(loss, first, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x.reshape(
        len(penalties), -1
    )
    return parts[0] + parts[1:]
