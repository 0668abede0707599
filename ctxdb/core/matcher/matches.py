"""From the bitsets that a scan leaves to the positions of its matches."""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.matcher.hits import Hits
from ctxdb.core.postings import Positions
from ctxdb.core.stretches import Stretch, in_parallel
from ctxdb.core.tokens import Tokens

Bits = NDArray[np.uint64]
DENSE = 0.1  # the share of set bits from which NumPy finds them without branching


class Matches:
    """One stretch's, kept small until all are counted: a pattern may match at most tokens of the corpus."""

    def __init__(self, stretch: Stretch, starts: Bits, lengths: list[Bits] | int) -> None:
        """`lengths` leave out the first token: one for all, or a bitset for each of their binary digits."""
        self._stretch, self._starts = stretch, starts
        self._places: NDArray[np.int32] | None = None
        self.size = int(np.bitwise_count(starts).sum())
        self.lengths: NDArray[Any] | int
        if isinstance(lengths, int):
            self.lengths = lengths
            return
        places, numbers = self._unpacked(lengths)
        places = places.astype(np.int32)
        ends = places + numbers
        outer = np.flatnonzero(
            np.append(True, ends[1:] > np.maximum.accumulate(ends[:-1]))
        )  # in no earlier one
        self._places, self.lengths, self.size = places.take(outer), numbers.take(outer), len(outer)

    def write(self, first: Positions, last: Positions | None) -> None:
        places = self._unpacked([])[0] if self._places is None else self._places
        self._stretch.positions(places, out=first)
        if last is not None:
            np.add(first, self.lengths, out=last)

    def _unpacked(self, digits: list[Bits]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The places of the starts, and the numbers there. If they are few, only their bytes are unpacked."""
        sparse = self.size < DENSE * self._stretch.size
        octets = np.flatnonzero(self._starts.view(np.uint8) != 0) if sparse else slice(None)

        def flags(bits: Bits) -> NDArray[np.uint8]:
            return np.unpackbits(bits.view(np.uint8)[octets], bitorder="little")

        among = np.flatnonzero(flags(self._starts).view(np.bool_))
        places = among if isinstance(octets, slice) else (octets << 3).take(among >> 3) | among & 7
        narrow = np.min_scalar_type(2 ** len(digits) - 1).type
        numbers = sum(flags(digit) * narrow(1 << power) for power, digit in enumerate(digits))
        return places, np.take(numbers, among) if digits else among[:0]


def gathered(tokens: Tokens, found: list[Matches]) -> Hits:
    ends = list(accumulate(each.size for each in found))
    single = all(isinstance(each.lengths, int) and not each.lengths for each in found)
    first = np.empty(ends[-1] if ends else 0, np.int64)
    last = first if single else np.empty_like(first)

    def write(number: int) -> None:
        own = slice(ends[number] - found[number].size, ends[number])
        found[number].write(first[own], None if single else last[own])

    list(in_parallel(write, range(len(found))))
    return Hits(tokens, first, last, first if single else None)
