"""Removing documents and corpora, and what a user has made beside them."""

import pytest

import ctxdb
from tests.storing import administer, document, names, numbers, store, table, triples, write


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "old" / "a.conllu", document("first", 1, year=2019), document("second", 2, year=2020))
    write(tmp_path / "older" / "b.conllu", document("third", 3, year=2021))
    return tmp_path


@pytest.fixture
def remove(run, corpus):
    return lambda *given, **more: run("remove", *given, "--corpus", corpus.name, **more)


def schema_exists(corpus):
    return bool(corpus.store.connection.execute("SELECT to_regnamespace(%s)", [corpus.name]).fetchone()[0])


def test_by_name_path_or_condition(corpus, folder, remove):
    for arguments, left in (
        (["second"], [1, 3]),
        ([folder / "old"], [3]),
        ([folder / "older" / "b.conllu"], [1, 2]),
        (["--where", "year=2020.."], [1]),
        ([folder / "old", "--where", "year>2019"], [1, 3]),
    ):
        store(corpus, folder)
        assert remove(*arguments, "--yes").status == 0
        assert numbers(corpus) == left


def test_a_path_means_that_file_alone(corpus, tmp_path, monkeypatch):
    store(corpus, *(write(tmp_path / str(n) / "a.conllu", document(None, n)[9:]) for n in (1, 2)))
    assert names(corpus) == ["a.conllu"] * 2
    monkeypatch.chdir(tmp_path / "1")
    corpus.remove("a.conllu")
    assert numbers(corpus) == [2]


def test_nothing_goes_without_being_asked_for(corpus, folder, remove, run, monkeypatch):
    store(corpus, folder)
    assert remove("first", stdin="n\n").status == 1
    assert remove("first").status == 2
    assert remove("first", "fourth", "--yes").status == 1
    assert remove("--where", "year=1900", "--yes").status == 1
    for unset_variable in ([""], ["--where", ""], ["--where", "year>="]):
        assert remove(*unset_variable, "--yes").status == 2
    monkeypatch.setenv("CTXDB_CORPUS", corpus.name)
    assert run("remove", "--yes").status == 2
    assert numbers(corpus) == [1, 2, 3]
    assert remove("first", stdin="y\n").status == 0
    assert numbers(corpus) == [2, 3]


def test_the_text_goes_at_once_and_the_counts_with_the_next_build(corpus, folder, new_corpus):
    corpus.ingest(folder)
    corpus.remove("third")
    for query in (
        "text FROM exemplars",
        "form FROM tokens",
        "form FROM stored_lexemes",
        "path FROM stored_sources",
    ):
        assert not [
            text for (text,) in table(corpus, f"SELECT {query}") if "kind3" in text or "b.conllu" in text
        ]
    assert not corpus.examples("kind3")
    assert not corpus.status()[0].up_to_date
    store(corpus, added := write(folder / "c.conllu", document(1, 4)))
    corpus.build()
    (clean := new_corpus()).ingest([folder / "old", added])
    assert triples(corpus) == triples(clean)
    corpus.remove(folder)
    assert corpus.build()[0].up_to_date
    assert not table(corpus, "TABLE words")


def test_a_whole_corpus(corpus, folder, remove):
    corpus.ingest(folder)
    assert remove("--yes").status == 0
    assert not schema_exists(corpus)
    assert remove("--yes").status == 1
    assert corpus.ingest(folder)[0].documents == 3


def test_users_objects_survive_a_build_and_stop_a_removal(corpus, folder, remove):
    corpus.ingest(folder / "old")
    corpus.sql(
        """CREATE VIEW objects AS SELECT word, context FROM weights WHERE relation = 'obj';
        CREATE MATERIALIZED VIEW kept AS SELECT * FROM paraphrases('charge', 'v', ARRAY['obj:bank']);
        CREATE TABLE notes AS SELECT 1 AS n""",
        write=True,
    )
    corpus.ingest(folder)
    corpus.build(full=True, min_pmi=-9)
    assert len(table(corpus, "TABLE objects")) == 3
    for kind, name in (("VIEW", "objects"), ("MATERIALIZED VIEW", "kept")):
        refused = remove("--yes")
        assert refused.status == 1
        assert name in refused.err
        assert corpus.status()[0].up_to_date
        corpus.sql(f"DROP {kind} {name}", write=True)
    assert "table notes" in remove("--yes").err
    corpus.ingest(folder)
    assert table(corpus, "TABLE notes") == [(1,)]


@pytest.mark.parametrize(
    "taken", ["TABLE next_words", "TABLE scratch_counts", "VIEW words", "TABLE built_forms"]
)
def test_a_users_object_with_a_name_that_a_build_needs(taken, corpus, folder):
    store(corpus, folder)
    name = taken.split()[1]
    corpus.sql(f"CREATE {taken} AS SELECT 1 AS n", write=True)
    with pytest.raises(ctxdb.CtxdbError, match=f"needs the name '{name}'"):
        corpus.build()
    corpus.remove(everything=True)
    assert corpus.store.connection.execute(f"TABLE {name}").fetchall() == [(1,)]


def test_a_schema_of_the_users_is_neither_taken_over_nor_dropped(url, corpus, folder):
    administer(url, f"CREATE SCHEMA {corpus.name}; CREATE TABLE {corpus.name}.mine ()")
    with pytest.raises(ctxdb.CtxdbError, match="holds table mine"):
        store(corpus, folder)
    administer(url, f"DROP TABLE {corpus.name}.mine")
    store(corpus, folder)
    corpus.remove(everything=True)
    assert schema_exists(corpus)
