"""Scores and significance tests, as functions of plain data. Shares run from 0 to 1."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_CELLS_AT_ONCE = 2_000_000


class Interval(NamedTuple):
    low: float
    high: float


class Accuracy(NamedTuple):
    """How a system did that may abstain."""

    precision: float
    coverage: float
    f1: float


class ClusterScores(NamedTuple):
    """Where the gold has several classes, one cluster for all and one for each both score 0 on all three."""

    adjusted_rand: float
    adjusted_mutual_information: float
    v_and_paired_f: float
    """The geometric mean of V-measure and paired F-score."""


def gap(ranking: Iterable[str], gold: Mapping[str, float]) -> float:
    """Generalised average precision (Kishida 2005). A word counts where it first appears.

    With x the gold weights in ranked order and y in falling order,
    GAP = sum(mean(x[1..i]) for x[i] > 0) / sum(mean(y[1..j])).
    """
    ideal = _summed_means(sorted(gold.values(), reverse=True))
    return _summed_means([gold.get(word, 0) for word in dict.fromkeys(ranking)]) / ideal if ideal else 0.0


def _summed_means(weights: Sequence[float]) -> float:
    totals = enumerate(zip(weights, accumulate(weights), strict=True), start=1)
    return sum(total / rank for rank, (weight, total) in totals if weight > 0)


def spearman(first: ArrayLike, second: ArrayLike) -> float:
    """Rank correlation, with ties sharing their mean rank; 0 if either side is constant."""
    x, y = map(_centred_ranks, _paired(first, second))
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y / spread) if spread else 0.0


def _centred_ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes + len(values)) / 2)[group]


def bootstrap_interval(
    *columns: ArrayLike,
    statistic: Callable[..., Any] = np.mean,
    confidence: float = 0.95,
    rounds: int = 1000,
    seed: int = 0,
) -> Interval:
    """The percentile interval of `statistic(*columns)`. Row i of every column is resampled together."""
    arrays = [np.asarray(column) for column in columns]
    size, random = len(arrays[0]), np.random.default_rng(seed)
    draws = (random.integers(size, size=size) for _ in range(rounds))
    values = [statistic(*(array[rows] for array in arrays)) for rows in draws]
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(float(low), float(high))


def randomisation_test(first: ArrayLike, second: ArrayLike, *, rounds: int = 10_000, seed: int = 0) -> float:
    """The two-sided p-value of a difference in mean score, by paired approximate randomisation.

    p = (1 + rounds in which swapping each pair at random differs at least as much) / (1 + rounds)
    """
    x, y = _paired(first, second)
    differences = (x - y)[x != y]
    # The allowance lets sums that differ only by rounding count as equal.
    observed = abs(differences.sum()) - 1e-9 * np.abs(differences).sum()
    as_large = sum(
        int(np.count_nonzero(np.abs(signs @ differences) >= observed))
        for signs in _random_signs(rounds, len(differences), seed)
    )
    return (1 + as_large) / (1 + rounds)


def _random_signs(rows: int, columns: int, seed: int) -> Iterator[NDArray[np.int8]]:
    random = np.random.default_rng(seed)
    step = max(1, _CELLS_AT_ONCE // max(1, columns))
    for start in range(0, rows, step):
        yield 2 * random.integers(2, size=(min(step, rows - start), columns), dtype=np.int8) - 1


def mcnemar(first_right: ArrayLike, second_right: ArrayLike) -> float:
    """The exact two-sided p-value of McNemar's test, from whether each system got each instance right."""
    from scipy.special import bdtr

    x, y = _paired(first_right, second_right)
    wins, losses = int(np.sum(x > y)), int(np.sum(x < y))
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def accuracy(outcomes: Iterable[bool | None]) -> Accuracy:
    """Precision, coverage and F1, from whether each answer was right; None is an abstention."""
    outcomes = list(outcomes)
    answered = [outcome for outcome in outcomes if outcome is not None]
    if not answered:
        return Accuracy(0.0, 0.0, 0.0)
    right = int(sum(answered))
    return Accuracy(
        precision=right / len(answered),
        coverage=len(answered) / len(outcomes),
        f1=2 * right / (len(answered) + len(outcomes)),
    )


def cluster_scores(gold: Sequence[Hashable], found: Sequence[Hashable]) -> ClusterScores:
    """How well the clusters found agree with the gold classes; both give a label for each item."""
    from sklearn import metrics

    classes, clusters = _numbered(gold), _numbered(found)
    (_, only_found), (only_gold, both) = metrics.pair_confusion_matrix(classes, clusters)
    paired_f = 2 * both / (2 * both + only_found + only_gold) if both else 0.0
    return ClusterScores(
        float(metrics.adjusted_rand_score(classes, clusters)),
        float(metrics.adjusted_mutual_info_score(classes, clusters)),
        math.sqrt(max(0.0, metrics.v_measure_score(classes, clusters)) * paired_f),
    )


def _numbered(labels: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def _paired(first: ArrayLike, second: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    x, y = np.asarray(first, dtype=np.float64), np.asarray(second, dtype=np.float64)
    if x.shape != y.shape:
        raise ValueError(f"Paired values must be equally many, not {len(x)} and {len(y)}.")
    if np.isnan(x).any() or np.isnan(y).any():
        raise ValueError("Paired values must be numbers, not NaN or None.")
    return x, y
