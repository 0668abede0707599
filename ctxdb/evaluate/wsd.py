"""Sense disambiguation: SemEval-2007's coarse task, and the five fine-grained sets of Raganato et al."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ctxdb.corpus import Corpus
from ctxdb.db.state import asking
from ctxdb.errors import NotFoundError
from ctxdb.evaluate.gold.senses import (
    RAGANATO_SETS,
    SenseInstance,
    Text,
    read_clusters,
    read_raganato,
    read_semeval2007_task7,
)
from ctxdb.evaluate.labelled import read_labelled
from ctxdb.evaluate.measures import Accuracy, accuracy, mcnemar
from ctxdb.evaluate.task import Score, Setup
from ctxdb.notes import collect_notes
from ctxdb.parse.words import CONTENT
from ctxdb.questions.disambiguate.mentions import Mention
from ctxdb.questions.disambiguate.model import Method, Model

# By instance id: whether the answer was right, or for `random` how likely that is. Abstentions are absent.
Outcomes = dict[str, float]

DEV_SET = "semeval2007"
HELD_OUT = ("d004", "d005")  # the coarse task's other three texts are those of the dev set
RAW = " (raw sentences)"
_MODELS = {"first": ("first", True)} | {
    method + suffix: (method, not suffix)
    for suffix in ("", " (no prior)")
    for method in ("paraphrase", "topic", "combined")
}
_COMPARED = [("combined", "first"), ("combined", "paraphrase"), ("combined", "topic"), ("topic", "first")]
_COMPARED += [("paraphrase", "first"), ("combined" + RAW, "first" + RAW)]

# By (split, method, metric), for all parts of speech together.
_THATER = {"random": 52.4, "first": 78.9, "paraphrase": 80.9, "topic": 81.3, "combined": 82.2}
_THATER |= {"paraphrase (no prior)": 78.7, "topic (no prior)": 78.8, "combined (no prior)": 78.9}
_PUBLISHED_COARSE = {
    ("all", method, "precision"): (value, "Thater et al. 2011, with WordNet 2.1")
    for method, value in _THATER.items()
} | {("all", "paraphrase (no prior)", "coverage"): (74.6, "Thater et al. 2011, with WordNet 2.1")}
_PUBLISHED_FINE = {
    ("all", "first", "f1"): (65.2, "Raganato et al. 2017"),
    ("all", "combined", "f1"): (67.3, "UKB, another system without labelled text; SREF has 73.5"),
}


def run_coarse(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    """An instance whose lemma or senses WordNet 3.0 lacks counts as wrong."""
    texts = read_semeval2007_task7(setup.data)
    clusters = {key: number for number, keys in enumerate(read_clusters(setup.data)) for key in keys}
    splits = {"all": texts, "held-out": [text for text in texts if text.id in HELD_OUT]}
    splits, texts = _wanted(splits, texts, setup)
    outcomes = _with_gold_lemmas(corpus, texts, setup, clusters)
    raw: tuple[Method, ...] = ("first", "combined")
    for method in raw:
        if setup.wants(method + RAW):
            outcomes[method + RAW] = _from_raw_sentences(corpus, texts, method)
    return _scores("wsd-coarse", splits, outcomes, _PUBLISHED_COARSE)


def run_fine(corpus: Corpus, setup: Setup) -> Iterator[Score]:
    texts = read_raganato(setup.data)
    splits = {"all": texts, "held-out": [text for text in texts if text.source != DEV_SET]}
    splits |= {name: [text for text in texts if text.source == name] for name in RAGANATO_SETS}
    splits, texts = _wanted(splits, texts, setup)
    return _scores("wsd", splits, _with_gold_lemmas(corpus, texts, setup, {}), _PUBLISHED_FINE)


def _wanted(
    splits: dict[str, list[Text]], texts: list[Text], setup: Setup
) -> tuple[dict[str, list[Text]], list[Text]]:
    splits = {name: part for name, part in splits.items() if part and setup.wants_split(name)}
    ids = {text.id for part in splits.values() for text in part}
    return splits, [text for text in texts if text.id in ids]


def _with_gold_lemmas(
    corpus: Corpus, texts: list[Text], setup: Setup, clusters: Mapping[str, int]
) -> dict[str, Outcomes]:
    """Each text as a whole, with the task's tokens, lemmas and parts of speech."""
    ids = [instance.id for text in texts for instance in text.instances]
    outcomes = {name: dict.fromkeys(ids, 0.0) for name in ("random", *_MODELS) if setup.wants(name)}
    for text in texts:
        with asking(corpus.store):
            passage, instances, mentions = read_labelled(corpus.store, text)
            model = Model(corpus.store, passage)
            for instance, mention in zip(instances, mentions, strict=True):
                right = np.array([sense.key in instance.keys for sense in mention.senses])
                groups = np.array([clusters.get(sense.key, -1 - sense.id) for sense in mention.senses])
                for name, found in outcomes.items():
                    if name == "random":
                        found[instance.id] = len(set(groups[right])) / len(set(groups))
                    elif (answer := _answer(model, mention, name, groups)) is not None:
                        found[instance.id] = float(right[answer])
                    else:
                        del found[instance.id]
    return outcomes


def _answer(model: Model, mention: Mention, name: str, groups: NDArray[np.int64]) -> int | None:
    """The likeliest sense of the cluster whose probabilities add up to most."""
    method, prior = _MODELS[name]
    probabilities = model.probabilities(mention, method, prior=prior)
    if probabilities is None:
        return None
    if method == "first" or (method == "paraphrase" and model.abstains(mention)):
        return 0
    heaviest = groups[((groups[:, None] == groups) @ probabilities).argmax()]
    return int((probabilities * (groups == heaviest)).argmax())


def _from_raw_sentences(corpus: Corpus, texts: list[Text], method: Method) -> Outcomes:
    """As a user would: one sentence at a time, and --word for a word that has no row of its own."""
    outcomes: Outcomes = {}
    for tokens in (sentence for text in texts for sentence in text.sentences):
        sentence = " ".join(token.form for token in tokens)
        starts = accumulate((len(token.form) + 1 for token in tokens), initial=0)
        with collect_notes():
            rows = {(row.start, row.token): row for row in corpus.disambiguate(sentence, method=method)}
            for (form, instance), start in zip(tokens, starts, strict=False):
                if instance:
                    outcomes[instance.id] = False
                    with suppress(NotFoundError):
                        row = rows.get((start, form))
                        row = row or corpus.disambiguate(sentence, word=form, at=start, method=method)[0]
                        outcomes[instance.id] = row.sense_key in instance.keys
    return outcomes


def _scores(
    task: str,
    splits: Mapping[str, list[Text]],
    outcomes: Mapping[str, Outcomes],
    published: Mapping[tuple[str, str, str], tuple[float, str]],
) -> Iterator[Score]:
    for split, texts in splits.items():
        everything = [instance for text in texts for instance in text.instances]
        for method, found in outcomes.items():
            for pos in ("all", *CONTENT):
                instances = [instance for instance in everything if pos in ("all", instance.pos)]
                for metric, value in _measured(instances, found).items():
                    known = published.get((split, method, metric)) if pos == "all" else None
                    figure, source = known or (None, "")
                    yield Score(
                        task, split, method, metric, 100 * value, len(instances), figure, pos, note=source
                    )
        for one, other in _COMPARED:
            if one in outcomes and other in outcomes:
                right = ([outcomes[name][instance.id] for instance in everything] for name in (one, other))
                name = f"{one} against {other}"
                yield Score(task, split, name, "p", mcnemar(*right), len(everything), note="McNemar's test")


def _measured(instances: Sequence[SenseInstance], outcomes: Outcomes) -> dict[str, float]:
    if not instances:
        return {}
    found = [outcomes.get(instance.id) for instance in instances]
    if any(outcome not in (None, 0, 1) for outcome in found):  # chances, which never abstain
        mean = sum(filter(None, found)) / len(found)
        return Accuracy(precision=mean, coverage=1, f1=mean)._asdict()
    return accuracy(None if outcome is None else bool(outcome) for outcome in found)._asdict()
