"""Where each word and each lexeme stands.

One list of positions is kept for each pair of a word and a lexeme. A lexeme nearly always has one word
(`gave` is also `give up`), so the same lists serve both.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Positions = NDArray[np.int64]
BLOCK = 1 << 21  # tokens that are sorted at a time, which bounds the memory besides the result's
LONG_LIST = 64  # from this mean length on, lists are quicker copied one by one than gathered


def spread(starts: ArrayLike, lengths: ArrayLike) -> Positions:
    """The ranges that have these starts and lengths, one after the other."""
    lengths = np.asarray(lengths, np.int64)
    before = np.cumsum(lengths) - lengths
    return np.repeat(np.asarray(starts, np.int64) - before, lengths) + np.arange(lengths.sum())


class Postings(NamedTuple):
    words: NDArray[np.int32]  # of each pair, ascending
    lexemes: NDArray[np.int32]
    offsets: NDArray[np.int64]  # where each pair's list starts, then the end of the last
    lists: NDArray[Any]  # 32 bits wide while that is enough

    def pairs_of_words(self, word_ids: ArrayLike) -> NDArray[np.int64]:
        ids = np.unique(np.asarray(word_ids, np.int32))
        starts = np.searchsorted(self.words, ids)
        return spread(starts, np.searchsorted(self.words, ids, "right") - starts)

    def counts(self, pairs: NDArray[Any]) -> NDArray[np.int64]:
        return self.offsets[pairs + 1] - self.offsets[pairs]

    def positions(self, pairs: NDArray[Any]) -> Positions:
        starts, counts = self.offsets[pairs], self.counts(pairs)
        if counts.sum() > LONG_LIST * len(pairs):
            found = np.concatenate([self.lists[a:b] for a, b in zip(starts, starts + counts, strict=True)])
        else:
            found = self.lists[spread(starts, counts)]
        if len(pairs) > 1:
            # A merge is the quicker where one list is most of the whole.
            found.sort(kind="stable" if counts.max() > 0.8 * len(found) else None)
        return found.astype(np.int64, copy=False)


def invert(words: NDArray[np.int32], lexemes: NDArray[np.int32]) -> Postings:
    blocks = [slice(start, start + BLOCK) for start in range(0, len(words), BLOCK)]
    pairs, counts, usual, pair_of_lexeme = _pairs(words, lexemes, blocks)
    offsets = np.append(0, np.cumsum(counts))
    lists = np.empty(len(words), np.uint32 if len(words) < 2**32 else np.int64)
    free = offsets[:-1].copy()
    for block in blocks:
        keys = pair_of_lexeme.take(lexemes[block])
        odd = np.flatnonzero(usual.take(lexemes[block]) != words[block])
        keys[odd] = np.searchsorted(pairs, _paired(words[block][odd], lexemes[block][odd]))
        keys = keys << 32 | np.arange(len(keys))
        keys.sort()
        pair = keys >> 32
        firsts = np.flatnonzero(np.append(True, pair[1:] != pair[:-1]))
        present, lengths = pair[firsts], np.diff(firsts, append=len(keys))
        lists[spread(free[present], lengths)] = (keys & 0xFFFFFFFF) + block.start
        free[present] += lengths
    return Postings((pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32), offsets, lists)


def _paired(words: NDArray[Any], lexemes: NDArray[Any]) -> NDArray[np.int64]:
    return words.astype(np.int64) << 32 | lexemes


def _pairs(
    words: NDArray[np.int32], lexemes: NDArray[np.int32], blocks: list[slice]
) -> tuple[NDArray[Any], ...]:
    """The pairs, ascending, and their counts; for each lexeme one of its words, and that pair's index."""
    usual = np.full(lexemes.max(initial=0) + 1, -1, np.int32)
    totals = np.zeros(len(usual), np.int64)
    others = [np.zeros(0, np.int64)]
    for block in blocks:
        word, lexeme = words[block], lexemes[block]
        odd = np.flatnonzero(usual.take(lexeme) != word)
        new = odd[usual[lexeme[odd]] < 0]
        usual[lexeme[new]] = word[new]
        odd = odd[usual[lexeme[odd]] != word[odd]]
        others.append(_paired(word[odd], lexeme[odd]))
        totals += np.bincount(lexeme, minlength=len(usual))
    odd_pairs, odd_counts = np.unique(np.concatenate(others), return_counts=True)
    np.subtract.at(totals, odd_pairs & 0xFFFFFFFF, odd_counts)
    seen = np.flatnonzero(usual >= 0)
    pairs = np.append(_paired(usual[seen], seen), odd_pairs)
    order = np.argsort(pairs)
    pair_of_lexeme = np.zeros(len(usual), np.int64)
    pair_of_lexeme[seen] = np.argsort(order)[: len(seen)]
    return pairs[order], np.append(totals[seen], odd_counts)[order], usual, pair_of_lexeme
