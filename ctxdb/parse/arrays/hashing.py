"""The two MurmurHash functions by which spaCy finds a string's rows in its embedding tables."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ctxdb.parse.arrays.simd import kernel

Hashes = NDArray[np.uint64]
_U = np.uint64


def hash_strings(strings: Sequence[str]) -> list[int]:
    """spaCy's `hash_string` of each string; none may hold a line break."""
    data = "\n".join([*strings, ""]).encode("utf-8", "surrogatepass")
    return _murmur2(np.frombuffer(data, np.uint8), len(strings)).tolist()


@kernel
def _murmur2(data: NDArray[np.uint8], count: int) -> Hashes:
    """MurmurHash64A, with seed 1, of each line."""
    hashes, prime, start = np.empty(count, np.uint64), _U(0xC6A4A7935BD1E995), 0
    for line in range(count):
        end = start
        while data[end] != 10:
            end += 1
        h = _U(1) ^ (_U(end - start) * prime)
        for at in range(start, end, 8):
            word = _U(0)
            for byte in range(min(8, end - at)):
                word |= _U(data[at + byte]) << _U(8 * byte)
            if end - at >= 8:
                word *= prime
                word = (word ^ (word >> _U(47))) * prime
            h = (h ^ word) * prime
        h = (h ^ (h >> _U(47))) * prime
        hashes[line], start = h ^ (h >> _U(47)), end + 1
    return hashes


@kernel
def _avalanche(h: np.uint64) -> np.uint64:
    h = (h ^ (h >> _U(33))) * _U(0xFF51AFD7ED558CCD)
    h = (h ^ (h >> _U(33))) * _U(0xC4CEB9FE1A85EC53)
    return h ^ (h >> _U(33))


@kernel
def table_rows(key: np.uint64, seed: int, size: int) -> tuple[int, int, int, int]:
    """The four rows that a key adds up: the quarters of its 128-bit MurmurHash3."""
    k = key * _U(0x87C37B91114253D5)
    k = ((k << _U(31)) | (k >> _U(33))) * _U(0x4CF5AD432745937F)
    salt = _U(seed ^ 8)
    first = (k ^ salt) + salt
    second = _avalanche(first + salt)
    first = _avalanche(first) + second
    second += first
    low, n = _U(0xFFFFFFFF), _U(size)
    return (
        np.intp((first & low) % n),
        np.intp((first >> _U(32)) % n),
        np.intp((second & low) % n),
        np.intp((second >> _U(32)) % n),
    )  # type: ignore[return-value]
