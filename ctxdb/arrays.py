"""What many modules do with NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def places_in(keys: Ints, wanted: ArrayLike) -> Ints:
    """Where each of `wanted` stands among the ascending `keys`, or -1."""
    wanted = np.asarray(wanted)
    if not len(keys):
        return np.full(wanted.shape, -1)
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def values_at(keys: Ints, values: NDArray[Any], wanted: ArrayLike) -> NDArray[Any]:
    """The value that goes with each of `wanted` among the ascending `keys`, or 0."""
    places = places_in(keys, wanted)
    return values[places] * (places >= 0) if len(keys) else np.zeros(places.shape, values.dtype)


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    """Each row at length 1; a row of zeros stays so."""
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)
