"""The mask: which words a masked language model expects in the target's place."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.encoder.network import Floats, Network, Slot

REACH = 20  # words to each side
MOST_MASKS = 3


class Reading(NamedTuple):
    """What the model makes of a use, having read the sentence once with the target and once without."""

    predicted: Floats  # the log-probability of each piece of the vocabulary
    vector: Floats  # the mask's, of unit length


class Expectation(NamedTuple):
    """Log-probabilities of each piece in the gap, from one reading of the sentence without the target."""

    blind: list[Floats]  # for a filling of one, two and three pieces: a row for each
    beside: Floats  # in "… or TARGET"
    instead: Floats  # at the target itself, put back


class Mask:
    def __init__(self, network: Network) -> None:
        self.network = network

    def read(self, slot: Slot, reach: int = REACH) -> Reading:
        network = self.network
        left, right = network.sides(slot, reach)
        first = [network.start, *left, *network.pieces(slot.target), *right, network.end, *left]
        vectors, predicted = network.read([*first, network.mask, *right, network.end], [len(first)])
        assert predicted is not None
        return Reading(predicted[0], vectors[-1, 0] / np.linalg.norm(vectors[-1, 0]))

    def expect(self, slot: Slot, conjunction: str) -> Expectation:
        """`conjunction` is the language's "or"."""
        network, target = self.network, self.network.pieces(slot.target)
        longer = [[network.mask] * size for size in range(2, MOST_MASKS + 1)]
        fillings = [[network.mask, *network.pieces(conjunction), *target], target, *longer]
        [((_, predicted), (beside, instead, *blind))] = network.fill(*network.sides(slot, REACH), fillings)
        assert predicted is not None
        return Expectation(
            [predicted[:1], *(predicted[rows] for rows in blind)], predicted[beside][0], predicted[instead][0]
        )

    def substitutes(self, predicted: Floats, top: int) -> list[tuple[str, float]]:
        """The likeliest whole words, in lower case and as inflected, with their log-probabilities."""
        scores = predicted[self._words]
        best = np.argpartition(-scores, min(top, len(scores) - 1))[:top]
        best = best[np.lexsort((best, -scores[best]))]
        return [(self.network.vocabulary[self._words[place]], float(scores[place])) for place in best]

    def scores(self, predicted: Floats, forms: Sequence[str]) -> Floats:
        """The mean log-probability of each form's pieces."""
        return np.array([predicted[self.network.pieces(form)].mean() for form in forms], np.float32)

    @cached_property
    def _words(self) -> NDArray[np.intp]:
        """The pieces that can be a word by themselves."""
        return np.flatnonzero([len(piece) > 1 and piece.isalpha() for piece in self.network.vocabulary])
