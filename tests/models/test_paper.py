"""PMI, cosine and the three scores, against values worked out on paper and by a second implementation."""

import random
from math import log, sqrt

import pytest
from pytest import approx

import ctxdb
from tests.models.reference import Reference
from tests.treebank import clause, ingest

# Ten objects: charge 4, levy 3, recharge 3; tax 3, fee 2, battery 5.
COUNTS = {
    ("charge", "tax"): 1,
    ("charge", "fee"): 1,
    ("charge", "battery"): 2,
    ("levy", "tax"): 2,
    ("levy", "fee"): 1,
    ("recharge", "battery"): 3,
}
CHARGE_FEE, LEVY_TAX, LEVY_FEE = log(10 / (4 * 2)), log(2 * 10 / (3 * 3)), log(10 / (3 * 2))
TAX_LIKE_FEE = LEVY_FEE / sqrt(LEVY_FEE**2 + CHARGE_FEE**2)  # tax keeps one component, and fee two


@pytest.fixture(scope="module")
def small(new_corpus, tmp_path_factory):
    sentences = [clause(*pair) for pair, count in COUNTS.items() for _ in range(count)]
    return ingest(new_corpus(), tmp_path_factory.mktemp("small"), sentences)


def values(corpus, query):
    return {tuple(row.values())[:-1]: tuple(row.values())[-1] for row in corpus.sql(query)}


def test_triples_go_both_ways(small):
    forward = {(verb, "obj", noun): count for (verb, noun), count in COUNTS.items()}
    inverse = {(noun, "obj_of", verb): count for (verb, noun), count in COUNTS.items()}
    assert values(small, "SELECT word, relation, context, count FROM triples") == forward | inverse


def test_weights_leave_out_negative_pmi(small):
    found = values(small, "SELECT word, context, pmi FROM weights WHERE word IN ('charge', 'levy')")
    expected = {("charge", "fee"): CHARGE_FEE, ("charge", "battery"): 0}
    assert found == approx(expected | {("levy", "tax"): LEVY_TAX, ("levy", "fee"): LEVY_FEE})


def test_neighbours_are_cosines(small):
    found = values(small, "SELECT neighbour, similarity FROM neighbours WHERE word = 'tax'")
    assert found == approx({("tax",): 1, ("fee",): TAX_LIKE_FEE})
    assert small.similar("fees", "tax", method="cosine")[0].similarity == approx(TAX_LIKE_FEE)


def test_similarity_reaches_what_strict_cannot(small):
    levy = small.query("charge", obj="tax", method="similarity")[0]
    assert (levy.word, levy.contextualised) == ("levy", True)
    assert levy.score == approx(CHARGE_FEE * TAX_LIKE_FEE * LEVY_FEE)
    vector = values(small, "SELECT relation, context, weight FROM contextualize('charge', 'v', '{obj:tax}')")
    assert vector == approx({("obj", "fee"): CHARGE_FEE * TAX_LIKE_FEE})


def test_a_zero_vector_falls_back_and_says_so(small, caplog):
    levy = small.query("charge", obj="tax", method="strict")[0]
    assert (levy.score, levy.contextualised) == (approx(CHARGE_FEE * LEVY_FEE), False)
    assert "of no use" in caplog.text


def test_a_missing_space_names_its_command(small):
    with pytest.raises(ctxdb.NotBuiltError, match=r'corpus.build\(space="window"\)'):
        small.query("charge", obj="tax", space="window")


VERBS, NOUNS, ADJECTIVES = ([f"{stem}{letter}" for letter in "abcdef"] for stem in ("verb", "noun", "adj"))


def both_ways(pairs, relation, inverse):
    return [edge for one, other in pairs for edge in ((one, relation, other), (other, inverse, one))]


@pytest.mark.parametrize(
    ("seed", "settings"),
    [(1, {}), (2, {"min_count": 2, "similarity_min_count": 3, "similarity_min_pmi": 0.2})],
)
def test_every_space_weight_and_method_on_a_random_corpus(corpus, tmp_path, seed, settings):
    choose = random.Random(seed).choices
    clauses = list(
        zip(*(choose(words, range(1, 7), k=120) for words in (VERBS, NOUNS, ADJECTIVES)), strict=True)
    )
    ingest(
        corpus,
        tmp_path,
        [clause(*words) for words in clauses],
        space=["filtered", "window"],
        wordnet=False,
        **settings,
    )
    objects, modifiers = [(v, n) for v, n, _ in clauses], [(n, a) for _, n, a in clauses]
    spaces = {
        "syntax": both_ways(objects, "obj", "obj_of") + both_ways(modifiers, "mod", "mod_of"),
        "filtered": both_ways(objects + modifiers, "", ""),
        "window": both_ways(objects + modifiers + [(v, a) for v, _, a in clauses], "", ""),
    }
    for space, edges in spaces.items():
        reference = Reference(edges, **settings)
        found = values(corpus, f"SELECT word, context, pmi FROM components WHERE space = '{space}'")
        assert found == approx({(w, c): pmi for (w, _, c), pmi in reference.pmi.items()}, abs=1e-6)
        pairs = [("obj_of", "verbe"), ("mod", "adjf")] if space == "syntax" else [("", "verbe"), ("", "adjf")]
        for method in ("none", "strict", "similarity"):
            for weight in ("pmi", "count"):
                expected = {n: reference.score("nounf", pairs, n, method, weight) for n in NOUNS[:-1]}
                options = {
                    "obj_of": "verbe",
                    "mod": "adjf",
                    "method": method,
                    "space": space,
                    "weight": weight,
                }
                ranked = corpus.query("nounf", candidates=NOUNS[:-1], **options)
                assert {row.word: row.score for row in ranked} == approx(expected, abs=1e-5)
                proposed = {row.word: row.score for row in corpus.query("nounf", **options)}
                assert proposed == approx({n: score for n, score in expected.items() if score > 0}, abs=1e-5)


def test_windows_span_five_words_and_never_cross_a_sentence(corpus, tmp_path):
    fillers = " ".join(["of/of/ADP/1/dep"] * 4)
    first = f"cat/cat/NOUN/0/root {fillers} ,/,/PUNCT/1/punct dog/dog/NOUN/1/dep owl/owl/NOUN/1/dep"
    ingest(
        corpus, tmp_path, [first, "elk/elk/NOUN/0/root elk/elk/NOUN/1/conj"], space="window", wordnet=False
    )
    found = values(corpus, "SELECT word, context, count FROM components WHERE space = 'window'")
    assert found == {
        ("cat", "dog"): 1,
        ("dog", "cat"): 1,
        ("dog", "owl"): 1,
        ("owl", "dog"): 1,
        ("elk", "elk"): 2,
    }


def test_thresholds_are_remembered_until_a_preset_replaces_them(corpus, tmp_path):
    sentences = [clause(*pair) for pair, count in COUNTS.items() for _ in range(count)]
    ingest(corpus, tmp_path, sentences, min_count=2, wordnet=False)
    least = "SELECT min(count) FROM weights"
    corpus.build(full=True)
    assert corpus.sql(least)[0].min == 2
    corpus.build(preset="paper")
    assert corpus.sql(least)[0].min == 3
    corpus.build(preset="default")
    assert corpus.sql(least)[0].min == 1
