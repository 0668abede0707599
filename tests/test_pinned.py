"""Answers and feature values that no refactoring may move.

After a change that is meant to move them, record them again and read the difference:

    python -m tests.test_pinned
"""

import json
import random
import tempfile
from pathlib import Path

import pytest
from pytest import approx

import ctxdb
from ctxdb.rows import as_dict
from tests.postgres import postgres_url
from tests.treebank import conllu

RECORDED = Path(__file__).with_name("pinned.json")
TOLERANCE = 2e-3  # another BLAS moves dense vectors in their fourth place

# Subjects, verbs, adjectives and objects. With fewer words than dimensions, the SVD is exact on any BLAS.
SCENES = {
    "money": (
        "bank firm company government",
        "charge levy pay raise increase lower collect",
        "high low heavy large fair unfair",
        "tax fee price rate interest toll",
    ),
    "court": (
        "police court judge government",
        "charge accuse arrest blame release",
        "young guilty innocent heavy",
        "man suspect thief driver",
    ),
    "power": (
        "driver engineer man firm",
        "charge recharge load drain replace",
        "flat empty large big small",
        "battery phone cell car",
    ),
    "river": (
        "river stream water rain",
        "flood wash reach drain",
        "steep muddy high low",
        "bank shore field slope",
    ),
}
COMPOUNDS = {"money": ("interest", "rate"), "power": ("car", "battery"), "court": ("river", "bank")}
CLAUSES = 150  # in each scene


def clause(draw, scene):
    """ "The firm charges a high tax [and fee] [near the bank]."; the first of each list are the commonest."""
    subject, verb, adjective, thing, other, place = (
        words[int(len(words) * draw.random() ** 1.5)]
        for words in (SCENES[scene][slot].split() for slot in (0, 1, 2, 3, 3, 0))
    )
    modifier = f"{adjective}/{adjective}/ADJ/6/amod"
    if scene in COMPOUNDS and draw.random() < 0.2:
        first, thing = COMPOUNDS[scene]
        modifier = f"{first}/{first}/NOUN/6/compound"
    ending = "es" if verb.endswith("h") else "s"
    form = "levies" if verb == "levy" else verb + ending
    tokens = (
        f"The/the/DET/2/det {subject}/{subject}/NOUN/3/nsubj {form}/{verb}/VERB/0/root "
        f"a/a/DET/6/det {modifier} {thing}/{thing}/NOUN/3/obj"
    )
    chance = draw.random()
    if chance < 0.2 and other != thing:
        tokens += f" and/and/CCONJ/8/cc {other}/{other}/NOUN/6/conj"
    elif chance > 0.6:
        tokens += f" near/near/ADP/9/case the/the/DET/9/det {place}/{place}/NOUN/3/obl"
    return f"{tokens} ././PUNCT/3/punct"


def fill(corpus, folder):
    for scene in SCENES:
        draw = random.Random(scene)
        text = conllu(*(clause(draw, scene) for _ in range(CLAUSES)))
        (folder / f"{scene}.conllu").write_text(text, encoding="utf-8")
    corpus.ingest([folder], workers=1, build=False)
    corpus.build(space=["filtered", "window"])
    return corpus


def table(rows, keys, values):
    """Rows by their keys, so that a tie may fall either way."""
    rows = [as_dict(row) for row in rows]
    found = {" ".join(str(row[k]) for k in keys.split()): [row[v] for v in values.split()] for row in rows}
    assert len(found) == len(rows)
    return found


def query(word, pos, method, **options):
    values = "score uses count source contextualised"
    return lambda corpus: table(corpus.query(word, pos=pos, method=method, **options), "word", values)


def features(word, pos, context, candidates):
    def ask(corpus):
        asked = "SELECT * FROM blend_shares(%s, %s, %s::text[], %s::text[])"
        rows = corpus.sql(asked, [word, pos, context.split(), candidates.split()])
        return table(rows, "word feature", "value share")

    return ask


def similar(*words, pos, method, **options):
    values = "similarity count source"
    return lambda corpus: table(corpus.similar(*words, pos=pos, method=method, **options), "word", values)


def vector(method, **options):
    def ask(corpus):
        found = corpus.contextualize("charge", pos="v", method=method, **options)
        return {" ".join(label): [value] for label, value in zip(found.labels, found.values, strict=True)}

    return ask


def phrase(prototype):
    def ask(corpus):
        rows = corpus.phrase("interest rate", "high tax", prototype=prototype)
        return {"similarity": [rows[0].similarity]}

    return ask


def senses(method):
    def ask(corpus):
        rows = corpus.disambiguate(
            "The river floods a steep bank.", word="bank", pos="n", method=method, top=3
        )
        return table(rows, "synset", "probability")

    return ask


GIVEN = ["levy", "accuse", "recharge", "bill", "charge", "xyzzy"]
SENTENCE = "The police charged a young man."
PAPER = ("none", "strict", "similarity")
QUESTIONS = {
    **{f"query {m} open": query("charge", "v", m, obj="tax", top=5) for m in ("blend", *PAPER)},
    **{f"query {m} given": query("charge", "v", m, obj="tax", candidates=GIVEN) for m in ("blend", *PAPER)},
    **{f"query {m} sentence": query("charge", "v", m, sentence=SENTENCE, top=4) for m in ("blend", *PAPER)},
    "query two contexts": query("charge", "v", "blend", obj="battery", subj="driver", top=5),
    "query no context": query("raise", "v", "blend", top=5),
    "query noun": query("bank", "n", "blend", mod="steep", top=5),
    "query adjective": query("high", "a", "blend", mod_of="price", top=5),
    "query no wordnet": query("charge", "v", "blend", obj="fee", wordnet=False, top=5),
    "query counts": query("charge", "v", "similarity", obj="tax", weight="count", top=4),
    "query filtered": query("charge", "v", "similarity", obj="tax", space="filtered", top=4),
    "query window": query("charge", "v", "similarity", sentence=SENTENCE, space="window", top=4),
    "features verb": features("charge", "v", "obj:battery", "recharge load discharge"),
    "features sentence": features(
        "raise", "v", "subj:bank obj:price -2:the -1:bank 1:a 2:high 3:price 4:", "increase lower"
    ),
    "features noun": features("tax", "n", "mod:high obj_of:pay -1:high 1:and", "fee taxation"),
    "features adjective": features("fair", "a", "mod_of:price", "unfair"),
    "similar blend": similar("tax", pos="n", method="blend", top=5),
    "similar no wordnet": similar("tax", pos="n", method="blend", wordnet=False, top=4),
    "similar cosine": similar("tax", pos="n", method="cosine", top=4),
    **{f"similar {m} pair": similar("tax", "fee", pos="n", method=m) for m in ("blend", "cosine")},
    "similar uses": similar(
        "charge", pos="v", method="blend", sentence=SENTENCE, other_sentence="The bank charged a high fee."
    ),
    **{f"contextualize {m}": vector(m, obj="tax") for m in PAPER},
    "sketch": lambda corpus: table(
        corpus.sketch("battery", pos="n", top=20), "relation word", "count logdice pmi"
    ),
    "keywords": lambda corpus: table(
        corpus.keywords(where="name=river.conllu", kind="word", top=6),
        "word pos",
        "count other_count keyness",
    ),
    **{f"phrase {prototype}": phrase(prototype) for prototype in ("blend", "static", "dynamic")},
    "phrase nearest": lambda corpus: table(
        corpus.phrase("car battery", prototype="blend", top=4), "word", "similarity"
    ),
    "compositionality": lambda corpus: table(
        [*corpus.compositionality("interest rate"), *corpus.compositionality("river bank")],
        "phrase",
        "score first_score second_score uses",
    ),
    **{f"disambiguate {m}": senses(m) for m in ("combined", "topic", "paraphrase", "first")},
    "expand": lambda corpus: table(corpus.expand("raise tax", min_weight=0), "word alternative", "weight"),
}


@pytest.fixture(scope="module")
def pinned(new_corpus, tmp_path_factory):
    return fill(new_corpus(), tmp_path_factory.mktemp("pinned"))


@pytest.fixture(scope="module")
def recorded():
    return json.loads(RECORDED.read_text(encoding="utf-8"))


def roughly(value):
    return approx(value, rel=TOLERANCE, abs=TOLERANCE) if isinstance(value, float) else value


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_answer_is_as_recorded(pinned, recorded, question):
    expected = {key: list(map(roughly, row)) for key, row in recorded[question].items()}
    assert expected
    assert QUESTIONS[question](pinned) == expected


def test_every_feature_has_a_recorded_value(pinned, recorded):
    keys = (key for question, rows in recorded.items() if question.startswith("features") for key in rows)
    features = {row.feature for row in pinned.sql("SELECT feature FROM blend_features")}
    assert {key.partition(" ")[2] for key in keys} == features


def record():
    with postgres_url() as url, ctxdb.connect(url) as corpus, tempfile.TemporaryDirectory() as folder:
        fill(corpus, Path(folder))
        answers = {question: ask(corpus) for question, ask in QUESTIONS.items()}
    rounded = json.loads(json.dumps(answers), parse_float=lambda number: round(float(number), 4))
    lines = (f"{json.dumps(question)}: {json.dumps(rows)}" for question, rows in rounded.items())
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record()
