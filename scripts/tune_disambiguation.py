"""Fit the weights of `topic` and `combined` on the dev set, and print them for disambiguate/model.py.

python scripts/tune_disambiguation.py DATA [--corpus NAME]
"""

import argparse
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import ctxdb
from ctxdb.arrays import Floats
from ctxdb.db.state import asking
from ctxdb.db.store import Store
from ctxdb.evaluate.gold.senses import read_raganato
from ctxdb.evaluate.labelled import read_labelled
from ctxdb.evaluate.wsd import DEV_SET
from ctxdb.questions.disambiguate.model import WEIGHTS, Model

# The set is small: weights are drawn towards one value, in units of their evidence's spread.
COMMON_WEIGHT, PULL = 0.2, 30
FOLDS = 5


class Case(NamedTuple):
    lemma: str
    evidence: dict[str, Floats]
    right: NDArray[np.bool_]


def read_cases(store: Store, data: Path, method: str) -> list[Case]:
    cases = []
    for text in (text for text in read_raganato(data) if text.source == DEV_SET):
        passage, instances, mentions = read_labelled(store, text)
        model = Model(store, passage)
        for instance, mention in zip(instances, mentions, strict=True):
            right = np.array([sense.key in instance.keys for sense in mention.senses])
            cases.append(Case(mention.lemma, model.evidence(mention, method), right))
    return cases


def matrix(case: Case) -> Floats:
    values = np.transpose(list(case.evidence.values()))
    return values - values.mean(axis=0)


def fit(cases: list[Case]) -> Floats:
    """The weights under which the right senses are likeliest."""
    values, right = np.concatenate([matrix(c) for c in cases]), np.concatenate([c.right for c in cases])
    owner = np.repeat(np.arange(len(cases)), [len(case.right) for case in cases])
    spread = values.std(axis=0) + 1e-9

    def loss(weights: Floats) -> float:
        scores = np.exp(values @ (weights / spread))
        likelihood = np.log(np.bincount(owner, scores * right) / np.bincount(owner, scores)).sum()
        return float(PULL * ((weights - COMMON_WEIGHT) ** 2).sum() / 2 - likelihood)

    return minimize(loss, np.full(len(spread), COMMON_WEIGHT), method="L-BFGS-B").x / spread


def cross_validated(cases: list[Case]) -> tuple[float, float]:
    """Accuracy and log loss, with each lemma in one fold."""
    folds = [zlib.crc32(case.lemma.encode()) % FOLDS for case in cases]
    weights = [fit([c for c, own in zip(cases, folds, strict=True) if own != fold]) for fold in range(FOLDS)]
    scored = [(np.exp(matrix(c) @ weights[fold]), c.right) for c, fold in zip(cases, folds, strict=True)]
    accuracy = np.mean([right[scores.argmax()] for scores, right in scored])
    return float(accuracy), float(
        np.mean([np.log(scores.sum() / (scores @ right)) for scores, right in scored])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `ctxdb evaluate --fetch` fills")
    parser.add_argument("--corpus")
    arguments = parser.parse_args()
    with ctxdb.connect(corpus=arguments.corpus) as corpus, asking(corpus.store):
        for method in WEIGHTS:
            cases = read_cases(corpus.store, arguments.data, method)
            accuracy, loss = cross_validated(cases)
            print(f"# cross-validated: accuracy {accuracy:.1%}, log loss {loss:.3f}")
            print(f"{method!r}: {dict(zip(cases[0].evidence, fit(cases).round(2).tolist(), strict=True))},")


if __name__ == "__main__":
    main()
