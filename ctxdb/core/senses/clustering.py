"""Clustering unit vectors into as many groups as stand apart."""

import numpy as np

from ctxdb.arrays import Floats, Ints, unit

ROUNDS = 12
# Cosines of centroids.
ALIKE = 0.45  # clusters are joined down to this
DISTINCT = 0.27  # a cluster starts a group if it is below this with every larger one that did
PER_SHARE = 4  # and below this times its share of the points: a small one must stand further off
APART = 0.18  # unless two groups are below this, all are one
MOST_GROUPS = 7
FEWEST = 4  # points that can start a group; and at least the root of their number


def totals(points: Floats, labels: Ints) -> Floats:
    """The sum of the points that have each label."""
    return (labels == np.arange(labels.max() + 1)[:, None]).astype(points.dtype) @ points


def by_size(labels: Ints) -> Ints:
    """The same clusters, numbered from 0 by falling size; -1 stays."""
    _, places, sizes = np.unique(labels[labels >= 0], return_inverse=True, return_counts=True)
    numbered = np.full(len(labels), -1)
    numbered[labels >= 0] = np.argsort(np.argsort(-sizes, kind="stable"))[places]
    return numbered


def k_means(points: Floats, size: int, seed: int) -> Ints:
    """Spherical k-means from a random partition, which unlike random points gives an outlier no cluster."""
    labels = np.random.default_rng(seed).permutation(len(points)) % size
    for _ in range(ROUNDS):
        labels = (points @ unit(totals(points, labels)).T).argmax(axis=1)
    return by_size(labels)


def groups(points: Floats, seed: int, *, compared: slice = slice(None)) -> Ints:
    """Labels from 0 by falling size. Clusters are held against each other in the `compared` columns."""
    # Far more clusters than groups, so that hardly any of them straddles two.
    small = k_means(points, max(2, min(len(points) // 10, 16), round(len(points) ** 0.5 / 2)), seed)
    clusters = by_size(_joined(totals(points, small)[:, compared])[small])
    centres = unit(totals(points, clusters)[:, compared])
    cosines = centres @ centres.T
    return by_size(cosines[:, _cores(cosines, np.bincount(clusters))].argmax(axis=1)[clusters])


def _joined(sums: Floats) -> Ints:
    """Centroid linkage. It stops early, since small clusters would go on to chain unlike ones together."""
    labels: Ints = np.arange(len(sums))
    while True:
        centres = unit(totals(sums, labels))
        cosines = centres @ centres.T
        np.fill_diagonal(cosines, -np.inf)
        if cosines.max() < ALIKE:
            return labels
        kept, gone = divmod(int(cosines.argmax()), len(centres))
        labels = by_size(np.where(labels == gone, kept, labels))


def _cores(cosines: Floats, sizes: Ints) -> list[int]:
    """The clusters that each start a group; `sizes` fall."""
    cores, total = [0], int(sizes.sum())
    for cluster, size in enumerate(sizes[1:].tolist(), start=1):
        limit = min(DISTINCT, PER_SHARE * size / total)
        if size >= max(FEWEST, total**0.5) and cosines[cluster, cores].max() < limit:
            cores.append(cluster)
    cores = cores[:MOST_GROUPS]
    return cores if cosines[np.ix_(cores, cores)].min() < APART else [0]
