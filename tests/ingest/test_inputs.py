"""Each kind of input, from the command or the Python object to the stored corpus."""

import csv
import io
import json
import math
import os
import subprocess
import sys

import numpy as np
import pytest

import ctxdb
from ctxdb.downloads import spacy_model
from ctxdb.ingest import batches
from ctxdb.parse.parser import load_parser
from ctxdb.parse.stock import load_pipeline
from tests.storing import INPUTS, PATIENCE, administer, names, parses, store, table, triples, write

CLEAN = INPUTS / "text" / "clean.txt"
PARAGRAPHS = CLEAN.read_text(encoding="utf-8").strip().split("\n\n")


def files(folder):
    return pytest.mark.parametrize("path", sorted((INPUTS / folder).iterdir()), ids=lambda path: path.name)


@pytest.fixture(scope="module")
def clean(new_corpus):
    corpus = new_corpus()
    corpus.ingest(CLEAN)
    assert ("charge", "v", "obj", "battery", "n", 1) in triples(corpus)
    return triples(corpus)


@pytest.fixture(scope="module")
def clean_parsed(new_corpus):
    corpus = new_corpus()
    corpus.ingest(INPUTS / "parsed" / "clean.conllu")
    return triples(corpus)


@pytest.fixture
def ingest(run, corpus):
    return lambda *given, **more: run("ingest", *given, "--corpus", corpus.name, "--format", "json", **more)


@files("text")
def test_text_files_give_the_clean_triples(path, ingest, corpus, clean):
    done = ingest(path)
    assert (done.status, done.rows[0]["documents"]) == (0, 1)
    assert triples(corpus) == clean


@files("records")
def test_records_give_three_documents_and_the_clean_triples(path, ingest, corpus, clean):
    done = ingest(path)
    assert (done.status, done.rows[0]["documents"]) == (0, 3)
    assert triples(corpus) == clean


def test_awkward_files_give_whole_sentences_of_plain_words(ingest, corpus):
    counts = {
        "tweets.txt": 4,
        "sup.html": 2,
        "report_with_table.pdf": 3,
        "columns_by_rows.pdf": 4,
        "gut.txt": 1,
    }
    counts |= {"markup_in_field.jsonl": 3, "sub.srt": 3, "tei.xml": 1, "mbox": 1}
    assert ingest(*(INPUTS / "misread" / name for name in counts), "--no-build").status == 0
    stored = "SELECT metadata ->> 'file', count(*) FROM documents d JOIN sentences s ON s.document_id = d.id"
    assert dict(table(corpus, f"{stored} GROUP BY 1")) == counts
    assert not table(corpus, "SELECT text FROM sentences WHERE text ~ '[_<>=0-9]'")


@files("parsed")
def test_parsed_files(path, ingest, corpus, clean_parsed):
    assert ingest(path).status == 0
    (status,) = corpus.status()
    assert (status.sentences, status.tokens, status.up_to_date) == (3, 20, True)
    assert triples(corpus) == clean_parsed
    assert {(word, relation, context) for word, _, relation, context, *_ in clean_parsed} >= {
        ("charge", "obj", "fee"),
        ("impose", "obj", "tax"),
        ("impose", "subj", "council"),
        ("impose", "pp_on", "import"),
        ("give up", "obj", "key"),
        ("key", "mod", "old"),
    }


@pytest.mark.parametrize("name", ["head-out-of-range.conllu", "cut-short.jsonl"])
def test_a_bad_record_is_reported_each_time_and_the_rest_is_stored_once(name, ingest, corpus):
    for _ in range(2):
        done = ingest(INPUTS / "bad" / name, "--no-build")
        assert (done.status, done.rows[0]["skipped"]) == (1, 1)
        assert f"{name}, line " in done.err
        assert corpus.status()[0].sentences == 2


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two-text-columns.csv", ["question", "answer", "--text-field"]),
        ("picture.txt", ["not text"]),
        ("missing.txt", ["missing.txt", "Check the path"]),
    ],
)
def test_a_refused_file_leaves_no_corpus(name, words, ingest, corpus):
    done = ingest(INPUTS / "bad" / name)
    assert done.status == 1
    assert all(word in done.err for word in words)
    assert corpus.name not in corpus.store.corpora()


def test_awkward_tokens(ingest, corpus, run):
    done = ingest(INPUTS / "odd" / "awkward-tokens.jsonl")
    assert (done.status, done.rows[0]["documents"]) == (0, 6)
    texts = [text for (text,) in table(corpus, "SELECT text FROM sentences")]
    assert r"The file C:\new holds \N and \. and \200 as text." in " ".join(texts)
    scores = table(corpus, "SELECT pmi FROM triples UNION ALL SELECT similarity FROM neighbours")
    assert scores
    assert all(math.isfinite(score) for (score,) in scores)
    asked = ("sql", "SELECT text FROM sentences", "--corpus", corpus.name)
    cells = [row[0] for row in csv.reader(io.StringIO(run(*asked, "--format", "csv").out))]
    assert any(cell.startswith("'=SUM(A1:A9)") for cell in cells)
    assert "[bold red]markup[/]" in run(*asked).out


def test_a_vertical_file_is_parsed_with_its_own_tokens(ingest, corpus):
    assert ingest(INPUTS / "odd" / "hashtags-and-glue.vert", "--no-build").rows[0]["documents"] == 2
    corpus.build(space="window")
    forms = [row.form for row in corpus.sql("SELECT form FROM tokens ORDER BY sentence_id, position")]
    assert forms == ["#nlp", "fans", "love", "dogs", ",", "really", "Cats", "chase", "mice"]
    assert table(corpus, "SELECT text FROM sentences")[0] == ("#nlp fans love dogs, really",)
    pairs = table(corpus, "SELECT word, context FROM components")
    assert ("love", "dog") in pairs
    assert ("dog", "cat") not in pairs


def test_a_treebank_as_it_is_published(tmp_path, ingest, corpus):
    rows = """\
        # newdoc id = weblog-1
        # sent_id = weblog-1-0001
        # newpar id = weblog-1-p1
        # text = I can't see New York.
        1|I|I|PRON|PRP|Case=Nom|4|nsubj|4:nsubj|_
        2-3|can't|_|_|_|_|_|_|_|_
        2|ca|can|AUX|MD|VerbForm=Fin|4|aux|4:aux|_
        3|n't|not|PART|RB|_|4|advmod|4:advmod|_
        4|see|_|VERB|VB|VerbForm=Inf|0|root|0:root|_
        4.1|saw|see|VERB|VBD|_|_|_|4:conj|CopyOf=4
        5|New York|New York|PROPN|NNP|Number=Sing|4|obj|4:obj|SpaceAfter=No
        6|.|.|PUNCT|.|_|4|punct|4:punct|_
        """
    path = write(
        tmp_path / "dev.conllu", *(f"{row.strip()}\n".replace("|", "\t") for row in rows.split("\n"))
    )
    assert ingest(path).status == 0
    assert table(corpus, "SELECT name, model, scheme, tokens FROM documents") == [
        ("weblog-1", "given", "ud", 6)
    ]
    assert table(corpus, "SELECT text FROM sentences") == [("I can't see New York.",)]
    assert table(corpus, "SELECT features FROM parses WHERE position = 1") == [("Case=Nom",)]
    assert ("see", "v", "obj", "new york", "p", 1) in triples(corpus)


def test_a_folder_reports_other_kinds_and_other_languages(tmp_path, ingest, corpus):
    write(tmp_path / "in" / "2020" / "a.txt", PARAGRAPHS[0])
    write(
        tmp_path / "in" / "b.txt",
        "Die Stadt erhebt eine neue Steuer von allen Besuchern, die am Hafen parken.",
    )
    write(tmp_path / "in" / "c.png", "x")
    done = ingest(tmp_path / "in", "--no-build")
    assert done.status == 1
    assert "German" in done.err
    assert ".png (1)" in done.err
    assert table(corpus, "SELECT name, metadata ->> 'folder' FROM documents") == [("2020/a.txt", "in/2020")]


def test_standard_input(ingest, corpus, clean):
    records = (INPUTS / "records" / "clean.jsonl").read_text(encoding="utf-8")
    assert ingest("-", stdin=records).rows[0]["documents"] == 3
    assert triples(corpus) == clean
    assert ingest("-", stdin=records).rows[0]["already_stored"] == 3
    other = ingest("-", "--no-build", "--replace", stdin='{"id": 1, "text": "Dogs bark."}')
    assert (other.status, other.rows[0]["documents"], other.rows[0]["replaced"]) == (0, 1, 0)
    assert "--id-field" in other.err


@pytest.mark.parametrize("stream_first", [True, False])
def test_a_file_and_the_same_through_a_pipe_are_stored_once(stream_first, ingest, corpus):
    for path in (CLEAN, INPUTS / "records" / "clean.csv"):
        order = ("-", path, "-") if stream_first else (path, "-", path)
        for given in order:
            kind = "csv" if path.suffix == ".csv" else "text"
            assert ingest(given, "--no-build", "--kind", kind, stdin=path.read_text("utf-8")).status == 0
    assert names(corpus) == ["clean.csv#0", "clean.csv#1", "clean.csv#2", "clean.txt"]


def test_rows_of_a_query(url, ingest, corpus, clean):
    posts = f"public.posts_{corpus.name}"
    administer(url, f"CREATE TABLE {posts} (post int, body text, day date)")
    for post, body in enumerate(PARAGRAPHS):
        administer(url, f"INSERT INTO {posts} VALUES ({post}, $${body}$$, date '2020-01-01' + {post})")
    everything = ("--from-query", f"SELECT * FROM {posts} WHERE body LIKE '%';", "--id-field", "post")
    assert ingest("--from-query", f"SELECT * FROM {posts} WHERE post = 0", "--id-field", "post").status == 0
    assert ingest(*everything).rows[0]["documents"] == 2
    assert triples(corpus) == clean
    assert table(corpus, "SELECT record, metadata ->> 'day' FROM documents")[2] == ("2", "2020-01-03")
    administer(url, f"UPDATE {posts} SET body = 'Dogs bark.' WHERE post = 0")
    assert ingest(*everything, "--no-build").rows[0]["changed"] == 1
    assert ingest(*everything, "--no-build", "--replace").rows[0]["replaced"] == 1
    for query, said in ((f"DELETE FROM {posts}", "syntax"), ("SELECT * FROM nowhere", "nowhere")):
        done = ingest("--from-query", query)
        assert done.status == 1
        assert said in done.err
    corpus.sql("CREATE TABLE mine AS SELECT 'Cats chase mice.' AS text", write=True)
    assert ingest("--from-query", "TABLE mine", "--no-build").rows[0]["documents"] == 1


def test_strings_records_and_docs(corpus, clean):
    nlp = load_pipeline("en_core_web_sm", spacy_model("en_core_web_sm"))
    texts = [
        PARAGRAPHS[0],
        None,
        {"body": PARAGRAPHS[1], "year": np.int64(2020)},
        nlp(PARAGRAPHS[2]),
        nlp(""),
    ]
    assert corpus.ingest(texts=iter(texts))[0].documents == 3
    assert triples(corpus) == clean
    assert table(corpus, "SELECT name, metadata::text, scheme FROM documents") == [
        ("python#1", "{}", "spacy"),
        ("python#3", '{"year": 2020}', "spacy"),
        ("python#4", "{}", "spacy"),
    ]
    assert store(corpus, texts=texts).already_stored == 3
    assert corpus.ingest(texts[3], build=False)[0].already_stored == 1
    assert store(corpus, texts=nlp("A nul \0 spoils nothing.")).documents == 1
    for wrong, said in (([7], "int"), ([nlp.make_doc("Dogs bark.")], "no dependency parse")):
        with pytest.raises(ctxdb.UsageError, match=said):
            store(corpus, texts=wrong)


def test_a_pandas_table_is_its_rows(corpus):
    import pandas as pd

    frame = pd.DataFrame({"id": [1, 2], "text": ["Dogs bark.", "Cats purr."]})
    assert store(corpus, texts=frame).documents == 2
    frame.loc[0, "text"] = "Dogs howl."
    assert store(corpus, texts=frame, id_field="id", replace=True).replaced == 1
    assert table(corpus, "SELECT text FROM sentences") == [("Cats purr.",), ("Dogs howl.",)]


def test_a_text_on_one_line_spans_batches_and_stays_one_paragraph(corpus, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1000)
    text = " ".join(PARAGRAPHS * 120)
    store(corpus, texts=[text], workers=1)
    stored = corpus.sql("SELECT text, opens_paragraph FROM sentences ORDER BY id")
    assert [row.text for row in stored] == load_parser().parse([text]).texts
    assert [row.opens_paragraph for row in stored] == [True] + [False] * (len(stored) - 1)
    assert len(table(corpus, "SELECT DISTINCT cmin::text FROM stored_sentences")) == 2


def test_a_script_without_a_main_guard_uses_workers(tmp_path, url, corpus, new_corpus):
    texts = [f"{paragraph} It cost {n} pounds." for n in range(4) for paragraph in PARAGRAPHS]
    path = write(tmp_path / "texts.jsonl", *(json.dumps({"text": text}) + "\n" for text in texts))
    script = f"""if True:
        import ctxdb, ctxdb.ingest.batches, psutil
        ctxdb.ingest.batches.BATCH_CHARACTERS = 100
        print(ctxdb.connect().ingest({str(path)!r}, workers=2, build=False)[0].documents)
        print(len(psutil.Process().children()))"""
    done = subprocess.run(
        [sys.executable, write(tmp_path / "script.py", script)],
        env={**os.environ, "CTXDB_URL": url, "CTXDB_CORPUS": corpus.name},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.stdout.split(), done.stderr) == (["12", "0"], "")
    assert sum(map(len, texts)) < batches.BATCH_CHARACTERS
    store(in_one_batch := new_corpus(), path)
    assert parses(corpus) == parses(in_one_batch)
