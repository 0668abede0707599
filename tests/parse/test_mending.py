"""Lemmas, names and corrections in a built corpus."""

import subprocess

import pytest

from ctxdb.build import run as building
from ctxdb.db import server
from ctxdb.db.state import asking
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.manage.lemma import Correction, lemma
from ctxdb.mending import analyse_as_corpus
from ctxdb.parse.parser import load_parser

TEXTS = [
    "The house was gutted by fire. The ship was readied for sea.",
    "It was a sold-out show, and they sold out the hall. We are a peace-loving people.",
    "They asked the Government to cut taxes. She works for Apple and eats an apple.",
]
GUTTED = "1\tIt\tit\tPRON\tPRP\t_\t2\tnsubj\t_\t_\n2\tgutted\tgutte\tVERB\tVBN\t_\t0\troot\t_\t_\n\n"


@pytest.fixture
def store(corpus, url):
    add(corpus, texts=TEXTS)
    with Store(url, corpus=corpus.name) as opened:
        yield opened


@pytest.fixture(params=["fresh", "lagging"])
def either_build(request, monkeypatch):
    if request.param == "lagging":
        monkeypatch.setattr(building, "ALWAYS_FRESH_TOKENS", 0)
        monkeypatch.setattr(building, "GROWTH", 100)


def add(corpus, *paths, texts=None):
    corpus.ingest(paths, texts=texts, workers=1, build=False)
    corpus.build(wordnet=False)


def words(corpus, form):
    rows = corpus.sql("SELECT form, word, pos FROM tokens ORDER BY sentence_id, position")
    return [f"{row.word}/{row.pos}" for row in rows if row.form == form]


def typed(store, *texts):
    with asking(store):
        analysis = analyse_as_corpus(store, load_parser().parse(texts))
    return ["/".join(analysis.words[each]) for each in analysis.word_ids if each >= 0]


def test_the_corpus_and_a_typed_sentence_get_the_same_mended_words(corpus, store):
    expected = {
        "gutted": ["gut/v"],
        "readied": ["ready/v"],
        "taxes": ["tax/n"],
        "sold": ["sold/a", "sell out/v"],
        "loving": ["loving/a"],
        "Government": ["government/n"],
        "Apple": ["apple/p"],
        "apple": ["apple/n"],
    }
    assert {form: words(corpus, form) for form in expected} == expected
    rows = corpus.sql("SELECT word, pos FROM tokens WHERE word IS NOT NULL ORDER BY sentence_id, position")
    assert typed(store, *TEXTS) == [f"{row.word}/{row.pos}" for row in rows]
    assert {"bog/v", "leaf/n"} <= set(typed(store, "They were bogged down in the leaves.", "It was bogged."))


def test_later_documents_get_the_words_of_earlier_ones(corpus, store, either_build):
    add(corpus, texts=["The barn was gutted, and the Government counted the leaves."])
    assert words(corpus, "gutted") == ["gut/v"] * 2
    assert words(corpus, "Government") == ["government/n"] * 2
    assert words(corpus, "leaves") == ["leaf/n"]


def test_new_evidence_changes_old_sentences_too(corpus):
    add(corpus, texts=["They asked the Bill to speak."])
    assert words(corpus, "Bill") == ["bill/n"]
    add(corpus, texts=["We spoke to Bill today.", "They wrote to Bill again."])
    assert words(corpus, "Bill") == ["bill/p"] * 3


def test_a_file_keeps_its_own_lemmas(corpus, store, either_build, tmp_path):
    (tmp_path / "own.conllu").write_text(GUTTED)
    add(corpus, tmp_path / "own.conllu")
    assert words(corpus, "gutted") == ["gutte/v"] * 2  # it vouches for the lexeme that both have
    assert words(corpus, "readied") == ["ready/v"]


def test_a_correction_holds_until_it_is_forgotten(corpus, store, either_build):
    assert list(lemma(store, "Taxes", "levy")) == [Correction("taxes", "n", "levy")]
    add(corpus, texts=["Taxes are high."])
    assert words(corpus, "taxes") == words(corpus, "Taxes") == ["levy/n"]
    assert "levy/n" in typed(store, "We pay TAXES and more taxes.")
    corpus.build(full=True)
    assert words(corpus, "taxes") == ["levy/n"]
    assert (
        list(lemma(store)) == list(lemma(store, "taxes", forget=True)) == [Correction("taxes", "n", "levy")]
    )
    assert words(corpus, "taxes") == ["tax/n"]
    assert not lemma(store)


def test_a_removal_takes_its_lemmas_and_leaves_the_corrections(corpus, store, either_build, tmp_path):
    (path := tmp_path / "more.txt").write_text("They were bogged down in the leaves.")
    add(corpus, path)
    lemma(store, "leaves", "foliage")
    corpus.remove(path)
    add(corpus, texts=["Dogs chase cats, and mice hide."])
    assert not corpus.sql("SELECT lemma FROM built_lexemes WHERE lemma IN ('bog', 'foliage')")
    assert words(corpus, "cats") == ["cat/n"]
    assert list(lemma(store)) == [Correction("leaves", "n", "foliage")]


def test_a_correction_outlasts_a_dump_and_a_restore(corpus, store, url, tmp_path):
    lemma(store, "taxes", "levy")
    dump = tmp_path / "corpus.dump"
    subprocess.run([server.program("pg_dump"), "-d", url, "-n", corpus.name, "-Fc", "-f", dump], check=True)
    subprocess.run([server.program("pg_restore"), "-d", url, "-1", "--clean", dump], check=True)
    corpus.build(full=True)
    assert words(corpus, "taxes") == ["levy/n"]


def test_a_correction_that_is_unclear_is_refused(store):
    for error, message, arguments, options in [
        (UsageError, "several parts of speech", ("apple", "fruit"), {}),
        (UsageError, "not one word", ("taxes", " "), {}),
        (UsageError, "not one word", ("sold out", "sell"), {}),
        (UsageError, "no part of speech", ("taxes", "tax"), {"pos": "q"}),
        (UsageError, "Give the form", (), {"forget": True}),
        (NotFoundError, "does not occur", ("zorbs", "zorb"), {}),
        (NotFoundError, "no correction", ("taxes",), {"forget": True}),
    ]:
        with pytest.raises(error, match=message):
            lemma(store, *arguments, **options)
    assert not lemma(store)
