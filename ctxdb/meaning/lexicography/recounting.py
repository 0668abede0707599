"""A word's collocations in some of its sentences: those of a part of the corpus, or of a sense."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.store import Store
from ctxdb.meaning.lexicography.collocations import Collocation, given_collocations, log_dice
from ctxdb.meaning.lexicography.parts import Part, array_text
from ctxdb.meaning.recent import recent
from ctxdb.meaning.words import Known
from ctxdb.notes import note

BACKGROUND_SENTENCES = 20_000


class Met(NamedTuple):
    """How often a word met another in one relation."""

    relation_id: int
    word_id: int
    word: str
    pos: str
    times: int
    total: int  # n(w, r, ·)
    first: int  # sentence ids
    last: int


@dataclass(frozen=True)
class _Marginals:
    """n(word, relation, ·) in a part. Word 0 stands for every word, and relation 0 for a word's frequency."""

    keys: NDArray[Any]  # ascending: word · 2³² + relation
    counts: NDArray[Any]

    def of(self, words: NDArray[Any] | int, relations: NDArray[Any] | int) -> NDArray[Any]:
        wanted = np.asarray((words << 32) + relations)
        places = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        return np.where(self.keys[places] == wanted, self.counts[places], 0)


def meetings(store: Store, word: Known, sentences: str) -> tuple[list[Met], int]:
    """Its collocates in these sentences, and the number of its uses there."""
    found = map(Met._make, store.binary("queries/sketch.meetings", word=word.id, sentences=sentences))
    uses, *met = sorted(found, key=lambda each: each.word_id)
    return met, uses.times


def in_sense(store: Store, word: Known, met: list[Met]) -> list[Collocation]:
    """logDice keeps the whole word's denominator, or it would favour whatever is rare in the corpus."""
    own = {(each.relation_id, each.word_id): each for each in met}
    found = []
    for whole in given_collocations(store, word, list(own)):
        each = own[whole.key]
        share = each.times / whole.count
        logdice, pmi = (
            whole.logdice + math.log2(share),
            whole.pmi + math.log(share * whole.total / each.total),
        )
        found.append(replace(whole, count=each.times, total=each.total, logdice=logdice, pmi=pmi))
    return found


def in_part(store: Store, met: list[Met], part: Part, scale: float) -> list[Collocation]:
    """Against the part's own frequencies. Each sentence that `met` was counted in stands for `scale`."""
    if not met:
        return []
    relations, words, times = np.array([(m.relation_id, m.word_id, m.times) for m in met], np.int64).T
    marginals = _marginals(store, part, BACKGROUND_SENTENCES)
    figures = [marginals.of(words, 0), marginals.of(words, -relations), marginals.of(0, np.abs(relations))]
    if part.size > BACKGROUND_SENTENCES:
        note(
            f"logDice and PMI take the collocates' frequencies from a sample: {BACKGROUND_SENTENCES:,} "
            f"of the part's {part.size:,} sentences."
        )
        weight = part.size / BACKGROUND_SENTENCES
        figures = [np.maximum(weight * counts, scale * times) for counts in figures]
    return [
        Collocation(
            each.relation_id,
            each.word_id,
            each.word,
            each.pos,
            each.times,
            each.total,
            log_dice(each.times, each.total + frequency / scale),
            math.log(each.times * everything / (each.total * marginal)),
        )
        for each, frequency, marginal, everything in zip(met, *(f.tolist() for f in figures), strict=True)
    ]


@recent(4)
def _marginals(store: Store, part: Part, most: int) -> _Marginals:
    columns = store.binary("queries/sketch.marginals", sentences=array_text(part.sample(most)))[0]
    keys, counts = (np.frombuffer(column, ">i8").astype(np.int64) for column in columns)
    order = np.argsort(keys)
    return _Marginals(keys[order], counts[order])
