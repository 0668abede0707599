"""Similarity of two-word phrases against people's ratings (Mitchell and Lapata 2010)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.corpus import Corpus
from ctxdb.errors import NotFoundError
from ctxdb.evaluate.gold import PhrasePair, read_ml2010
from ctxdb.evaluate.measures import bootstrap_interval, spearman
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import collect_notes

KINDS: dict[str, Any] = {
    "compoundnouns": "noun-noun",
    "adjectivenouns": "adjective-noun",
    "verbobjects": "verb-object",
}
SPLITS = KINDS | {"compoundnouns": "compounds"}
# On the other two kinds, unless methods are named.
IN_BRIEF = ("blend", "static add", "static mult", "dynamic 20% add", "dynamic 20% mult", "observed")
# Reddy et al. (2011), on the compounds: the prototype, its setting, and their figures for add and mult.
TABLE = (
    ("static", None, 0.517, 0.610),
    ("multi", 5, 0.117, 0.415),
    ("multi", 10, 0.066, 0.266),
    ("guided", 5, 0.229, 0.419),
    ("guided", 10, 0.271, 0.414),
    ("dynamic", 2, 0.626, 0.655),
    ("dynamic", 5, 0.633, 0.648),
    ("dynamic", 10, 0.640, 0.652),
    ("dynamic", 20, 0.627, 0.636),
    ("dynamic", 50, 0.595, 0.634),
)
OBSERVED = 0.415
ROUNDS = 500  # of the bootstrap


def methods() -> Iterator[tuple[str, dict[str, Any], float | None]]:
    """Each method's name, its options and the published figure."""
    yield "blend", {}, None
    for prototype, setting, *figures in TABLE:
        option, label = ("percent", f"{setting}%") if prototype == "dynamic" else ("clusters", str(setting))
        for compose, published in zip(("add", "mult"), figures, strict=True):
            name = f"{prototype} {label} {compose}" if setting else f"{prototype} {compose}"
            yield name, {"prototype": prototype, "compose": compose, option: setting}, published
    yield "observed", {"prototype": "observed"}, OBSERVED


def run(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    gold = read_ml2010(setup.data)
    for kind, split in SPLITS.items():
        pairs = [pair for pair in gold if pair.kind == kind]
        if not pairs or not setup.wants_split(split):
            continue
        for method, options, published in methods():
            if not setup.wants(method) or not (split == "compounds" or setup.methods or method in IN_BRIEF):
                continue
            answers = [_similarity(corpus, pair, options) for pair in pairs]
            missing = answers.count(None)
            remarks = ["settings were tuned on these pairs"] * (split != "compounds")
            remarks += [f"{missing} pairs had no answer and count as 0"] * bool(missing)
            base = Score("phrases", split, method, "", 0.0, len(pairs), note="; ".join(remarks))
            with_mean, with_single = _correlations(base, pairs, [a or 0.0 for a in answers], setup.seed)
            yield replace(with_mean, published=published if split == "compounds" else None)
            yield with_single


def _similarity(corpus: Corpus, pair: PhrasePair, options: dict[str, Any]) -> float | None:
    first, second = " ".join(pair.first), " ".join(pair.second)
    with collect_notes(), suppress(NotFoundError):
        return corpus.phrase(first, second, kind=KINDS[pair.kind], **options)[0].similarity
    return None


def _correlations(
    base: Score, pairs: Sequence[PhrasePair], answers: list[float], seed: int
) -> Iterator[Score]:
    """With the mean rating, then with single ratings. The bootstrap draws whole pairs for both."""
    found, ratings = np.array(answers), [np.array(pair.ratings) for pair in pairs]
    means, sizes = np.array([given.mean() for given in ratings]), np.array([len(given) for given in ratings])

    def with_mean(rows: NDArray[np.intp]) -> float:
        return spearman(found[rows], means[rows])

    def with_single(rows: NDArray[np.intp]) -> float:
        return spearman(np.repeat(found[rows], sizes[rows]), np.concatenate([ratings[row] for row in rows]))

    every = np.arange(len(pairs))
    for metric, statistic in (("spearman", with_mean), ("spearman_single", with_single)):
        low, high = bootstrap_interval(every, statistic=statistic, rounds=ROUNDS, seed=seed)
        yield replace(base, metric=metric, value=statistic(every), low=low, high=high)
