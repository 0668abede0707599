"""When a removal ends, nothing of the documents is left, and the counts are a fresh build's."""

from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.build import run as building
from ctxdb.build import subtraction, switch
from tests.storing import administer, document, leaks, numbers, store, table, write

SECRET = "The doctor diagnosed zorbitis in Quendolyn. The mice gave up amid xk7734pw."
WORDS = ("zorbitis", "quendolyn", "xk7734pw", "diagnos", "doctor", "mice", "mouse", "amid", "gave up")
OTHERS = ["The bank charged a fee in May.", "The shop raised its prices.", "The council gave money."] * 4
EXACT = (
    "TABLE words",
    "TABLE forms",
    "TABLE relations",
    "TABLE components",
    "TABLE marginals",
    "SELECT word, pos, text FROM exemplars",
    "SELECT text, position, form, word FROM tokens JOIN sentences ON id = sentence_id",
    "SELECT name, total FROM built_totals JOIN built_relations ON id = relation_id",
    "SELECT word, sum(size) FROM built_exemplars JOIN built_words ON id = word_id GROUP BY word",
    "SELECT count(*) FROM built_sentences",
)
WORD_IDS = """
    SELECT unnest(word_id || neighbours) FROM built_neighbours UNION SELECT word_id FROM built_embeddings
    UNION SELECT unnest(word_id || neighbours) FROM built_thesaurus
    UNION SELECT unnest(word_id || others) FROM built_adjacent UNION SELECT word_id FROM built_exemplars
    UNION SELECT unnest(words || mentioned) FROM built_senses
    UNION SELECT unnest(words) FROM built_sentences"""


def exact(corpus):
    return [table(corpus, f"SELECT t::text FROM ({query}) t") for query in EXACT]


def dangling(corpus):
    return table(corpus, f"{WORD_IDS} EXCEPT SELECT id FROM built_words EXCEPT SELECT 0")


def as_if_large():
    """Neighbours and dense vectors stay in place, as they do in a large corpus."""
    limits = {"ALWAYS_FRESH_TOKENS": 0, "FRESH_AFTER_REMOVAL_TOKENS": 0, "GROWTH": 100, "MOST_SUBTRACTED": 1}
    return mock.patch.multiple(building, **limits)


@pytest.fixture
def secret(corpus, tmp_path):
    path = write(tmp_path / "secret.txt", f"{SECRET}\n\n" * 2)
    corpus.ingest(path, texts=OTHERS)
    assert all(leaks(corpus, word) for word in WORDS)
    return path


@pytest.mark.parametrize("large", [False, True])
def test_no_table_keeps_the_words(corpus, secret, new_corpus, large):
    with as_if_large() if large else mock.patch.dict({}):
        corpus.remove(secret)
    assert {word: found for word in (*WORDS, "secret.txt") if (found := leaks(corpus, word))} == {}
    assert dangling(corpus) == []
    (status,) = corpus.status()
    assert (status.up_to_date, status.neighbours_lag > 0) == (True, large)
    (clean := new_corpus()).ingest(texts=OTHERS)
    assert exact(corpus) == exact(clean)
    assert corpus.query("charge", obj="fee")
    assert corpus.build()[0].neighbours_lag == 0  # a small corpus catches up


def test_a_replaced_text_goes_too_even_without_a_build(corpus, secret):
    write(secret, "The report was withdrawn.")
    with as_if_large():
        assert store(corpus, secret, replace=True).replaced == 1
    assert [word for word in WORDS if leaks(corpus, word)] == []


@pytest.mark.parametrize(
    ("stopped_in", "writer"),
    [
        ((switch, "clear"), "remove"),
        ((subtraction, "purge"), "ingest"),
        ((subtraction, "subtract"), "build"),
        ((subtraction, "forget_copies"), "remove"),
    ],
)
def test_the_next_writer_finishes_an_interrupted_removal(corpus, tmp_path, new_corpus, stopped_in, writer):
    paths = [write(tmp_path / f"{n}.conllu", document(1, n, n + 10)) for n in range(4)]
    store(corpus, *paths)
    corpus.build(wordnet=False)
    with mock.patch.object(*stopped_in, side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        corpus.remove(paths[3])
    assert leaks(corpus, "kind13")
    {
        "remove": lambda: corpus.remove(paths[3]),
        "ingest": lambda: store(corpus, paths[0]),
        "build": corpus.build,
    }[writer]()
    assert leaks(corpus, "kind13") == []
    (clean := new_corpus()).ingest(paths[:3])
    assert exact(corpus) == exact(clean)
    with pytest.raises(ctxdb.NotFoundError):
        corpus.remove(paths[3])


@pytest.mark.parametrize("distinct", [False, True])
@settings(max_examples=5)
@given(st.lists(st.lists(st.integers(0, 15), min_size=1, max_size=4), min_size=5, max_size=7), st.data())
def test_after_removals_the_exact_tables_are_a_fresh_builds(
    new_corpus, tmp_path_factory, distinct, held, data
):
    folder, corpus = tmp_path_factory.mktemp("removals"), new_corpus()
    paths = [write(folder / f"{n}.conllu", document(n, *sentences)) for n, sentences in enumerate(held)]
    options = {"distinct_sentences": distinct, "space": ["window", "filtered"], "wordnet": False}
    store(corpus, *paths[1:])
    corpus.build(**options)
    store(corpus, paths[0])  # which is not built yet
    for _ in range(2):
        gone = data.draw(st.lists(st.sampled_from(paths), min_size=1, max_size=2, unique=True))
        paths = [path for path in paths if path not in gone]
        with as_if_large() if data.draw(st.integers(0, 3)) < 3 else mock.patch.dict({}):
            corpus.remove(gone)
            corpus.build()
        assert dangling(corpus) == []
    store(clean := new_corpus(), *paths)
    clean.build(**options)
    assert exact(corpus) == exact(clean)


def test_everything_works_under_a_publication_of_all_tables(url, tmp_path):
    administer(url, "CREATE DATABASE published")
    url = make_conninfo(url, dbname="published")
    administer(url, "CREATE PUBLICATION everything FOR ALL TABLES")
    paths = [write(tmp_path / f"{n}.conllu", document(1, n)) for n in range(4)]
    with ctxdb.connect(url) as corpus, as_if_large():
        corpus.ingest(paths)
        corpus.ingest(write(paths[0], document(1, 9)), replace=True)
        corpus.remove(paths[1])
        assert numbers(corpus) == [2, 3, 9]
        assert corpus.build(full=True)[0].up_to_date
