"""Paraphrase ranking on LS07 and CoInCo: with the pooled candidates, and with none."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from ctxdb.corpus import Corpus
from ctxdb.errors import NotBuiltError
from ctxdb.evaluate import predictions
from ctxdb.evaluate.asking import has_encoders
from ctxdb.evaluate.gold import Substitution, read_coinco, read_ls07
from ctxdb.evaluate.measures import gap, randomisation_test
from ctxdb.evaluate.rankings import OPEN_TOP, PAPER_METHODS, Ranking, models, rank
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import note

READERS = {"ls07": read_ls07, "coinco": read_coinco}
SHUFFLES = 10
FITTED = ("neural", "blend")
# Thater, Fürstenau and Pinkal (2011), on Gigaword, for trial and test together.
_PAPER_GAP = {
    "random": {"all": 30.0, "v": 27.4, "n": 30.1, "a": 28.4, "r": 36.4},
    "none": {"all": 43.7, "v": 38.4, "n": 45.2, "a": 42.2, "r": 51.6},
    "strict": {"all": 46.0, "v": 41.6, "n": 47.3, "a": 45.8, "r": 50.6},
    "similarity": {"all": 51.7, "v": 48.8, "n": 52.9, "a": 51.1, "r": 55.3},
    "similarity filtered": {"all": 50.9},
    "similarity window": {"all": 48.7},
}
_PAPER_OTHER = {"fallback": 7.0, "gold_in_top_1": 55.0}
_LATER_WORK = {
    "ls07": "context2vec 55.8, BERT 54.4, XLNet 59.6",
    "coinco": "context2vec 48.3, BERT 50.5, XLNet 55.6",
}


def run(task: str, corpus: Corpus, setup: Setup) -> Iterator[Score]:
    instances = [each for each in READERS[task](setup.data) if setup.wants_split(each.split)]
    if not instances:
        return
    chosen = _chosen_models(corpus, setup)
    if not setup.methods or "random" in setup.methods:
        yield from _means(task, "random", "gap", instances, _random_gaps(instances, setup.seed))
    gaps: dict[str, list[float]] = {}
    ours = next((name for name in FITTED if name in chosen), next(reversed(chosen), None))
    for name, options in chosen.items():
        rankings = rank(corpus, f"{task}, {name}", options, instances)
        gaps[name] = gaps_of(instances, rankings)
        yield from _ranking_scores(task, name, instances, rankings)
        if setup.predictions and name == ours:
            predictions.append_predictions(setup.predictions, task, name, instances, rankings)
    pairs = [
        pair for pair in combinations([*PAPER_METHODS, "blend", "neural"], 2) if gaps.keys() >= set(pair)
    ]
    pairs += [
        ("similarity", name) for name in gaps if name.startswith("similarity ") and "similarity" in gaps
    ]
    for first, second in pairs:
        yield _test(task, f"{second} against {first}", gaps[second], gaps[first], setup)
    if setup.score:
        theirs = predictions.read_predictions(setup.score, task, instances)
        shared = [each for each in instances if each.id in theirs]
        rankings, name = [theirs[each.id] for each in shared], f"file {setup.score.name}"
        yield from _ranking_scores(task, name, shared, rankings)
        if ours:
            own = [value for each, value in zip(instances, gaps[ours], strict=True) if each.id in theirs]
            yield _test(task, f"{name} against {ours}", gaps_of(shared, rankings), own, setup)
    if any(name.startswith(FITTED) for name in chosen):
        yield from _open_task(task, corpus, setup, chosen)
        note(
            "neural and blend were fitted on substitution data (LS07 trial, CoInCo dev): judge them on "
            f"the test part. Published models were not; on {task} they publish GAP {_LATER_WORK[task]}."
        )


def _chosen_models(corpus: Corpus, setup: Setup) -> dict[str, dict[str, object]]:
    built = models(corpus.status()[0].spaces)
    for name in setup.methods:
        if name not in built and (options := models(["filtered", "window"]).get(name)):
            raise NotBuiltError(
                f"{name!r} needs `ctxdb build --corpus {corpus.name} --space {options['space']}`."
            )
    chosen = {name: options for name, options in built.items() if not setup.methods or name in setup.methods}
    if any(name.startswith("neural") for name in chosen) and not has_encoders(corpus, setup):
        return {name: options for name, options in chosen.items() if not name.startswith("neural")}
    return chosen


def gaps_of(instances: Sequence[Substitution], rankings: Sequence[Ranking]) -> list[float]:
    return [gap(ranking.words, each.gold) for each, ranking in zip(instances, rankings, strict=True)]


def _random_gaps(instances: Sequence[Substitution], seed: int) -> list[float]:
    shuffled = random.Random(seed).sample
    return [
        sum(gap(shuffled(each.candidates, len(each.candidates)), each.gold) for _ in range(SHUFFLES))
        / SHUFFLES
        for each in instances
    ]


def _ranking_scores(
    task: str, name: str, instances: Sequence[Substitution], rankings: Sequence[Ranking]
) -> Iterator[Score]:
    yield from _means(task, name, "gap", instances, gaps_of(instances, rankings))
    if not name.startswith(("none", "file")):
        fell_back = [not ranking.contextualised for ranking in rankings]
        yield from _means(task, name, "fallback", instances, fell_back, by_pos=False)
    for k in range(1, OPEN_TOP + 1):
        hits = [
            not each.gold.keys().isdisjoint(r.words[:k]) for each, r in zip(instances, rankings, strict=True)
        ]
        yield from _means(task, name, f"gold_in_top_{k}", instances, hits, by_pos=False)


def _open_task(
    task: str, corpus: Corpus, setup: Setup, chosen: dict[str, dict[str, object]]
) -> Iterator[Score]:
    instances = [each for each in READERS[task](setup.data, ranking=False) if setup.wants_split(each.split)]
    for name in (name for name in chosen if name == "similarity" or name.startswith(FITTED)):
        rankings = rank(corpus, f"{task}, {name}, no candidates", chosen[name], instances, open_task=True)
        golds = [{word.lower() for word in each.all_gold} for each in instances]
        first = [not gold.isdisjoint(r.words[:1]) for gold, r in zip(golds, rankings, strict=True)]
        found = [len(gold.intersection(r.words)) / len(gold) for gold, r in zip(golds, rankings, strict=True)]
        yield from _means(task, name, "open_precision_at_1", instances, first)
        yield from _means(task, name, f"open_recall_at_{OPEN_TOP}", instances, found)


def _means(
    task: str,
    name: str,
    metric: str,
    instances: Sequence[Substitution],
    values: Sequence[float],
    *,
    by_pos: bool = True,
) -> Iterator[Score]:
    splits, letters = (np.array([getattr(each, field) for each in instances]) for field in ("split", "pos"))
    parts = list(dict.fromkeys(splits.tolist()))
    for split in ["all", *parts] if len(parts) > 1 else parts:
        for pos in ("all", "v", "n", "a", "r") if by_pos else ("all",):
            kept = np.array(values)[
                ((splits == split) | (split == "all")) & ((letters == pos) | (pos == "all"))
            ]
            if len(kept):
                yield _beside_paper(
                    Score(task, split, name, metric, 100 * float(kept.mean()), len(kept), pos=pos)
                )


def _beside_paper(score: Score) -> Score:
    published = _PAPER_GAP.get(score.method, {}).get(score.pos) if score.metric == "gap" else None
    published = published or (_PAPER_OTHER.get(score.metric) if score.method == "similarity" else None)
    if score.task != "ls07" or published is None:
        return score
    return replace(
        score, published=published, note="" if score.split == "all" else "published for trial and test"
    )


def _test(task: str, name: str, first: Sequence[float], second: Sequence[float], setup: Setup) -> Score:
    p_value = randomisation_test(first, second, seed=setup.seed)
    return Score(task, "+".join(setup.splits) or "all", name, "p_value", p_value, len(first), note="on GAP")
