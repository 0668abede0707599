"""Similarity of words (SimLex-999, MEN) and of two uses of a word (WiC)."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

import numpy as np

from ctxdb.corpus import Corpus
from ctxdb.evaluate.asking import ask_all, has_encoders, in_sentence
from ctxdb.evaluate.gold import UsePair, WordPair, catalogue, read_men, read_simlex999, read_wic
from ctxdb.evaluate.measures import bootstrap_interval, spearman
from ctxdb.evaluate.task import Score, Setup

# The options of `similar` that give each model.
MODELS: dict[str, dict[str, Any]] = {
    "blend": {},
    "blend without WordNet": {"wordnet": False},
    "cosine": {"method": "cosine"},
}


def run_words(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    """A pair with an unknown word counts, with similarity 0."""
    splits: dict[str, list[WordPair]] = {}
    if catalogue()["simlex999"].is_present(setup.data):
        splits["simlex999"] = read_simlex999(setup.data)
    if catalogue()["men"].is_present(setup.data):
        for pair in read_men(setup.data):
            splits.setdefault(f"men-{pair.split}", []).append(pair)

    def ask(options: dict[str, Any], own: Corpus, pair: WordPair) -> float:
        return own.similar(pair.first, pair.second, pos=pair.first_pos, other_pos=pair.second_pos, **options)[
            0
        ].similarity

    for split, pairs in splits.items():
        for name, options in MODELS.items():
            if setup.wants(name) and setup.wants_split(split):
                answers = ask_all(corpus, f"{split}, {name}", pairs, partial(ask, options))
                columns = [answer or 0.0 for answer in answers], [pair.rating for pair in pairs]
                low, high = bootstrap_interval(*columns, statistic=spearman, seed=setup.seed)
                unknown = f"{answers.count(None)} pairs unknown" if None in answers else ""
                yield Score(
                    "similarity",
                    split,
                    name,
                    "spearman",
                    spearman(*columns),
                    len(pairs),
                    low=low,
                    high=high,
                    note=unknown,
                )


def run_uses(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    if setup.wants("blend"):
        yield from _score_uses(corpus, setup, "blend")
    if setup.wants("neural") and has_encoders(corpus, setup):
        yield from _score_uses(corpus, setup, "neural")


def _score_uses(corpus: Corpus, setup: Setup, method: Literal["neural", "blend"]) -> Iterator[Score]:
    """Two uses count as one sense above the threshold that is best on the dev part."""
    pairs = read_wic(setup.data, splits=("dev", "test") if setup.wants_split("test") else ("dev",))

    def ask(own: Corpus, pair: UsePair) -> float:
        sentence, at = in_sentence(pair.first, pair.first_target)
        other, other_at = in_sentence(pair.second, pair.second_target)
        rows = own.similar(
            pair.lemma,
            pos=pair.pos,
            sentence=sentence,
            at=at,
            other_sentence=other,
            other_at=other_at,
            method=method,
        )
        return rows[0].similarity

    scores = np.array([answer or 0.0 for answer in ask_all(corpus, f"wic, {method}", pairs, ask)])
    same, dev = np.array([pair.same for pair in pairs]), np.array([pair.split == "dev" for pair in pairs])
    threshold = max(np.unique(scores[dev]), key=lambda value: np.mean((scores[dev] >= value) == same[dev]))
    for split, chosen in (("dev", dev), ("test", ~dev)):
        if setup.wants_split(split):
            right = 100.0 * ((scores[chosen] >= threshold) == same[chosen])
            low, high = bootstrap_interval(right, seed=setup.seed)
            said = f"threshold {threshold:.3f}, from dev; chance is 50"
            yield Score(
                "wic",
                split,
                method,
                "accuracy",
                float(right.mean()),
                len(right),
                low=low,
                high=high,
                note=said,
            )
