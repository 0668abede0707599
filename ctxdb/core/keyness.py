"""How surely, and by how much, a rate differs between two samples."""

import numpy as np
from numpy.typing import ArrayLike

from ctxdb.arrays import Floats


def log_likelihood(
    count: ArrayLike, size: ArrayLike, other: ArrayLike, other_size: ArrayLike, *, cells: int = 4
) -> Floats:
    """Dunning's G² for `count` of `size` against `other` of `other_size`; negative if the first is rarer.

    G² = 2 Σ observed · ln(observed / expected). Keyword lists follow Rayson and Garside, who sum
    only the two `cells` of the item itself.
    """
    a, m, b, n = (np.asarray(value, float) for value in (count, size, other, other_size))
    rate = (a + b) / np.maximum(m + n, 1)
    table = ((a, m * rate), (b, n * rate), (m - a, m * (1 - rate)), (n - b, n * (1 - rate)))
    total = sum(
        seen * np.log(np.maximum(seen, 1e-12) / np.maximum(due, 1e-12)) for seen, due in table[:cells]
    )
    return 2 * np.abs(total) * np.sign(a * n - b * m)


def simple_maths(rate: ArrayLike, other_rate: ArrayLike, smoothing: float) -> Floats:
    """Kilgarriff's keyness. The greater the smoothing, the more it favours what is common."""
    return (np.asarray(rate) + smoothing) / (np.asarray(other_rate) + smoothing)
