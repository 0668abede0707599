"""Fields from a table or from names: how they are found, and that they last."""

import json
import shutil
import zipfile
from datetime import datetime

import pandas as pd
import pytest
from openpyxl import Workbook

from ctxdb.errors import CtxdbError
from ctxdb.notes import collect_notes
from tests.storing import document, leaks, names, numbers, sentence, store, table, write

PARTIES = {"a.conllu": {"party": "Red", "year": 1997}, "b.conllu": {"party": "Blue", "year": 2001}}
CSV = "file,party,year\na,Red,1997\nb,Blue,2001\n"


def fields(corpus):
    rows = corpus.sql("SELECT name, metadata - 'file' - 'folder' - 'id' AS fields FROM documents")
    return {row["name"]: row["fields"] for row in rows}


def noted(corpus, *paths, **options):
    with collect_notes() as notes:
        return store(corpus, *paths, **options), "\n".join(notes)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "texts/a.conllu", sentence(1))
    return write(tmp_path / "texts/b.conllu", sentence(2)).parent


@pytest.fixture
def parties(tmp_path):
    return write(tmp_path / "parties.csv", CSV)


def test_tables_as_they_are_saved(corpus, folder, tmp_path):
    rows = [{"doc": key, **row} for key, row in PARTIES.items()]
    saved = {
        "plain.csv": CSV,
        "excel.csv": "\ufeffAll\r\nparty;Speech;year;\r\nRed; A.CONLLU;1997;\r\nBlue;b.conllu;2001;\r\n",
        "tabs.txt": "path\tparty\tyear\nC:\\me\\texts\\a.conllu\tRed\t1997\n./texts/b\tBlue\t2001\n",
        "pandas.csv": pd.DataFrame(rows).to_csv(),
        "records.json": json.dumps(rows),
        "keyed.json": json.dumps(PARTIES),
        "columns.json": pd.DataFrame(rows).to_json(),
        "lines.jsonl": "\n".join(map(json.dumps, rows)),
    }
    given = [write(tmp_path / name, text) for name, text in saved.items()]
    store(corpus, folder)
    for each in [*given, PARTIES, rows, pd.DataFrame(rows), pd.DataFrame(rows).set_index("doc")]:
        assert store(corpus, metadata=each).fields_updated == 2
        assert fields(corpus) == PARTIES, each
        store(corpus, metadata={key: {"party": None, "year": None} for key in PARTIES})


def test_a_workbook_with_dates_codes_and_another_sheet(corpus, tmp_path):
    for number in (7, 8):
        write(tmp_path / f"texts/00{number}.conllu", sentence(number))
    book = Workbook()
    for row in (["code", "meaning"], ["x", "y"]):
        book.active.append(row)
    sheet = book.create_sheet("Texts")
    for row in (["no", "day", "code", "kind"], [7, datetime(2020, 1, 31), "007", "text"], [8, None, "12"]):
        sheet.append(row)
    book.save(tmp_path / "texts/about.xlsx")
    store(corpus, tmp_path / "texts", metadata=tmp_path / "texts/about.xlsx")
    assert fields(corpus) == {
        "007.conllu": {"day": "2020-01-31", "code": "007", "kind": "text"},
        "008.conllu": {"code": "12"},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,party\nx,Red\n", "No column of t.csv .* like 'a.conllu.* 'file' \\('x'\\)"),
        ("file,party\na,Red\nb,Blue,2001\n", "line 3: the row has 3 cells"),
        ("a,Red\nb,Blue\n", "has no header"),
        ("file\na\n", "only one column"),
        ("file,party\n", "no rows"),
        ("one,other\na,b\nb,a\n", "both 'one' and 'other'"),
    ],
)
def test_a_bad_table_stores_nothing(corpus, folder, tmp_path, text, cause):
    with pytest.raises(CtxdbError, match=cause):
        store(corpus, folder, metadata=write(tmp_path / "t.csv", text))
    assert corpus.name not in corpus.store.corpora()


def test_what_fits_no_id_stores_nothing(corpus, tmp_path):
    path = write(tmp_path / "all.conllu", document("x-1990", 1))
    for options in ({"name_pattern": "{year}-{}"}, {"metadata": {"y": {"n": 1}}}):
        for given in ({"paths": path}, {"texts": [{"id": "x-1990", "text": "It rains."}]}):
            with pytest.raises(CtxdbError, match="like 'x-1990'"):
                corpus.ingest(**given, **options)
            assert corpus.name not in corpus.store.corpora()


def test_a_stream_is_whole_after_its_check(corpus):
    texts = ({"id": f"x-{year}", "text": f"It rained in {year}."} for year in (1990, 1991))
    store(corpus, texts=texts, name_pattern="x-{year}", metadata={"x-1991": {"wet": True}})
    assert fields(corpus) == {
        "x-1990": {"year": 1990},
        "x-1991": {"year": 1991, "wet": True},
    }


def test_what_does_not_fit_is_reported(corpus, folder, tmp_path):
    write(folder / "c 1.conllu", sentence(3))
    rows = "file,party,year\na,Red,1997\na.conllu,Green,1997\nb,Blue,2001\nb,Blue,\nz,Grey,1\n"
    done, notes = noted(corpus, folder, metadata=write(tmp_path / "t.csv", rows), name_pattern="c {n}")
    assert fields(corpus) == {
        "a.conllu": {"year": 1997},
        "b.conllu": PARTIES["b.conllu"],
        "c 1.conllu": {"n": 1},
    }
    assert done.skipped == 1
    assert "'party' as 'Red' and, in line 3, as 'Green'" in notes
    assert "matches no document: 1, namely 'z'" in notes
    assert "no row of t.csv: 1, namely 'c 1.conllu'" in notes
    assert "name pattern: 2, namely 'a.conllu', 'b.conllu'" in notes


def test_a_name_that_recurs_needs_its_folder_or_its_file(corpus, tmp_path):
    write(tmp_path / "t/x/1.conllu", document("p", 1))
    write(tmp_path / "t/y/1.conllu", document("p", 2))
    write(tmp_path / "t/y/2.conllu", document("p", 3))
    done, notes = noted(corpus, tmp_path / "t", metadata={"1": {"n": 0}})
    assert (done.skipped, done.fields_updated) == (1, 0)
    assert "fits several documents" in notes
    store(corpus, metadata=[{"folder": "x", "file": "1", "n": 1}, {"folder": "y", "file": "1", "n": 2}])
    store(corpus, metadata=[{"file": "2.conllu", "id": "p", "n": 3}])
    assert [row["n"] for _, row in sorted(fields(corpus).items())] == [1, 2, 3]


def test_figures_that_match_by_chance_are_no_key(corpus, tmp_path):
    store(corpus, write(tmp_path / "all.conllu", document(1, 1), document(2, 2)))
    with pytest.raises(CtxdbError, match="No column"):
        store(corpus, metadata=[{"id": 8, "stars": 1}, {"id": 9, "stars": 2}])
    store(corpus, metadata=[{"stars": 1, "id": 2}, {"stars": 2, "id": 9}])
    assert fields(corpus) == {"all.conllu#1": {}, "all.conllu#2": {"stars": 1}}


def test_a_table_in_the_folder_is_never_text(corpus, folder, tmp_path):
    path = write(folder / "about.csv", "file,title\na,The first of all the long speeches\n")
    store(corpus, folder, metadata=path)
    assert store(corpus, folder).skipped == store(corpus, folder.rename(tmp_path / "moved")).skipped == 0
    assert names(corpus) == ["a.conllu", "b.conllu"]


def test_again_changes_nothing_and_paths_limit_it(corpus, folder, parties):
    store(corpus, folder)
    assert store(corpus, folder / "a.conllu", metadata=parties).fields_updated == 1
    assert store(corpus, folder, metadata=parties).fields_updated == 1
    state = "SELECT s::text, d.xmin::text FROM stored_state s, stored_documents d"
    before = table(corpus, state)
    assert store(corpus, folder, metadata=parties).fields_updated == 0
    assert table(corpus, state) == before


def test_a_table_wins_over_a_pattern_and_that_over_the_record(corpus, tmp_path):
    path = write(tmp_path / "all.conllu", document("x-1990", 1, year=1980))

    def year(**options):
        assert store(corpus, path, **options).changed == 0
        return fields(corpus)["x-1990"]

    assert year(metadata={"x-1990": {"year": 2000}}) == {"year": 2000}
    assert year(name_pattern="x-{year}") == {"year": 2000}
    assert year(metadata={"x-1990": {"Year": 2001}}) == {"year": 2001}
    assert year(metadata={"x-1990": {"year": None}, "other": {"year": 1}}) == {"year": 1990}
    assert year(metadata={"x-1990": {"year": None}}) == {"year": 1980}


def test_fields_outlast_moves_replacement_and_their_original(corpus, folder, parties, tmp_path):
    store(corpus, folder, metadata=parties)
    folder = folder.rename(tmp_path / "moved")
    for options in ({}, {"replace": True}):
        done = store(corpus, folder, **options)
        assert (done.documents, done.changed, fields(corpus)) == (0, 0, PARTIES)
    write(folder / "a.conllu", sentence(1), sentence(3))
    assert store(corpus, folder, replace=True).replaced == 1
    assert (fields(corpus), numbers(corpus)) == (PARTIES, [1, 2, 3])
    shutil.copy(folder / "b.conllu", folder / "c.conllu")
    store(corpus, folder)
    corpus.remove(folder / "b.conllu")
    assert fields(corpus)["c.conllu"] == PARTIES["b.conllu"]
    corpus.remove(where="party=Blue")
    assert not leaks(corpus, "Blue")


def test_added_records_take_the_fields_of_their_file_but_not_of_a_record(corpus, tmp_path):
    path = write(tmp_path / "Red 1997.conllu", document("first", 1))
    store(corpus, path, name_pattern="{party} {year}", metadata={"first": {"n": 1}})
    write(path, document("first", 1), document("second", 2))
    assert store(corpus, path).changed == 0
    assert fields(corpus) == {"first": PARTIES["a.conllu"] | {"n": 1}, "second": PARTIES["a.conllu"]}


def test_members_of_an_archive_and_copies_have_rows(corpus, folder, parties, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("x/a.conllu", sentence(1))
    store(corpus, tmp_path / "all.zip", metadata=parties, name_pattern="{set}/{}.conllu")
    with zipfile.ZipFile(tmp_path / "all.zip", "a") as archive:
        archive.writestr("y/a.conllu", sentence(3))
    store(corpus, tmp_path / "all.zip", write(tmp_path / "original.conllu", sentence(2)))
    store(corpus, folder / "b.conllu", metadata=parties)
    assert fields(corpus) == {
        "all.zip/x/a.conllu": PARTIES["a.conllu"] | {"set": "x"},
        "all.zip/y/a.conllu": {},
        "original.conllu": PARTIES["b.conllu"],
    }


def test_a_reader_sees_new_values_and_the_build_stays(corpus, folder, parties, run):
    def red():
        return [row.document for row in corpus.examples("[upos='VERB']", cql=True, where="party=Red")]

    corpus.ingest(folder, metadata=parties)
    built = table(corpus, "SELECT built_at FROM built_state")
    assert red() == ["a.conllu"]
    write(parties, "file,party\na,Blue\nb,Red\n")
    for paths in ([], [folder]):
        assert run("ingest", *paths, "--metadata", parties, "--corpus", corpus.name).status == 0
        assert red() == ["b.conllu"]
        assert corpus.status()[0].up_to_date
    (folder / "b.conllu").rename(folder / "c.conllu")
    corpus.ingest(folder)
    assert red() == ["c.conllu"]
    assert table(corpus, "SELECT built_at FROM built_state") == built


def test_a_record_may_have_the_name_of_its_file(corpus, parties, tmp_path):
    write(tmp_path / "t/a.conllu", document("a", 1))
    write(tmp_path / "t/b.conllu", document("b", 2), document("c", 3))
    assert store(corpus, tmp_path / "t", metadata=parties).skipped == 0
    assert fields(corpus) == {
        "a.conllu#a": PARTIES["a.conllu"],
        "b.conllu#b": PARTIES["b.conllu"],
        "b.conllu#c": {},
    }


def test_a_document_of_an_earlier_reader_is_still_recognised(corpus, tmp_path):
    path = write(tmp_path / "a.conllu", document("first", 1, year=1980))
    store(corpus, path, metadata=PARTIES)
    corpus.sql("UPDATE stored_documents SET fingerprint = '', digest = 'other'", write=True)
    done = store(
        corpus,
        write(tmp_path / "b.conllu", path.read_text(), document("second", 2)),
        write(path, sentence(3)),
    )
    assert (done.documents, done.changed, numbers(corpus)) == (2, 0, [1, 2, 3])
    assert fields(corpus)["first"] == PARTIES["a.conllu"]
