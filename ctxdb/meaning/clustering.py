"""Clustering unit vectors into as many groups as stand apart."""

import numpy as np

from ctxdb.meaning.uses import Floats, Ints, unit

ROUNDS = 15


def totals(points: Floats, labels: Ints, size: int) -> Floats:
    """The sum of the points that have each label."""
    return (labels == np.arange(size)[:, None]).astype(points.dtype) @ points


def k_means(points: Floats, size: int, seed: int) -> Ints:
    """Spherical k-means. Labels run from 0 without a gap; there may be fewer than `size`."""
    chosen = np.random.default_rng(seed).choice(len(points), min(size, len(points)), replace=False)
    centres = points[chosen]
    for _ in range(ROUNDS):
        labels = (points @ centres.T).argmax(axis=1)
        centres = unit(totals(points, labels, len(centres)))
    return np.unique(labels, return_inverse=True)[1]


def by_size(labels: Ints) -> Ints:
    """The same clusters, numbered from 0 by falling size; -1 stays."""
    _, places, sizes = np.unique(labels[labels >= 0], return_inverse=True, return_counts=True)
    numbered = np.full(len(labels), -1)
    numbered[labels >= 0] = np.argsort(np.argsort(-sizes, kind="stable"))[places]
    return numbered
