import dataclasses
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.core import collocations
from ctxdb.core.headword import resolve
from ctxdb.db.state import asking
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import collect_notes
from ctxdb.questions.sketch.headings import heading
from tests.lexicography.conftest import clause

MONEY = "file=money.conllu"


def table(rows):
    return {(row.relation, row.word): row for row in rows}


def figures(rows):
    return [(row.relation, row.word, row.count, (row.logdice, row.pmi)) for row in rows]


def nearly(expected):
    return [(*exact, pytest.approx(scores, abs=1e-5)) for *exact, scores in expected]


def ordinary(rows):
    return [row for row in rows if row.relation not in ("pattern", "phrasal")]


def test_figures_worked_out_on_paper(small):
    # charge has 6 objects, 3 of them fee; fee occurs 4 times, always as one of the corpus's 8 objects.
    fee = small.sketch("Charged")[0]
    assert (fee.relation, fee.word, fee.pos, fee.count, fee.share) == ("obj", "fee", "n", 3, 0.5)
    assert fee.logdice == pytest.approx(14 + math.log2(2 * 3 / (6 + 4)))
    assert fee.pmi == pytest.approx(math.log(3 * 8 / (6 * 4)), abs=1e-6)
    assert fee.heading == 'objects of "charge"'


def test_a_verb_has_patterns_and_phrasal_verbs(small):
    patterns = {row.word: row.count for row in small.sketch("charge", relation="pattern")}
    assert patterns == {"transitive": 4, "passive": 2, "intransitive": 2, "with a clause": 1}
    assert [(row.word, row.count) for row in small.sketch("charge", relation="phrasal")] == [("charge up", 1)]
    assert ordinary(small.sketch("fee")) == small.sketch("fee")


def test_a_frequent_verb_says_that_its_patterns_are_sampled(news):
    rows = news.sketch("say", relation="pattern")
    assert rows[0].word == "with a clause"
    assert f"in a sample of {sum(row.count for row in rows)} uses" in rows[0].heading
    assert news.sketch("base", pos="v", relation="pattern")[0].word == "passive"


@settings(max_examples=15)
@given(st.sampled_from(["say", "price", "new", "rise", "bank", "not"]), st.integers(1, 12), st.integers(1, 3))
def test_pruning_loses_no_collocate(news, word, top, min_count):
    pos = news.sql(f"SELECT pos FROM words WHERE word = '{word}' ORDER BY count DESC")[0].pos
    expected = news.sql(f"""
        SELECT * FROM (
            SELECT *, row_number() OVER (PARTITION BY relation
                                         ORDER BY dice DESC, count DESC, word, pos) rank
            FROM (SELECT t.relation, context AS word, context_pos AS pos, t.count, pmi,
                         2 * t.count::float8 / (m.count + w.count) AS dice
                  FROM triples t JOIN marginals m USING (word, pos, relation)
                  JOIN words w ON (w.word, w.pos) = (context, context_pos)
                  WHERE (t.word, t.pos) = ('{word}', '{pos}') AND t.count >= {min_count}) t) t
        WHERE rank <= {top} ORDER BY rank""")
    rows = ordinary(news.sketch(word, pos=pos, relation="all", top=top, min_count=min_count))
    assert sorted(figures(rows), key=lambda row: row[0]) == nearly(
        (row.relation, row.word, row.count, (14 + math.log2(row.dice), row.pmi))
        for row in sorted(expected, key=lambda row: row.relation)
    )


def test_a_frequent_word_leaves_out_single_meetings(news):
    assert min(row.count for row in ordinary(news.sketch("say"))) > 1
    assert min(row.count for row in ordinary(news.sketch("say", min_count=1))) == 1


@pytest.mark.parametrize("word", ["charge", "fee", "bank"])
def test_a_part_has_the_sketch_of_a_corpus_of_its_own(small, money, word):
    assert figures(small.sketch(word, where=MONEY)) == nearly(figures(money.sketch(word)))


def test_a_large_part_has_exact_counts_and_a_sampled_pmi(news, monkeypatch):
    exact = table(news.sketch("price", pos="n", relation="compound", top=3))
    monkeypatch.setattr(collocations, "BACKGROUND", 100_000)
    with collect_notes() as notes:
        rows = table(news.sketch("price", pos="n", relation="compound", where="name>=a", top=3))
    assert "a sample: 100,000" in notes[0]
    for key, row in exact.items():
        assert (rows[key].count, rows[key].logdice) == (row.count, pytest.approx(row.logdice))
        assert rows[key].pmi == pytest.approx(row.pmi, abs=0.3)


@pytest.mark.parametrize("where", [None, MONEY])
def test_two_words(small, where):
    rows = small.sketch("charge", "pay", relation="obj", where=where)
    found = {row.word: (row.count, row.other_count, row.favours) for row in rows}
    assert (found["toll"], found["fine"]) == ((1, 0, "charge"), (0, 1, "pay"))
    assert found["fee"][:2] == (3, 1)
    assert (rows[0].favours, rows[-1].favours) == ("charge", "pay")
    own = table(small.sketch("pay", where=where))
    assert table(rows)["obj", "fee"].other_logdice == pytest.approx(own["obj", "fee"].logdice)


def test_collocates_are_content_words_best_first(small):
    with asking(small.store):
        found = collocations.collocates(small.store, resolve(small.store, "fee"))
        assert [word for word, _ in found] == [resolve(small.store, w).head.id for w in ("charge", "pay")]


@pytest.mark.parametrize(
    "sentences",
    [
        ["go/go/VERB/0/root"],
        ["go/go/VERB/0/root go/go/VERB/1/conj go/go/VERB/1/conj"] * 2,
        [clause("Dog", "go", "go", "dog")],
    ],
)
def test_scores_are_finite_on_tiny_corpora(made, sentences):
    corpus = made(one=sentences, two=["Go/go/VERB/0/root"])
    part = "file=one.conllu"
    rows = [*corpus.sketch("go"), *corpus.sketch("go", "go"), *corpus.sketch("go", where=part)]
    rows += [*corpus.keywords(where=part), *corpus.keywords("go", where=part)]
    numbers = [value for row in rows for value in dataclasses.astuple(row) if isinstance(value, float)]
    assert numbers
    assert all(map(math.isfinite, numbers))
    assert len(corpus.examples("go", like="go")) <= len(corpus.examples("go"))
    assert corpus.examples("go")[0].match == "go"


def test_mistakes_are_explained(small):
    with pytest.raises(UsageError, match="no relation 'object'"):
        small.sketch("charge", relation="object")
    with pytest.raises(UsageError, match="second word"):
        small.sketch("charge", other_pos="v")
    with pytest.raises(NotFoundError, match="No document"):
        small.sketch("charge", where="file=none")
    with collect_notes() as notes:
        assert small.sketch("fraud", where=MONEY) == []
    assert notes == ["There is no use of the noun 'fraud' in file=money.conllu."]


def test_headings():
    assert heading("pp_of", "price", "n") == '"price" of …'
    assert heading("pp_obj_of", "price", "n") == '… of "price"'
    assert heading("subj", "high", "a") == 'what is "high"'
    assert heading("clf", "{}", "n") == 'clf of "{}"'


def test_layout(small, run):
    out = run("sketch", "charge", "--corpus", small.name).out
    assert out.startswith('patterns of "charge": transitive 44%, intransitive 22%, passive 22%')
    assert "phrasal verbs: charge up 1" in out
    assert ["fee", "3", "13.3", "0.0"] in [line.split()[:4] for line in out.splitlines()]
    out = run("sketch", "charge", "pay", "--corpus", small.name, "--relation", "obj").out
    assert out.splitlines()[1].split() == ["obj", "charge", "logDice", "pay", "logDice"]
    assert out.split()[-6:] == ["fine", "0", "-", ">", "1", "13.4"]
    assert run("sketch", "fraud", "--corpus", small.name, "--where", MONEY)[:2] == (0, "")
