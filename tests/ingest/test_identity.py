"""Nothing lost, nothing doubled: what counts as known, changed, moved or a copy."""

import json
import os
import shutil
import sys
import zipfile
from contextlib import nullcontext
from itertools import pairwise

import pytest

from ctxdb.ingest import batches
from ctxdb.ingest import run as ingesting
from ctxdb.notes import collect_notes
from ctxdb.read import limits
from tests.storing import document, names, numbers, sentence, store, table, write


@pytest.fixture
def a(tmp_path):
    return write(tmp_path / "a.conllu", document(1, 1), document(2, 2))


@pytest.fixture
def b(tmp_path):
    return write(tmp_path / "b.conllu", document(1, 3), document(2, 4))


def test_the_same_ingest_again_reads_nothing_and_changes_nothing(corpus, a, b, tmp_path, monkeypatch):
    corpus.ingest(tmp_path)
    state = "SELECT s::text, built_at, d.xmin::text FROM stored_state s, built_state, stored_documents d"
    before = table(corpus, state)
    monkeypatch.setattr(ingesting, "read_file", None)
    (again,) = corpus.ingest([tmp_path, a])
    assert (again.documents, again.already_stored) == (0, 4)
    assert table(corpus, state) == before


def test_ids_recur_across_and_within_files(corpus, a, b, tmp_path):
    c = write(tmp_path / "c.conllu", document(1, 5), document(1, 6), document(1, 5))
    assert store(corpus, a, b, c, replace=True).documents == 7
    write(c, document(1, 7), document(1, 5), document(1, 6), document(1, 5))
    done = store(corpus, a, b, c, replace=True)
    assert (done.documents, done.replaced) == (1, 0)
    assert numbers(corpus) == [1, 2, 3, 4, 5, 5, 6, 7]


def test_a_changed_document_is_replaced_only_when_asked(corpus, a, run):
    store(corpus, a)
    write(a, document(1, 9), document(2, 2), document(3, 3))
    for _ in range(2):
        done = run("ingest", a, "--no-build", "--corpus", corpus.name)
        assert done.status == 1
        assert "a.conllu, line 1: a.conllu#1 has changed" in done.err
        assert "--replace" in done.err
        assert numbers(corpus) == [1, 2, 3]
    assert run("ingest", a, "--no-build", "--replace", "--corpus", corpus.name).status == 0
    assert numbers(corpus) == [2, 3, 9]
    assert not table(corpus, "SELECT id FROM stored_lexemes WHERE form = 'kind1'")


def test_changed_metadata_is_a_change(corpus, a):
    store(corpus, a)
    write(a, document(1, 1, year=2020), document(2, 2))
    assert store(corpus, a).changed == 1


def test_what_leaves_a_file_stays_stored_and_is_mentioned(corpus, a):
    store(corpus, a)
    write(a, document(2, 2))
    with collect_notes() as notes:
        store(corpus, a, replace=True)
    assert numbers(corpus) == [1, 2]
    assert "no longer holds: 1, as in a.conllu" in notes[0]


def test_a_long_document_that_shrinks_loses_its_last_parts(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PART_SENTENCES", 2)
    path = write(tmp_path / "long.conllu", *map(sentence, range(8)))
    assert store(corpus, path).documents == 4
    write(path, *map(sentence, [0, 1, 7]))
    assert store(corpus, path, replace=True).replaced == 1
    assert numbers(corpus) == [0, 1, 7]


def test_a_moved_file_takes_its_new_name(corpus, a, tmp_path):
    store(corpus, a)
    (tmp_path / "new").mkdir()
    moved = a.rename(tmp_path / "new" / "z.conllu")
    assert store(corpus, moved).already_stored == 2
    assert table(corpus, "SELECT name, source, metadata ->> 'folder' FROM documents") == [
        (f"z.conllu#{record}", str(moved), "new") for record in (1, 2)
    ]


def test_a_move_is_finished_after_an_interruption(corpus, a, tmp_path, monkeypatch):
    store(corpus, a)
    a.rename(tmp_path / "z.conllu")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ingesting, "read_file", lambda *_: 1 / 0)
        store(corpus, tmp_path)
    store(corpus, tmp_path)
    assert names(corpus) == ["z.conllu#1", "z.conllu#2"]


def test_swapped_files(corpus, a, b, tmp_path):
    store(corpus, tmp_path)
    was_a, was_b = a.read_text(), b.read_text()
    write(a, was_b), write(b, was_a)
    done = store(corpus, tmp_path, replace=True)
    assert (done.documents, done.already_stored) == (0, 4)
    assert corpus.remove(a)[0].documents == 2
    assert numbers(corpus) == [1, 2]


@pytest.mark.parametrize("with_ids", [True, False])
@pytest.mark.parametrize("appended", [[], [3]])
def test_a_rotated_log(with_ids, appended, corpus, tmp_path):
    def log(name, *held):
        write(tmp_path / name, *(document(place if with_ids else None, n) for place, n in enumerate(held)))

    log("log.conllu", 1, 2)
    store(corpus, tmp_path)
    log("old.conllu", 1, 2, *appended)
    log("log.conllu", 4, 5)
    done = store(corpus, tmp_path)
    assert (done.changed, done.already_stored) == (0, 2)
    assert numbers(corpus) == [1, 2, *appended, 4, 5]


def test_a_file_that_is_moved_and_extended(corpus, a, tmp_path):
    store(corpus, a)
    write(tmp_path / "z.conllu", a.read_text(), document(1, 3))
    a.unlink()
    assert store(corpus, tmp_path).documents == 1
    assert numbers(corpus) == [1, 2, 3]


def test_a_file_moved_over_another_deletes_nothing(corpus, a, b):
    store(corpus, a, b)
    a.replace(b)
    with collect_notes() as notes:
        store(corpus, b, replace=True)
    assert numbers(corpus) == [1, 2, 3, 4]
    assert "(overwritten)" in notes[0]
    corpus.remove(f"{b} (overwritten)")
    assert numbers(corpus) == [1, 2]


def test_a_copy_is_not_stored_twice(corpus, a, tmp_path):
    shutil.copy(a, tmp_path / "copy.conllu")
    for stored in (2, 0):
        with collect_notes() as notes:
            done = store(corpus, tmp_path)
        assert (done.documents, done.already_stored) == (stored, 4 - stored)
        assert "copy.conllu" in notes[0]
    write(a, a.read_text(), document(3, 3))
    shutil.copy(a, tmp_path / "copy.conllu")
    store(corpus, tmp_path / "copy.conllu", a)
    assert numbers(corpus) == [1, 2, 3]


def test_a_copy_supplies_what_its_original_lacks(corpus, a, tmp_path):
    store(corpus, a)
    corpus.remove("a.conllu#2")
    done = store(corpus, shutil.copy(a, tmp_path / "copy.conllu"))
    assert (done.documents, done.already_stored) == (1, 1)
    assert store(corpus, tmp_path).documents == 0
    assert numbers(corpus) == [1, 2]


def test_members_of_an_archive_that_is_packed_again(corpus, tmp_path):
    for folder, held in (("old", [1, 1, 2]), ("new", [1, 1, 2, 3])):
        with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
            for place, number in enumerate(held):
                archive.writestr(f"{folder}/{place}.conllu", sentence(number))
        store(corpus, tmp_path)
        assert numbers(corpus) == held
        assert names(corpus) == [f"all.zip/{folder}/{place}.conllu" for place in range(len(held))]


def test_naming_the_id_field_later_doubles_nothing(corpus, tmp_path):
    path = write(tmp_path / "posts.jsonl", json.dumps({"post": 7, "text": "Dogs bark."}))
    store(corpus, path)
    assert store(corpus, path, id_field="post").documents == 0
    assert table(corpus, "SELECT record FROM documents") == [("7",)]


def test_a_file_name_that_is_not_unicode(corpus, a, tmp_path):
    # Only Linux allows such a name.
    odd = a.rename(tmp_path / (os.fsdecode(b"caf\xe9.conllu") if sys.platform == "linux" else "caf.conllu"))
    write(tmp_path / "z.conllu", document(1, 1), document(2, 3))
    for _ in range(2):
        store(corpus, tmp_path)
        assert numbers(corpus) == [1, 1, 2, 3]
    assert corpus.remove(odd)[0].documents == 2


@pytest.mark.parametrize("record", [None, 7])
def test_equal_records_are_separate_documents(corpus, tmp_path, record):
    path = write(tmp_path / "a.conllu", *[document(record, 1)] * 5, document(record, 2))
    done = store(corpus, path)
    assert (done.documents, done.already_stored) == (6, 0)
    assert store(corpus, path, replace=True).documents == 0
    write(path, path.read_text(), document(record, 1))
    done = store(corpus, path)
    assert (done.documents, done.changed) == (1, 0)
    assert numbers(corpus) == [1] * 6 + [2]


def test_equal_strings_are_separate_documents(corpus):
    assert [store(corpus, texts=["Yes, it was."] * times).documents for times in (3, 3, 4)] == [3, 0, 1]


def test_replace_mends_a_file_that_was_read_with_the_wrong_options(corpus, tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(
        "text\nWe flew to Łódź today.\nWe flew to Łódź today.\nDogs bark.\n".encode("iso-8859-2")
    )
    store(corpus, path, encoding="latin-1")
    done = store(corpus, path, encoding="iso-8859-2")
    assert (done.documents, done.changed) == (0, 2)
    assert store(corpus, path, encoding="iso-8859-2", replace=True).replaced == 2
    assert table(corpus, "SELECT text FROM sentences") == [
        ("Dogs bark.",),
        *[("We flew to Łódź today.",)] * 2,
    ]


def test_two_columns_of_a_table_are_two_texts(corpus, tmp_path):
    path = write(tmp_path / "a.csv", "liked,disliked\nThe food was good.,The service was slow.\n")
    assert [store(corpus, path, text_field=name).documents for name in ("liked", "disliked")] == [1, 1]


@pytest.mark.parametrize("one_document", [True, False])
def test_progress_follows_what_is_stored(corpus, tmp_path, monkeypatch, one_document):
    held = map(sentence, range(100)) if one_document else (document(n, n) for n in range(100))
    path, shares = write(tmp_path / "a.conllu", *held), []
    report = nullcontext(lambda done, _: shares.append(done / path.stat().st_size))
    monkeypatch.setattr(ingesting, "progress", lambda *_: report)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 200)
    store(corpus, path, workers=1)
    assert shares[-1] == pytest.approx(1)
    assert all(0 <= later - earlier < 0.2 for earlier, later in pairwise([0, *shares]))
