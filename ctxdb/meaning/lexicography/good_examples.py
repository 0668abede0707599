"""Good examples: a well-shaped sentence of common words, in typical company, and unlike those before it."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxdb.db.arrays import unpack
from ctxdb.db.store import Store
from ctxdb.meaning.lexicography.parts import array_text

COMMON_WORDS = 5000
COMMONEST_WORDS = 100  # these are in any word's company
NEAR_DUPLICATE = 0.6  # the share of two sentences' words that both have
CANDIDATES = 6

# In grades, of which one is what a sentence loses for being somewhat long.
RARE_WORD = 0.4
TYPICAL_COMPANY = 0.8
COMPANY_SHOWN = 0.5


class Use(NamedTuple):
    sentence_id: int
    first: int  # the positions of the match's first and last token, from 1
    last: int


def _common(store: Store) -> dict[int, bool]:
    """The common words' ids, and for each whether it is telling company."""
    if "common words" not in store.cache:
        found = store.binary("queries/examples.common", top=COMMON_WORDS)
        store.cache["common words"] = {
            word: content and rank >= COMMONEST_WORDS for rank, (word, content) in enumerate(found)
        }
    return store.cache["common words"]


def _faults(common: dict[int, bool], grade: int, words: Sequence[int]) -> float:
    return grade + RARE_WORD * len(set(words).difference(common, (0,)))


def best_example(store: Store, word_id: int, linked: Sequence[tuple[int, int]] = ()) -> str | None:
    """A good sentence with the word in the first (relation id, context word id) that has one, else any."""
    for relation, other in [*linked, (None, None)]:
        found = store.binary(
            "queries/examples.linked", word=word_id, relation=relation, other=other, top=CANDIDATES
        )
        if found:
            return str(min(found, key=lambda row: _faults(_common(store), *row[1:]))[0])
    return None


def mark_repeats(
    store: Store, uses: Sequence[Use], earlier: list[set[int]], *, rerank: bool
) -> Iterator[tuple[Use, bool]]:
    """Each use, best first if `rerank`, and whether it nearly repeats one of `earlier`, which grows."""
    found = store.binary("queries/examples.shapes", sentences=array_text(use.sentence_id for use in uses))
    grades = {sentence: grade for sentence, grade, _, _ in found}
    words = {sentence: unpack(data, "int4").tolist() for sentence, _, data, _ in found}
    order: Iterator[Use] = iter(uses)
    if rerank:
        common, heads = _common(store), {row[0]: unpack(row[3], "int2").tolist() for row in found}
        faults = [_faults(common, grades[use.sentence_id], words[use.sentence_id]) for use in uses]
        company = [_company(use, words[use.sentence_id], heads[use.sentence_id], common) for use in uses]
        order = (uses[index] for index in _varied(faults, company))
    for use in order:
        own = set(words[use.sentence_id]) - {0}
        repeats = any(len(own & other) >= NEAR_DUPLICATE * len(own | other) for other in earlier)
        if not repeats:
            earlier.append(own)
        yield use, repeats


def _company(use: Use, words: list[int], heads: list[int], common: dict[int, bool]) -> set[int]:
    linked = [word for word, head in zip(words, heads, strict=True) if head == use.first]
    if head := heads[use.first - 1]:
        linked.append(words[head - 1])
    return {word for word in linked if common.get(word)}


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
