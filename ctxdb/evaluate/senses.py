"""Induced senses against labelled uses (SemEval-2013 task 13), by measures that no trivial answer wins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import cast

import numpy as np

from ctxdb.core.senses.induction import Method
from ctxdb.corpus import Corpus
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.evaluate.gold import LabelledUse, read_semeval2013_wsi
from ctxdb.evaluate.measures import ClusterScores, bootstrap_interval, cluster_scores
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import collect_notes

METHODS = ("contexts", "paper", "one-sense-for-all", "one-sense-each")


def splits(uses: Sequence[LabelledUse]) -> dict[str, list[list[LabelledUse]]]:
    """Each lemma's uses. Ordered by part of speech and spelling, lemmas go to dev and test by turns."""
    grouped = defaultdict(list)
    for use in uses:
        grouped[use.pos, use.lemma].append(use)
    lemmas = [grouped[key] for key in sorted(grouped)]
    return {"dev": lemmas[::2], "test": lemmas[1::2]}


def run(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    for split, lemmas in splits(read_semeval2013_wsi(setup.data)).items():
        if not lemmas or not setup.wants_split(split):
            continue
        for method in filter(setup.wants, METHODS):
            found = [_labels(corpus, uses, method, setup.seed) for uses in lemmas]
            scores = [
                cluster_scores([use.sense for use in uses], labels)
                for uses, labels in zip(lemmas, found, strict=True)
            ]
            instances = sum(map(len, lemmas))
            used = np.mean([len(set(labels)) for labels in found])
            remark = f"mean over {len(lemmas)} lemmas, with {used:.1f} senses each"
            for metric, values in zip(ClusterScores._fields, 100 * np.array(scores).T, strict=True):
                low, high = bootstrap_interval(values, seed=setup.seed)
                value = float(values.mean())
                yield Score(
                    "senses", split, method, metric, value, instances, low=low, high=high, note=remark
                )


def _labels(corpus: Corpus, uses: Sequence[LabelledUse], method: str, seed: int) -> list[int]:
    if method == "one-sense-for-all":
        return [1] * len(uses)
    if method == "one-sense-each":
        return list(range(len(uses)))
    return [_best_sense(corpus, use, cast(Method, method), seed) for use in uses]


def _best_sense(corpus: Corpus, use: LabelledUse, method: Method, seed: int) -> int:
    """A use that gets no answer goes to the largest sense."""
    with collect_notes(), suppress(NotFoundError, UsageError):
        rows = corpus.senses(
            use.lemma, pos=use.pos, method=method, sentence=use.text, at=use.start, seed=seed, top=1
        )
        return rows[0].sense
    return 1
