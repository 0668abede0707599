"""Fit the weights of `blend` on LS07 trial and CoInCo dev, and write sql/ask/45_models.sql.

    python scripts/fit_blend.py DATA CORPUS [CORPUS ...]

The first corpus gives most of the lists. Smaller ones beside it keep the weights fair to small corpora.
"""

import argparse
import pickle
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ranking_model import Model, Ranked, fit

import ctxdb
from ctxdb.core.context import is_offset
from ctxdb.core.target import find_target
from ctxdb.db.files import SQL
from ctxdb.evaluate.asking import ask_all, in_sentence
from ctxdb.evaluate.gold import Substitution, read_coinco, read_ls07
from ctxdb.parse.words import CONTENT

LS07_WEIGHT = 6  # its words have many senses, and CoInCo has eighteen times its instances
OPEN_SAMPLE, LINKS_SAMPLE, SMALL_SAMPLE = 1000, 600, 500
# How much each kind of list counts for each task. A list has the pooled candidates; or is open; or is open
# and has only the syntactic links for context; or has no context, and either the thesaurus's proposals or
# (pairs) the word's substitutes among random words.
TASKS = {
    "proposals": {"open": 1.0, "links": 1.0, "pooled": 1.0},
    "candidates": {"pooled": 1.0, "links": 0.1},
    "thesaurus": {"thesaurus": 1.0, "pairs": 0.5},
}
# The features that need no context, and do not favour a frequent word.
THESAURUS = {
    "likeness",
    "topic",
    "neighbour",
    "negation",
    "wordnet synonym",
    "wordnet related",
    "wordnet antonym",
}
THESAURUS |= {"wordnet linked", "wordnet definition", "wordnet near", "wordnet gloss"}
TEMPLATE = """\
-- The weights of `blend`. scripts/fit_blend.py writes this file, from LS07 trial (McCarthy and Navigli 2007)
-- and CoInCo dev (Kremer et al. 2014). Each array has a value for nouns, verbs, adjectives and adverbs.

CREATE OR REPLACE VIEW blend_weights AS
SELECT task, wordnet, letter.pos, feature, weights[place] AS weight,
       centres[place] AS centre, biases[place] AS bias
FROM (VALUES
{weights}
) fitted (task, wordnet, feature, weights, centres)
JOIN (VALUES
{biases}
) model (task, wordnet, biases) USING (task, wordnet)
CROSS JOIN (VALUES {letters}) letter (pos, place)
WHERE weights[place] <> 0;
COMMENT ON VIEW blend_weights IS
    'The fitted weights of `blend`, for proposals, for given candidates and for the thesaurus.';
"""
Models = dict[tuple[str, bool], dict[str, Model]]  # by task and use of WordNet, then by part of speech


class Question(NamedTuple):
    kind: str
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
    everything = {
        pos: sorted({word for each in dev if each.pos == pos for word in each.gold}) for pos in CONTENT
    }
    lemmas = list({(each.lemma, each.pos): each for each in [*trial, *dev]}.values())
    for each in sample(lemmas, SMALL_SAMPLE // 2 if small else OPEN_SAMPLE):
        each = each._replace(all_gold=pooled[each.lemma, each.pos])
        yield Question("thesaurus", each, 1)
        yield Question(
            "pairs", each._replace(candidates=(*each.all_gold, *sample(everything[each.pos], 20))), 1
        )


def evidence(corpus: ctxdb.Corpus, question: Question) -> Ranked | None:
    kind, each, weight = question
    place = (None, None) if kind in TASKS["thesaurus"] else in_sentence(each.tokens, each.target)
    target = find_target(corpus.store, each.lemma, pos=each.pos, sentence=place[0], at=place[1])
    rows = corpus.store.binary(
        "queries/paraphrases.evidence",
        id=target.headword.head.id,
        pos=each.pos,
        context=[entry for entry in target.context if kind != "links" or not is_offset(entry)],
        candidates=[word.lower() for word in each.candidates] if kind in ("pooled", "pairs") else None,
        opposites=kind == "thesaurus",
    )
    gold = {word.lower(): count for word, count in each.all_gold.items()}
    if len(rows) < 2:
        return None
    words, in_wordnet, from_corpus, names, values = zip(*rows, strict=True)
    counts = np.array([gold.get(word, 0) for word in words], float)
    flags = np.array(in_wordnet), np.array(from_corpus)
    features = dict(zip(names[0], np.array(values, np.float32).T, strict=True))
    return Ranked(kind, each.pos, each.lemma, weight, counts, *flags, features)


def models(lists: list[Ranked]) -> Models:
    fitted = {}
    for task, kinds in TASKS.items():
        for wordnet in (True, False):
            used = [
                name
                for name in lists[0].features
                if (task != "thesaurus" or name in THESAURUS) and (wordnet or not name.startswith("wordnet"))
            ]
            fitted[task, wordnet] = fit([each.seen(wordnet=wordnet) for each in lists], used, kinds)
    return fitted


def as_sql(fitted: Models) -> str:
    def array(values: Iterable[float]) -> str:
        return "'{" + ", ".join(f"{value:6.3f}" for value in values) + "}'::float8[]"

    weights, biases = [], []
    for (task, wordnet), by_pos in fitted.items():
        key, row = f"'{task}', {str(wordnet).lower()},", [by_pos[pos] for pos in CONTENT]
        biases.append(f"    ({key:21}{array(model.bias for model in row)})")
        for name in row[0].weights:
            arrays = array(m.weights[name] for m in row), array(m.centres[name] for m in row)
            weights.append(f"    ({f'{key} {name!r},':42}{', '.join(arrays)})")
    letters = ", ".join(f"('{pos}', {place})" for place, pos in enumerate(CONTENT, 1))
    return TEMPLATE.format(weights=",\n".join(weights), biases=",\n".join(biases), letters=letters)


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
            asked = [] if cached else list(questions(arguments.data, small=number > 0))
            lists += filter(None, ask_all(corpus, name, asked, evidence))
    if cached:
        lists = pickle.loads(arguments.cache.read_bytes())
    elif arguments.cache:
        arguments.cache.write_bytes(pickle.dumps(lists))
    (SQL / "ask" / "45_models.sql").write_text(as_sql(models(lists)), encoding="utf-8")


if __name__ == "__main__":
    main()
