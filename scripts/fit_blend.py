"""Fit the weights of `blend` on LS07 trial and CoInCo dev, and write sql/ask/45_models.sql.

    python scripts/fit_blend.py DATA CORPUS [CORPUS ...]

The first corpus gives most of the lists. Smaller ones beside it keep the weights fair to small corpora.
"""

import argparse
import pickle
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ranking_model import Model, Ranked, fit

import ctxdb
from ctxdb.db.files import SQL
from ctxdb.evaluate.asking import ask_all, in_sentence
from ctxdb.evaluate.gold import Substitution, read_coinco, read_ls07
from ctxdb.meaning.context import is_offset
from ctxdb.meaning.target import find_target
from ctxdb.parse.words import CONTENT

LS07_WEIGHT = 4  # its words have many senses, and CoInCo has eighteen times its instances
OPEN_SAMPLE, LINKS_SAMPLE, SMALL_SAMPLE = 1500, 700, 900
# The features that are the same from either word's side, and need no context.
THESAURUS = {"likeness", "topic", "negation", "wordnet synonym", "wordnet related", "wordnet antonym"}
THESAURUS |= {"wordnet linked", "wordnet definition", "wordnet near", "wordnet gloss"}
HEADER = """\
-- The weights of `blend`, in the order of blend_features. scripts/fit_blend.py writes this file, from
-- LS07 trial (McCarthy and Navigli 2007) and CoInCo dev (Kremer et al. 2014).

CREATE OR REPLACE VIEW blend_models AS
SELECT task, wordnet, pos, bias::float8, weights::float8[], centres::float8[]
FROM (VALUES
"""


class Question(NamedTuple):
    kind: str  # pooled candidates; open; open with the syntactic links alone; or thesaurus
    instance: Substitution
    weight: float


def questions(data: Path, *, small: bool) -> Iterator[Question]:
    trial = [each for each in read_ls07(data) if each.split == "trial"]
    dev = [each for each in read_coinco(data) if each.split == "dev"]
    sample = random.Random(int(small)).sample
    sizes = {"pooled": len(dev), "open": OPEN_SAMPLE, "links": LINKS_SAMPLE}
    for kind, size in sizes.items():
        yield from (Question(kind, each, LS07_WEIGHT) for each in trial)
        yield from (
            Question(kind, each, 1) for each in sample(dev, min(size, SMALL_SAMPLE) if small else size)
        )
    pooled: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in [*trial, *dev]:
        pooled[each.lemma, each.pos].update(each.all_gold)
    for each in {(each.lemma, each.pos): each for each in [*trial, *dev]}.values():
        yield Question("thesaurus", each._replace(all_gold=pooled[each.lemma, each.pos]), 1)


def evidence(corpus: ctxdb.Corpus, question: Question) -> Ranked | None:
    kind, each, weight = question
    place = (None, None) if kind == "thesaurus" else in_sentence(each.tokens, each.target)
    target = find_target(corpus.store, each.lemma, each.pos, *place, {})
    rows = corpus.store.binary(
        "queries/paraphrases.evidence",
        id=target.word.id,
        pos=each.pos,
        context=[entry for entry in target.context if kind != "links" or not is_offset(entry)],
        candidates=[word.lower() for word in each.candidates] if kind == "pooled" else None,
        opposites=kind == "thesaurus",
    )
    gold = {word.lower(): count for word, count in each.all_gold.items()}
    if len(rows) < 2:
        return None
    words, in_wordnet, features = zip(*rows, strict=True)
    counts = np.array([gold.get(word, 0) for word in words], float)
    return Ranked(
        kind, each.pos, each.lemma, weight, counts, np.array(in_wordnet), np.array(features, np.float32)
    )


def models(lists: list[Ranked], features: list[str]) -> Iterator[tuple[str, bool, str, Model]]:
    for task in ("paraphrase", "thesaurus"):
        own = [each for each in lists if (each.kind == "thesaurus") == (task == "thesaurus")]
        for wordnet in (True, False):
            used = [
                (task == "paraphrase" or name in THESAURUS) and (wordnet or not name.startswith("wordnet"))
                for name in features
            ]
            fitted = fit([each.known_to_wordnet() for each in own] if wordnet else own, np.array(used))
            yield from ((task, wordnet, pos, fitted[pos]) for pos in CONTENT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--cache", type=Path, help="a file of your own that keeps the evidence between runs")
    arguments = parser.parse_args()
    lists: list[Ranked] = []
    cached = arguments.cache and arguments.cache.exists()
    for number, name in enumerate(arguments.corpora):
        with ctxdb.connect(corpus=name) as corpus:
            features = corpus.store.column("queries/paraphrases.features")
            asked = [] if cached else list(questions(arguments.data, small=number > 0))
            lists += filter(None, ask_all(corpus, name, asked, evidence))
    if cached:
        lists = pickle.loads(arguments.cache.read_bytes())
    elif arguments.cache:
        arguments.cache.write_bytes(pickle.dumps(lists))

    def array(values: np.ndarray) -> str:
        return "'{" + ",".join(f"{value:.3f}".rstrip("0").rstrip(".") or "0" for value in values) + "}'"

    rows = [
        f"    ('{task}', {str(wordnet).lower()}, '{pos}', {model.bias:.3f},\n"
        f"     {array(model.weights)},\n     {array(model.centres)})"
        for task, wordnet, pos, model in models(lists, features)
    ]
    footer = "\n) m (task, wordnet, pos, bias, weights, centres);\n"
    (SQL / "ask" / "45_models.sql").write_text(HEADER + ",\n".join(rows) + footer, encoding="utf-8")


if __name__ == "__main__":
    main()
