"""Removing documents and corpora, and what a user has made beside them."""

import shutil

import pytest

import ctxdb
from ctxdb.db.where import documents_where
from ctxdb.notes import collect_notes
from tests.storing import administer, document, leaks, names, numbers, store, table, write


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


def test_it_shows_what_it_matched_before_it_asks(corpus, tmp_path, remove):
    dates = ["31/01/2019", "15/06/2024", "01/12/2024", *["1 May 2030"] * 20]
    store(corpus, write(tmp_path / "a.conllu", *(document(n, n, date=date) for n, date in enumerate(dates))))
    asked = remove("--where", "date>2024", stdin="n\n").err
    assert "  and 10 more\nRemove from corpus" in asked
    assert "a.conllu#22" in asked
    done = remove("--where", "date<2020-01-01", stdin="y\n")
    assert done.err.startswith("  a.conllu#0  date=31/01/2019  bank charge kind0 bank\nRemove from corpus")
    assert remove("--where", "date!=2031", "--yes").status == 1  # which would be all of them
    assert numbers(corpus) == list(range(1, 23))


def test_every_document_can_go(corpus, folder):
    corpus.ingest(folder)
    corpus.remove(folder)
    assert corpus.status()[0].up_to_date
    assert not table(corpus, "TABLE words")


@pytest.fixture
def copies(corpus, tmp_path):
    for name in "abc":
        write(tmp_path / name / "report.conllu", document(1, 1, year=2019), document(2, 2, year=2020))
    write(tmp_path / "b" / "other.conllu", document(1, 3))
    assert store(corpus, tmp_path).documents == 3
    return tmp_path


@pytest.mark.parametrize("by_condition", [False, True])
def test_removing_one_copy_keeps_the_others_text(corpus, copies, by_condition):
    def remove(name):
        with collect_notes() as notes:
            corpus.remove(where=f"folder={copies.name}/{name}") if by_condition else corpus.remove(
                copies / name
            )
        return " ".join(notes)

    assert len(documents_where(corpus.store, f"folder={copies.name}/b")) == 3
    assert str(copies / "b" / "report.conllu") in remove("a")
    assert ("b/report.conllu#1", str(copies / "b" / "report.conllu"), f"{copies.name}/b") in table(
        corpus, "SELECT name, source, metadata ->> 'folder' FROM documents"
    )
    assert store(corpus, copies / "b", copies / "c").documents == 0
    assert str(copies / "b" / "report.conllu") in remove("c")
    assert numbers(corpus) == [1, 2, 3]
    assert remove("b") == ""
    assert numbers(corpus) == []
    assert leaks(corpus, "report") == []


def test_a_condition_that_every_copy_meets_removes_the_text(corpus, copies):
    assert corpus.remove(where="year=2019")[0].documents == 1
    assert numbers(corpus) == [2, 3]


def test_a_part_of_one_copy_is_removed_and_comes_back(corpus, copies):
    corpus.remove(copies / "a", where="year=2019")
    assert names(corpus) == ["a/report.conllu#2", "b/other.conllu#1", "b/report.conllu#1"]
    assert store(corpus, copies).documents == 0
    assert names(corpus) == ["a/report.conllu#1", "a/report.conllu#2", "b/other.conllu#1"]
    corpus.remove([copies / "a", copies / "b"])
    assert names(corpus) == ["c/report.conllu#1", "c/report.conllu#2"]


@pytest.mark.parametrize("given", ["", "a"])
def test_replacing_one_copy_keeps_the_others_text(corpus, copies, given):
    write(copies / "a" / "report.conllu", document(1, 8), document(2, 9))
    store(corpus, copies / given, replace=True)
    assert numbers(corpus) == [1, 2, 3, 8, 9]
    corpus.remove([copies / "a", copies / "b"])
    assert numbers(corpus) == [1, 2]


def test_a_copy_that_has_changed_or_moved_is_forgotten(corpus, copies):
    write(copies / "b" / "report.conllu", document(1, 9))
    (copies / "c").rename(copies / "d")
    store(corpus, copies)
    corpus.remove([copies / "a", copies / "d"])
    assert numbers(corpus) == [3, 9]


def test_a_copied_archive_keeps_its_members_names(corpus, tmp_path):
    write(tmp_path / "in" / "x" / "a.conllu", document(1, 1))
    (tmp_path / "zips").mkdir()
    first = shutil.make_archive(tmp_path / "zips" / "first", "zip", tmp_path / "in")
    shutil.copy(first, tmp_path / "zips" / "second.zip")
    store(corpus, tmp_path / "zips")
    corpus.remove(first)
    assert table(corpus, "SELECT name, metadata ->> 'folder', metadata ->> 'file' FROM documents") == [
        ("second.zip/x/a.conllu#1", "second.zip/x", "a.conllu")
    ]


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
