"""A word's collocations with their logDice and PMI."""

from collections.abc import Sequence
from dataclasses import dataclass

from ctxdb.db.store import Store
from ctxdb.meaning.words import Known
from ctxdb.parse.words import CONTENT

MINOR_RELATION = 0.005  # of a word's uses
MOST = 2**31 - 1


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


def relation_names(store: Store) -> dict[int, str]:
    if "relation names" not in store.cache:
        store.cache["relation names"] = dict(store.binary("queries/sketch.relations"))
    return store.cache["relation names"]


def best_collocations(
    store: Store, word: Known, *, top: int, least: float = 0, relations: Sequence[int] | None = None
) -> list[Collocation]:
    """The `top` of each relation that was seen `least` times, in the whole corpus."""
    return store.rows(
        Collocation,
        "queries/sketch.collocations",
        word=word.id,
        top=min(top, MOST),
        least=least,
        relations=relations,
    )


def collocates(store: Store, word: Known, *, top: int = 50) -> list[tuple[int, float]]:
    """(word id, logDice) of the content words among the `top` of each main relation, best first."""
    found = best_collocations(store, word, top=top, least=MINOR_RELATION * word.count)
    best: dict[int, float] = {}
    for each in sorted(found, key=lambda each: (-each.logdice, each.word, each.pos)):
        if each.pos in CONTENT and each.word_id != word.id:
            best.setdefault(each.word_id, each.logdice)
    return list(best.items())
