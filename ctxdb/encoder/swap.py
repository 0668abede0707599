"""The swap: how like the target a word becomes when it is put in the target's place."""

from collections.abc import Sequence

import numpy as np

from ctxdb.encoder.network import Floats, Network, Slot

REACH = 12  # words to each side


class Swap:
    def __init__(self, network: Network) -> None:
        self.network = network

    def vectors(self, slot: Slot, forms: Sequence[str]) -> Floats:
        """Unit vectors, as forms by layers by width: each the mean of the form's pieces in the slot."""
        network, means = self.network, []
        for output, spans in network.fill(*network.sides(slot, REACH), list(map(network.pieces, forms))):
            means += [output.vectors[:, rows].mean(axis=1) for rows in spans]
        return means / np.linalg.norm(means, axis=-1, keepdims=True)

    def vector(self, slot: Slot) -> Floats:
        """The target's own, at the last layer."""
        return self.vectors(slot, [slot.target])[0, -1]
