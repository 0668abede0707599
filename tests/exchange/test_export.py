import gzip
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from ctxdb import CtxdbError, NotFoundError
from ctxdb.export import streams
from ctxdb.export.synonyms import rule, synonymous
from ctxdb.lexicon.kinship import opposed

READERS = {
    "t.csv": pd.read_csv,
    "T.CSV.GZ": lambda path: pd.read_csv(path, compression="gzip"),
    "t.tsv.xz": pd.read_table,
    "t.txt.bz2": pd.read_table,
    "t.json": pd.read_json,
    "t.jsonl": lambda path: pd.read_json(path, lines=True),
}


@pytest.mark.parametrize("name", READERS)
def test_triples_are_the_views_in_every_format(small, triples, tmp_path, monkeypatch, name):
    monkeypatch.setattr(streams, "PAGE", 7)
    (done,) = small.export("triples", tmp_path / name)
    read, expected = sorted(READERS[name](tmp_path / name).itertuples(index=False)), triples(small)
    assert done.rows == len(expected)
    assert [row[:6] for row in read] == [row[:6] for row in expected]
    assert [row[6] for row in read] == pytest.approx([row[6] for row in expected], abs=1e-6)


def test_without_a_file_the_export_is_the_output(small, run):
    found = run("export", "triples", "--min-count", 3, "--format", "json", "--corpus", small.name)
    assert [(row["word"], row["relation"], row["context"], row["count"]) for row in found.rows] == [
        ("charge", "obj", "fee", 3),
        ("fee", "obj_of", "charge", 3),
    ]
    assert run("export", "triples", "--min-count", 9, "--format", "json", "--corpus", small.name).rows == []


def test_a_formula_stays_text(made, tmp_path):
    corpus = made(odd=["=SUM(A1)/=sum(a1)/NOUN/2/nsubj @home/@home/VERB/0/root"])
    corpus.export("triples", tmp_path / "t.csv")
    assert list(pd.read_csv(tmp_path / "t.csv").word) == ["'=sum(a1)", "'@home"]
    corpus.export("triples", tmp_path / "t.json")
    assert json.loads((tmp_path / "t.json").read_text())[0]["word"] == "=sum(a1)"


def test_gensim_and_numpy_read_the_same_vectors(news, tmp_path):
    for name in ("v.txt", "v.bin", "v.npz"):
        news.export("vectors", tmp_path / name, min_count=20)
    arrays = np.load(tmp_path / "v.npz", allow_pickle=False)
    for name in ("v.txt", "v.bin"):
        read = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name == "v.bin")
        assert read.index_to_key == arrays["keys"].tolist()
        np.testing.assert_allclose(read.vectors, arrays["vectors"], atol=1e-6)
    assert (np.diff(arrays["counts"]) <= 0).all() and arrays["counts"].min() >= 20
    assert "fall/v" in dict(read.most_similar("rise/v"))


def test_bare_keys_are_distinct_and_have_no_space(news, tmp_path):
    news.export("vectors", tmp_path / "v.vec.gz", bare=True, space="topic")
    read = KeyedVectors.load_word2vec_format(str(tmp_path / "v.vec.gz"))
    assert None not in read.index_to_key and {"price", "set_up"} <= set(read.index_to_key)
    np.testing.assert_allclose(np.linalg.norm(read.vectors, axis=1), 1, atol=1e-4)


def test_the_thesaurus_is_what_similar_gives(news, tmp_path):
    news.export("thesaurus", tmp_path / "t.tsv", top=3, min_count=200)
    table = pd.read_table(tmp_path / "t.tsv").query("word == 'price' and pos == 'n'")
    assert list(table.neighbour) == [row.word for row in news.similar("price", pos="n", top=3)]


def test_synonyms_are_mutual_and_never_opposites(news, run):
    lines = run("export", "synonyms", "--corpus", news.name).out.splitlines()
    pairs = {
        (word, other)
        for word, others in (line.split(" => ") for line in lines)
        for other in others.split(", ")
    }
    assert any(word != other for word, other in pairs)
    assert pairs == {(other, word) for word, other in pairs}
    assert not pairs & {("buy", "sell"), ("rise", "fall"), ("high", "low")}


def test_synonyms_share_their_main_sense():
    assert synonymous("car", "automobile", "n")
    assert not synonymous("car", "gondola", "n")


@pytest.mark.parametrize(
    "pair",
    ["increase decrease v", "increase diminish v", "hot cold a", "hot icy a", "legal illegal a"],
)
def test_opposites_are_wider_than_antonyms(pair):
    word, other, pos = pair.split()
    assert opposed(word, other, pos) and opposed(other, word, pos)


@given(st.lists(st.text("ab,=>#\\", min_size=1), min_size=2, max_size=4))
def test_a_rule_is_read_back_by_solrs_escapes(words):
    line = rule(words[0], words[1:]).rstrip("\n")
    terms = re.findall(r"(?:\\.|[^\\,=# ])+", line.replace(" => ", " ", 1))
    assert [re.sub(r"\\(.)", r"\1", term) for term in terms] == [words[0], *words]


def test_a_file_is_replaced_only_when_asked(small, run, tmp_path):
    path = tmp_path / "t.tsv"
    path.write_text("mine")
    found = run("export", "triples", path, "--corpus", small.name)
    assert (found.status, path.read_text()) == (1, "mine") and "--overwrite" in found.err
    found = run("export", "triples", path, "--overwrite", "--format", "json", "--corpus", small.name)
    assert found.rows[0]["rows"] == len(path.read_text().splitlines()) - 1


def test_a_failure_leaves_the_old_file_and_nothing_else(small, tmp_path):
    path = tmp_path / "v.txt"
    path.write_text("mine")
    with pytest.raises(NotFoundError, match="common enough"):
        small.export("vectors", path, overwrite=True, min_count=1000)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    path = tmp_path / "t.gz"
    with pytest.raises(CtxdbError, match="exists"), streams.new_file(path, overwrite=False):
        path.write_bytes(gzip.compress(b"mine"))
    assert [gzip.decompress(each.read_bytes()) for each in tmp_path.iterdir()] == [b"mine"]


def test_a_notebooks_output_takes_an_export(small, monkeypatch):
    monkeypatch.setattr("sys.stdout", shown := io.StringIO())
    small.export("triples", min_count=3)
    assert shown.getvalue().splitlines()[1].startswith("charge\tv\tobj\tfee")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["triples", "t.xlsx"], 2, ".csv"),
        (["vectors", "v.npz.gz"], 2, "NumPy"),
        (["vectors", "--format", "csv"], 2, ".npz"),
        (["triples", "--where", "year=2020"], 2, "for conllu"),
        (["triples", "missing/t.csv"], 1, "folder"),
        (["triples", ".", "--overwrite"], 1, "folder"),
    ],
)
def test_mistakes_are_named(small, run, tmp_path, monkeypatch, arguments, status, said):
    monkeypatch.chdir(tmp_path)
    found = run("export", *arguments, "--corpus", small.name)
    assert found.status == status and said in found.err
    assert not list(tmp_path.iterdir())
