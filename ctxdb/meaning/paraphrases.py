"""What a word means here: the words that could stand in its place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.meaning.context import ContextOptions
from ctxdb.meaning.target import find_target
from ctxdb.rows import Rows


@dataclass(frozen=True)
class Paraphrase:
    word: str
    pos: str
    score: float
    uses: int
    source: str
    contextualised: bool


@question
def query(
    store: Store,
    /,
    word: str,
    *,
    pos: str | None = None,
    sentence: str | None = None,
    at: int | None = None,
    candidates: Sequence[str] | None = None,
    method: str = "similarity",
    space: str = "syntax",
    weight: str = "pmi",
    explain: bool = False,
    top: int | None = None,
    **context: Unpack[ContextOptions],
) -> Rows[Paraphrase]:
    candidates = candidates.split(",") if isinstance(candidates, str) else candidates
    target = find_target(store, word, pos, sentence, at, context)
    return store.rows(
        Paraphrase,
        "queries/paraphrases.ranked",
        word=target.word.word,
        pos=target.word.pos,
        context=target.context if target.agrees else [],
        method=method,
        candidates=candidates and list(candidates),
        space=space,
        weight=weight,
        top=top or (None if candidates else 10),
    )
