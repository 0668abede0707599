"""The candidates of `neural`, and all that is known of each: from the corpus, the encoders and WordNet."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ctxdb.core.profile import for_blend
from ctxdb.core.target import Target
from ctxdb.db.state import built
from ctxdb.db.store import Store
from ctxdb.substitutes.barred import is_barred
from ctxdb.substitutes.gap import Features, Gap

FILE = "queries/neural"
FROM_CORPUS = 20  # of blend's proposals, the best


class Counted(NamedTuple):
    """A candidate in the corpus. From `score` on it is `blend`'s, and None if the target is not there."""

    word: str
    spelling_key: str
    word_id: int | None
    count: int  # type: ignore[assignment]
    score: float | None
    uses: int | None
    source: str | None
    names: list[str] | None
    features: list[float] | None


class Evidence:
    """The encoders work in another thread while PostgreSQL counts."""

    def __init__(self, store: Store, target: Target, gaps: Sequence[Gap], counts: bool) -> None:
        self.store, self.gaps, wordnet = store, gaps, gaps[0].wordnet
        self.has_corpus = counts and target.headword.count > 0
        self.tokens = built(store).tokens if self.has_corpus else 0
        described = (
            for_blend(store, target, wordnet=wordnet) if self.has_corpus else {"id": 0, "profile": None}
        )
        self.asked: dict[str, Any] = described | {"context": target.context, "wordnet": wordnet}
        self.asked |= {"pos": target.headword.pos, "method": "blend"}
        self._barred = cache(partial(is_barred, gaps[0]))
        self.counted: dict[str, Counted] = {}

    def proposals(self, top: int) -> list[str]:
        with ThreadPoolExecutor(1) as pool:
            encoded = pool.submit(lambda: [word for gap in self.gaps for word in gap.proposals(top)])
            most = max(FROM_CORPUS, 2 * top)
            rows = self.store.binary(f"{FILE}.proposed", **self.asked, top=top, most=most)
            self.counted |= {row[0]: Counted(*row) for row in rows}
            words = dict.fromkeys([*(row[0] for row in rows), *encoded.result()])
        return [word for word in words if not self._barred(word)]

    def features(self, gap: Gap, words: Sequence[str]) -> Features:
        with ThreadPoolExecutor(1) as pool:
            encoded = pool.submit(gap.evidence, words)
            if new := [word for word in words if word not in self.counted]:
                rows = self.store.binary(f"{FILE}.given", **self.asked, candidates=new)
                self.counted |= {row[0]: Counted(*row) for row in rows}
            features = encoded.result()
        features["word barred"] = np.array([self._barred(word) for word in words], np.float32)
        if self.has_corpus:
            counted = [self.counted[word] for word in words]
            columns = np.array([each.features for each in counted], np.float32).T
            features |= {
                f"corpus {name}": row for name, row in zip(counted[0].names or (), columns, strict=True)
            }
        return features
