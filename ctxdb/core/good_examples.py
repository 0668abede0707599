"""Good examples: a well-shaped sentence of common words, in typical company, and unlike those before it."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

from ctxdb.arrays import Ints
from ctxdb.core.recent import recent
from ctxdb.core.uses import Uses
from ctxdb.db.store import Store

COMMON_WORDS = 5000
COMMONEST_WORDS = 100  # these are in any word's company
NEAR_DUPLICATE = 0.6  # the share of two sentences' words that both have
BLOCK = 5000  # uses that are put in order of shape at a time, so that a frequent word takes no longer
POOL = 200  # the uses that are ranked by more than their shape
LARGEST_POOL = 4000  # it grows where boilerplate fills it

# In grades, of which one is what a sentence loses for being somewhat long.
RARE_WORD = 0.4
TYPICAL_COMPANY = 0.8
COMPANY_SHOWN = 0.5


def by_shape(uses: Uses, start: int, end: int) -> Ints:
    """Some indexes in an order that draws evenly on the whole corpus, each block's best shaped first."""
    size, low = len(uses), start // BLOCK * BLOCK
    ranks = np.arange(min(low, size), min(math.ceil(end / BLOCK) * BLOCK, size))
    # Steps of the golden ratio leave no stretch out for long.
    step = next(step for step in count(round(0.618 * size)) if math.gcd(step, size) == 1)
    indexes = (ranks.astype(object if size >= 2**31 else np.int64) * step % max(size, 1)).astype(np.int64)
    grades = uses.tokens.grades[uses[indexes].sentences()]
    return indexes[np.lexsort((grades, ranks // BLOCK))][start - low : end - low]


def good_first(store: Store, uses: Uses, start: int, end: int, *, ranked: bool = False) -> Ints:
    """A page of indexes: the pool without its near-duplicates, the uses outside it, then those duplicates.

    Every page sees the same order. Uses that come `ranked` keep theirs, but for the duplicates.
    """

    def between(low: int, high: int) -> list[int]:
        return list(range(len(uses))[low:high]) if ranked else by_shape(uses, low, high).tolist()

    distinct: list[int] = []
    repeats: list[int] = []
    earlier: list[set[int]] = []
    pool = 0
    while pool < min(len(uses), LARGEST_POOL) and len(distinct) < POOL // 2:
        indexes = between(pool, pool + POOL)
        for place, words in _best_first(store, uses[indexes], rerank=not ranked):
            if any(len(words & other) >= NEAR_DUPLICATE * len(words | other) for other in earlier):
                repeats.append(indexes[place])
            else:
                earlier.append(words)
                distinct.append(indexes[place])
            if len(distinct) == end:
                return np.array(distinct[start:], np.int64)
        pool += POOL
    others = between(max(pool, start + len(repeats)), max(pool, end + len(repeats)))
    passed = len(uses) - len(repeats)
    return np.array(
        distinct[start:] + others + repeats[max(0, start - passed) : max(0, end - passed)], np.int64
    )


def texts_of(store: Store, uses: Uses) -> list[str]:
    """Their sentences."""
    return store.column(
        "queries/examples.texts", sentences=uses.tokens.sentence_ids[uses.sentences()].tolist()
    )


def best_example(store: Store, uses: Uses, linked: Sequence[tuple[int, int]] = ()) -> str | None:
    """A good sentence with the first (relation id, word id) that any use has, else with any use."""
    narrowed = (uses[uses.linked(relation, [word])] for relation, word in linked)
    chosen = next(filter(len, narrowed), uses)
    chosen = chosen[by_shape(chosen, 0, POOL // 10)]
    best = [place for place, _ in islice(_best_first(store, chosen, rerank=True), 1)]
    return next(iter(texts_of(store, chosen[best])), None)


@recent()
def _common(store: Store) -> dict[int, bool]:
    """The common words' ids, and for each whether it is telling company."""
    found = store.binary("queries/examples.common", top=COMMON_WORDS)
    return {word: content and rank >= COMMONEST_WORDS for rank, (word, content) in enumerate(found)}


def _best_first(store: Store, uses: Uses, *, rerank: bool) -> Iterator[tuple[int, set[int]]]:
    """The index of each use, and the words of its sentence."""
    tokens, sentences, common = uses.tokens, uses.sentences(), _common(store)
    bounds = zip(tokens.starts[sentences].tolist(), tokens.starts[sentences + 1].tolist(), strict=True)
    words = [set(tokens.words[start:end].tolist()) - {0} for start, end in bounds]
    order: Iterator[int] = iter(range(len(uses)))
    if rerank:
        grades = tokens.grades[sentences].tolist()
        faults = [
            grade + RARE_WORD * len(own.difference(common)) for grade, own in zip(grades, words, strict=True)
        ]
        company: list[set[int]] = [set() for _ in faults]
        links = uses.links()
        for use, word in zip(links.uses.tolist(), links.words.tolist(), strict=True):
            if common.get(word):
                company[use].add(word)
        order = _varied(faults, company)
    return ((index, words[index]) for index in order)


def _varied(faults: list[float], company: list[set[int]]) -> Iterator[int]:
    """The indexes, best first. Company that recurs is typical, but counts for less each time it is shown."""
    seen = Counter(word for words in company for word in words)
    shown: Counter[int] = Counter()

    def cost(index: int) -> float:
        typical = max((1 - 1 / seen[word] for word in company[index]), default=0)
        again = max((shown[word] for word in company[index]), default=0)
        return faults[index] - TYPICAL_COMPANY * typical + COMPANY_SHOWN * min(again, 2)

    queue = sorted((cost(index), index) for index in range(len(faults)))
    while queue:
        known, index = heapq.heappop(queue)
        if cost(index) > known:
            heapq.heappush(queue, (cost(index), index))
        else:
            shown.update(company[index])
            yield index
