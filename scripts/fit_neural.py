"""Fit the weights of `neural` on LS07 trial and CoInCo dev, and write ctxdb/language/english/ranker.json.

    python scripts/fit_neural.py DATA CORPUS [CORPUS ...]

The first corpus, which should have about 100 million tokens, gives the lists. Others are only checked.
One softmax over each list, open or pooled, gives the weights; a logistic curve on the open lists then turns
the sums into chances. With --check, each half of the lemmas is scored by weights fitted on the other.
"""

import argparse
import json
import pickle
import random
import zlib
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

import ctxdb
from ctxdb.core.target import find_target
from ctxdb.evaluate.asking import ask_all, in_sentence
from ctxdb.evaluate.gold import Substitution, read_coinco, read_ls07
from ctxdb.evaluate.measures import gap
from ctxdb.language import ENGLISH
from ctxdb.parse.words import CONTENT
from ctxdb.questions.query.counted import TOP
from ctxdb.questions.query.neural import evidence_for, lemma_of
from ctxdb.substitutes.gap import Encoders, Features
from ctxdb.substitutes.ranker import Model, mixed, name_of

DEV_SAMPLE, SMALL_SAMPLE = 1200, 400  # of CoInCo dev, with the first corpus and with each other
POOL_SAMPLE = 24  # of a lemma's pooled candidates, beside the gold ones: CoInCo has up to 200
LS07_WEIGHT = 3  # its words have many senses
PENALTY = 5e-3


class Listed(NamedTuple):
    """An instance's candidates; `open` and `pooled` index them."""

    corpus: str
    instance: Substitution
    words: list[str]
    features: Features
    open: list[int]
    pooled: list[int]

    @property
    def gold(self) -> np.ndarray:
        counts = {word.lower(): count for word, count in self.instance.all_gold.items()}
        return np.array([counts.get(word, 0) for word in self.words], float)

    def matrix(self, names: list[str]) -> np.ndarray:
        return np.stack([self.features[name] for name in names], axis=1)


def instances(data: Path, size: int) -> list[Substitution]:
    dev = [each for each in read_coinco(data) if each.split == "dev"]
    random.Random(0).shuffle(dev)
    for place, each in enumerate(dev[:size]):
        some = random.Random(1).sample(each.candidates, min(POOL_SAMPLE, len(each.candidates)))
        dev[place] = each._replace(candidates=tuple(sorted({*some, *each.gold})))
    return [each for each in read_ls07(data) if each.split == "trial"] + dev[:size]


def listed(corpus: ctxdb.Corpus, each: Substitution) -> Listed:
    store, (sentence, at) = corpus.store, in_sentence(each.tokens, each.target)
    target = find_target(store, each.lemma, pos=each.pos, sentence=sentence, at=at, beyond=True)
    evidence = evidence_for(store, Encoders.of(ENGLISH), target)
    proposed, pooled = evidence.proposals(TOP), [word.lower() for word in each.candidates]
    words = list(dict.fromkeys(proposed + pooled))
    lemmas = [word if word in proposed else lemma_of(store, evidence.gaps[0], word) for word in words]
    features = evidence.features(evidence.gaps[0], lemmas)
    return Listed(
        corpus.name, each, words, features, list(range(len(proposed))), list(map(words.index, pooled))
    )


def fit_all(lists: list[Listed]) -> dict[str, Model]:
    fitted, every = {}, max((each.features for each in lists), key=len)
    for corpus, wordnet in product((True, False), repeat=2):
        names = [
            name
            for name in every
            if (corpus or not name.startswith("corpus")) and (wordnet or "wordnet" not in name)
        ]
        usable = [each for each in lists if each.features.keys() >= set(names)]
        fitted[name_of(corpus=corpus, wordnet=wordnet)] = fit(usable, names)
    return fitted


def fit(lists: list[Listed], names: list[str]) -> Model:
    proposed = np.vstack([each.matrix(names)[each.open] for each in lists])
    centres = proposed.mean(axis=0)
    weights = softmax_weights(lists, names, centres)
    letters = np.repeat([each.instance.pos for each in lists], [len(each.open) for each in lists])
    # What is the same throughout a list ranks nothing, but says how sure any answer can be.
    rivals = names.index("swap rivals")
    inputs = [(proposed - centres) @ weights, proposed[:, rivals] - centres[rivals]]
    inputs += [letters == pos for pos in CONTENT]
    gold = np.concatenate([each.gold[each.open] for each in lists]) > 0
    curve = LogisticRegression(C=100).fit(np.stack(inputs, axis=1), gold)
    slope, of_rivals, *of_letters = curve.coef_[0]
    weights *= slope
    weights[rivals] += of_rivals
    biases = dict(zip(CONTENT, curve.intercept_ + of_letters, strict=True))
    biases[""] = np.mean(list(biases.values()))
    terms = zip(names, weights.tolist(), centres.tolist(), strict=True)
    return Model(
        {pos: round(float(bias), 3) for pos, bias in biases.items()},
        {name: (round(weight, 4), round(centre, 4)) for name, weight, centre in terms},
    )


def softmax_weights(lists: list[Listed], names: list[str], centres: np.ndarray) -> np.ndarray:
    """They minimise the cross-entropy between a list's softmax and its annotators' shares."""
    blocks, targets, importance = [], [], []
    for each in lists:
        matrix, gold = each.matrix(names), each.gold
        for rows in (each.open, each.pooled):
            if gold[rows].any():
                blocks.append(matrix[rows])
                targets.append(gold[rows] / gold[rows].sum())
                importance.append(LS07_WEIGHT if each.instance.split == "trial" else 1)
    sizes, features, wanted = np.array(list(map(len, blocks))), np.vstack(blocks), np.concatenate(targets)
    scale = features.std(axis=0) + 1e-3
    features, firsts = (features - centres) / scale, np.cumsum(sizes) - sizes
    shares = np.repeat(np.divide(importance, sum(importance)), sizes)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = np.exp((features @ weights.astype(np.float32)).astype(float))
        chances /= np.repeat(np.add.reduceat(chances, firsts), sizes)
        slope = (shares * (chances - wanted)).astype(np.float32) @ features
        return PENALTY * weights @ weights - shares * wanted @ np.log(chances), 2 * PENALTY * weights + slope

    return (
        minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x / scale
    )


def check(lists: list[Listed], tokens: dict[str, int]) -> None:
    def half(each: Listed) -> int:
        return zlib.crc32(each.instance.lemma.encode()) % 2

    results = defaultdict(list)
    for kept in (0, 1):
        fitted = fit_all([each for each in lists if half(each) != kept and each.corpus == lists[0].corpus])
        for each, corpus in product(
            (each for each in lists if half(each) == kept and each.open), (True, False)
        ):
            size = tokens[each.corpus] if corpus and "corpus likeness" in each.features else 0
            model = mixed(fitted, size, wordnet="wordnet usual" in each.features)
            sums = sum(model.shares(each.features).values())
            first = max(each.open, key=sums.__getitem__)
            ranking = [each.words[place] for place in sorted(each.pooled, key=lambda place: -sums[place])]
            score = model.score(each.instance.pos, {"all": sums[first]})
            gold = {word.lower(): count for word, count in each.instance.gold.items()}
            row = each.corpus, each.instance.split, "with" if corpus else "without"
            results[row].append((gap(ranking, gold), each.gold[first] > 0, score))
    print("corpus, split, the corpus's evidence: GAP, precision at 1, mean first score")
    for row, values in sorted(results.items()):
        print(f"{', '.join(row)}:", *(100 * np.mean(values, axis=0)).round(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps each corpus's evidence")
    parser.add_argument("--check", action="store_true", help="cross-validate too")
    arguments = parser.parse_args()
    lists: list[Listed] = []
    tokens = {}
    for number, name in enumerate(arguments.corpora):
        kept = arguments.cache and arguments.cache / f"{name}.pickle"
        with ctxdb.connect(corpus=name) as corpus:
            tokens[name] = corpus.status()[0].tokens
            if kept and kept.exists():
                found = pickle.loads(kept.read_bytes())
            else:
                asked = instances(arguments.data, SMALL_SAMPLE if number else DEV_SAMPLE)
                found = [tuple(each) for each in ask_all(corpus, name, asked, listed) if each]
        if kept:
            kept.write_bytes(pickle.dumps(found))
        lists += map(Listed._make, found)
    if arguments.check:
        check(lists, tokens)
    lists = [each for each in lists if each.corpus == arguments.corpora[0]]
    lines = [
        f' "{name}": {{"biases": {json.dumps(model.biases)}, "terms": {{\n'
        + ",\n".join(f'  "{feature}": {json.dumps(term)}' for feature, term in model.terms.items())
        + "}}"
        for name, model in fit_all(lists).items()
    ]
    ENGLISH.substitution.weights.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
