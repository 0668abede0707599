"""A corpus as the first release stored it: it opens whole, and its files are still recognised."""

import lzma
import re
import shutil
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.ingest.fingerprints import fingerprint
from ctxdb.notes import collect_notes
from ctxdb.read.markup import plain_paragraphs
from tests.storing import administer, leaks, names, store, table

FIXTURE = Path(__file__).parents[1] / "format_0001"
DOCUMENTS = 31
STRING = "The jury &amp; the judge agreed.<br />Nobody appealed."
APPENDED = {
    "dups.csv": "The soup was cold.\n",
    "quote.tsv": "6\tThe soup was cold.\t2023\n",
    "unfinished.tsv": "6\t2006\tThe soup was cold.\n",
    "markup_in_field.jsonl": '{"text": "The soup was cold."}\n',
}


@pytest.fixture
def files(tmp_path):
    return shutil.copytree(FIXTURE / "files", tmp_path / "files")


@pytest.fixture
def old(url, corpus, files):
    dump = lzma.decompress((FIXTURE / "dump.sql.xz").read_bytes()).decode()
    administer(url, dump.replace("released_corpus", corpus.name).replace("'/files", f"'{files}"))
    return corpus


def everything(corpus):
    views = ("documents", "sentences", "parses", "mine")
    return [table(corpus, f"SELECT v::text FROM {view} v") for view in views]


def texts(corpus):
    query = """SELECT name, string_agg(text, '|' ORDER BY s.id)
        FROM documents d JOIN sentences s ON d.id = document_id GROUP BY name, d.id"""
    return table(corpus, query)


def append(path, text):
    with path.open("ab") as file:
        file.write(text.encode())


def test_it_is_read_as_it_is(old, tmp_path):
    with collect_notes() as notes:
        assert (old.status()[0].documents, old.status()[0].up_to_date) == (DOCUMENTS, False)
    assert "corpus.build()" in notes[0]
    assert ("charge", "fee") in table(old, "TABLE my_objects")
    old.export("conllu", tmp_path / "out.conllu", where=["file=dates.jsonl", "date<2020"])
    assert (tmp_path / "out.conllu").read_text().count("# text = ") == 1
    with pytest.raises(ctxdb.NotBuiltError, match=r"corpus\.build\(\)"):
        old.export("triples", tmp_path / "out.tsv")
    assert old.lemma() == []
    assert table(old, "TABLE ctxdb_version") == [("0001",)]


def test_the_migration_keeps_everything_and_its_readers(url, old):
    role = f"reader_{uuid4().hex}"
    administer(
        url,
        f"""CREATE ROLE {role} LOGIN PASSWORD 'secret'; GRANT USAGE ON SCHEMA {old.name} TO {role};
        GRANT SELECT ON ALL TABLES IN SCHEMA {old.name} TO {role}""",
    )
    before = everything(old)
    assert old.build()[0].up_to_date
    assert everything(old) == before
    assert ("charge", "fee") in table(old, "TABLE my_objects")
    with ctxdb.connect(make_conninfo(url, user=role, password="secret"), corpus=old.name) as reader:
        unreadable = """SELECT relname FROM pg_class WHERE relnamespace = current_schema::regnamespace
            AND relkind IN ('r', 'v') AND NOT has_table_privilege(oid, 'SELECT')"""
        assert table(reader, unreadable) == []
        assert reader.examples("bark", where="file=dates.jsonl")


def test_a_removal_is_by_date_and_leaves_nothing(old):
    assert old.remove(where="date>2024-07-01")[0].documents == 1
    assert [name for name in names(old) if name.startswith("dates")] == ["dates.jsonl#1", "dates.jsonl#2"]
    assert leaks(old, "barked") == []


def test_its_interrupted_removal_is_finished(url, old, files):
    administer(
        url,
        f"""DELETE FROM {old.name}.stored_documents WHERE name = 'dates.jsonl#3';
        UPDATE {old.name}.stored_state SET revision = revision + 1, removals = 1""",
    )
    store(old, files / "dups.csv")
    assert leaks(old, "barked") == []


def test_unchanged_files_and_strings_change_nothing(old, files):
    before = everything(old)
    for _ in range(2):
        done = store(old, *files.iterdir(), texts=[STRING])
        assert (done.documents, done.changed, done.skipped) == (0, 0, 1)  # one row is in French
    assert everything(old) == before


def test_moved_files_double_nothing(old, files):
    (files / "dups.csv").unlink()  # read again, it would give the equal rows that were left out
    moved = files.rename(files.with_name("moved"))
    done = store(old, *moved.iterdir())
    assert (done.documents, done.changed) == (0, 0)
    assert table(old, "SELECT DISTINCT metadata ->> 'folder' FROM documents WHERE name !~ 'dups|python'") == [
        ("moved",)
    ]


def test_appended_records_double_nothing(old, files):
    header = (files / "one_stray_byte.csv").read_bytes().splitlines()[0].decode().split(",")
    row = ",".join("The soup was cold." if name == "text" else "77" for name in header)
    for name, text in {**APPENDED, "one_stray_byte.csv": f"{row}\n"}.items():
        append(files / name, text)
    posts = files / "posts.json"
    posts.write_text(posts.read_text().replace("[{", '[{"text": "The soup was cold.", "by": "Di"}, {'))
    before = texts(old)
    done = store(old, *files.iterdir())
    assert done.changed == 0
    added = sorted(text for name, text in set(texts(old)) - set(before))
    assert added == ["The service was very slow."] * 4 + ["The soup was cold."] * 6
    append(files / "quote.tsv", "7\tThe tea was hot.\t2024\n")
    done = store(old, *files.iterdir())
    assert (done.documents, done.changed) == (1, 0)


def test_an_edit_is_still_a_change(old, files):
    append(files / "gut.txt", "\nShe left.\n")
    stray = files / "one_stray_byte.csv"
    stray.write_bytes(stray.read_bytes().replace(b"on day 3", b"on any day"))
    for _ in range(2):
        done = store(old, files / "gut.txt", stray)
        assert (done.documents, done.changed) == (0, 2)


@pytest.mark.parametrize("appended", [{}, APPENDED])
def test_replace_mends_what_was_misread(old, files, new_corpus, appended):
    old.remove("python#1")
    for name, text in appended.items():
        append(files / name, text)
    store(old, *files.iterdir(), replace=True)
    store(clean := new_corpus(), *files.iterdir())
    assert texts(old) == texts(clean)
    assert leaks(old, "cafÃ") == []
    assert store(old, *files.iterdir(), replace=True).documents == 0


def test_replace_keeps_the_records_that_a_file_has_lost(old, files):
    (files / "dups.csv").write_text("text\nThe food was very good.\n" + "The food was very good.\n")
    for _ in range(2):
        store(old, files / "dups.csv", replace=True)
    assert sorted(text for name, text in texts(old) if name.startswith("dups")) == [
        *["The food was very good."] * 2,
        "The service was very slow.",
    ]


@given(st.data())
def test_a_fingerprint_is_the_same_before_and_after_cleaning(data):
    pieces = ["Fees rose.", "<p>Dogs bark.</p>", "<br />", "&amp;", "&#65;", "_very_", "café", "didn’t", "\n"]
    pieces += ["[a link](https://example.org/a.html)", '<a href="x">here</a>', "well-\nknown", '"', "x < 3"]
    raw = " ".join(["The bank charged a fee.", *data.draw(st.lists(st.sampled_from(pieces), max_size=8))])
    misread = raw.encode().decode("cp1252")
    sentences = re.split(r"(?<=\d)(?=;)|(?<=\.) ", misread)  # a parser may end one inside an entity
    assert fingerprint(sentences, {"by": "Zoë"}) == fingerprint(plain_paragraphs(raw), {"by": "ZoÃ«"})
    assert fingerprint(sentences, {}) != fingerprint(plain_paragraphs(f"{raw} No."), {})


def test_texts_in_another_script_have_fingerprints_of_their_own():
    assert fingerprint(["Банк взял плату."], {}) != fingerprint(["Собаки лают ночью."], {})
