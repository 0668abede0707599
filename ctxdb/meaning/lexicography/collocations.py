"""A word's collocations with their logDice and PMI."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ctxdb.db.store import Store
from ctxdb.meaning.lexicography.parts import array_text
from ctxdb.meaning.words import Known
from ctxdb.parse.words import CONTENT

MINOR_RELATION = 0.005  # of a word's uses
MOST = 2**29  # rows of a relation


@dataclass(frozen=True)
class Collocation:
    relation_id: int
    word_id: int
    word: str
    pos: str
    count: int
    total: int  # n(w, r, ·)
    logdice: float
    pmi: float

    @property
    def key(self) -> tuple[int, int]:
        return self.relation_id, self.word_id


def log_dice(count: float, both: float) -> float:
    return 14 + math.log2(2 * count / both)


def relation_names(store: Store) -> dict[int, str]:
    if "relation names" not in store.cache:
        store.cache["relation names"] = dict(store.binary("queries/sketch.relations"))
    return store.cache["relation names"]


def best_collocations(
    store: Store,
    word: Known,
    *,
    top: int,
    least: float = 0,
    min_count: int = 1,
    relations: Sequence[int] | None = None,
) -> list[Collocation]:
    """The `top` of each relation that was seen `least` times, in the whole corpus."""
    return store.rows(
        Collocation,
        "queries/sketch.collocations",
        word=word.id,
        top=min(top, MOST),
        least=least,
        min_count=min(min_count, MOST),
        relations=relations,
    )


def given_collocations(store: Store, word: Known, keys: Sequence[tuple[int, int]]) -> list[Collocation]:
    """Those of these (relation id, word id) that the word has, in the whole corpus."""
    relations, words = (array_text(key[side] for key in keys) for side in (0, 1))
    return store.rows(Collocation, "queries/sketch.given", word=word.id, relations=relations, words=words)


def collocates(store: Store, word: Known, *, top: int = 50) -> list[tuple[int, float]]:
    """(word id, logDice) of the content words among the `top` of each main relation, best first."""
    found = best_collocations(store, word, top=top, least=MINOR_RELATION * word.count)
    best: dict[int, float] = {}
    for each in sorted(found, key=lambda each: (-each.logdice, each.word, each.pos)):
        if each.pos in CONTENT and each.word_id != word.id:
            best.setdefault(each.word_id, each.logdice)
    return list(best.items())
