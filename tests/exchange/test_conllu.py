"""CoNLL-U that is exported ingests back to the same triples, and the `conllu` package reads it."""

import json
from pathlib import Path

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

INPUTS = Path(__file__).parents[1] / "inputs"
AWKWARD = [
    "_",
    "#",
    "# newdoc",
    "1-2",
    "1.1",
    "=SUM(A1)",
    "New York",
    "a|b",
    "SpaceAfter=No",
    '"',
    "\\",
    "é",
    "İ",
    "😀",
]
FORMS = st.sampled_from([*AWKWARD, "bank", "Fees", "by", "up", "be", ".", "\x1b[2J", "東京"])
TAGS = st.sampled_from(["NOUN", "VERB", "ADP", "AUX", "PROPN", "PUNCT", "ADJ"])
LABELS = st.sampled_from(
    [
        "nsubj",
        "nsubjpass",
        "dobj",
        "obj",
        "prep",
        "pobj",
        "agent",
        "prt",
        "attr",
        "cop",
        "case",
        "obl",
        "conj",
        "flat",
        "nsubj:pass",
    ]
)


@st.composite
def docs(draw):
    forms = draw(st.lists(FORMS, min_size=1, max_size=9))

    def each(strategy):
        return [draw(strategy) for _ in forms]

    order = draw(st.permutations(range(len(forms))))
    heads = {place: draw(st.sampled_from(order[: max(rank, 1)])) for rank, place in enumerate(order)}
    return Doc(
        Vocab(),
        forms,
        each(st.booleans()),
        lemmas=[draw(st.sampled_from([form, form.lower(), "fee"])) for form in forms],
        pos=each(TAGS),
        heads=[heads[place] for place in range(len(forms))],
        deps=["ROOT" if heads[place] == place else label for place, label in enumerate(each(LABELS))],
    )


def parses(corpus):
    """Without lemma and UPOS, which are mended, and what the format spells otherwise than spaCy."""
    return corpus.sql(
        "SELECT position, form, tag, head, replace(label, 'ROOT', 'root') AS label, start, "
        "ARRAY(SELECT string_to_table(features, '|') ORDER BY 1) FROM parses ORDER BY sentence_id, 1"
    )


@pytest.fixture
def again(new_corpus, tmp_path_factory):
    def ingest_export(corpus, *, build=True, name="out.conllu"):
        path = tmp_path_factory.mktemp("export") / name
        corpus.export("conllu", path)
        copy = new_corpus()
        assert copy.ingest([path], workers=1, build=build)[0].skipped == 0
        return copy, path

    return ingest_export


@settings(max_examples=3)
@given(st.lists(docs(), min_size=40, max_size=40))
def test_any_trees_of_awkward_tokens_give_the_same_triples(new_corpus, again, triples, given_docs):
    corpus = new_corpus()
    corpus.ingest(texts=given_docs, workers=1)
    copy, path = again(corpus)
    assert triples(copy) == triples(corpus)
    assert parses(copy) == parses(corpus)
    read = conllu.parse(path.read_text(encoding="utf-8"))
    assert [token["form"] for sentence in read for token in sentence] == [row.form for row in parses(corpus)]


def test_parsed_text_and_treebanks_come_back(corpus, again, triples):
    files = ["odd/awkward-tokens.jsonl", "odd/hashtags-and-glue.vert", "parsed/ranges-and-empty-nodes.conllu"]
    corpus.ingest(
        [INPUTS / name for name in files], texts=["Banks\tcharge fees.\nThey  do.\n\nSo."], workers=1
    )
    copy, path = again(corpus)
    assert triples(copy) == triples(corpus)
    assert parses(copy) == parses(corpus)
    ids = [token["id"] for sentence in conllu.parse(path.read_text(encoding="utf-8")) for token in sentence]
    assert any(isinstance(id, tuple) for id in ids)  # a multiword token


@pytest.mark.parametrize("built", [False, True])
def test_mended_lemmas_come_back(corpus, again, triples, built):
    texts = ["The city raised taxes.", "We saw a sold-out show.", "Peace-loving nations pay the Taxes."]
    corpus.ingest(texts=texts, workers=1, build=built)
    copy, _ = again(corpus)
    corpus.build()
    assert triples(copy) == triples(corpus)
    words = "SELECT form, word, pos FROM tokens ORDER BY sentence_id, position"
    assert copy.sql(words) == corpus.sql(words)
    assert ("sold", "sold", "a") in [tuple(row.values()) for row in copy.sql(words)]


def test_a_corpus_of_the_first_format_needs_no_migration(corpus, run):
    corpus.ingest(texts=["Banks charge fees."], workers=1, build=False)
    corpus.sql("DROP TABLE stored_corrections; UPDATE ctxdb_version SET version_num = '0001'", write=True)
    done = run("export", "conllu", "--corpus", corpus.name)
    assert [token["form"] for token in conllu.parse(done.out)[0]] == ["Banks", "charge", "fees", "."]
    assert "as the parser gave them" in done.err


def test_roots_and_features_are_as_the_format_requires(corpus, again, tmp_path):
    rows = ["1 Two two NUM CD NumType=Card|Number=Plur 2 SBJ _ _", "2 left leave VERB VBD _ 0 Pred _ _"]
    (tmp_path / "prague.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    corpus.ingest([tmp_path / "prague.conllu"], texts=["Banks charge fees."], workers=1, build=False)
    _, path = again(corpus, build=False)
    text = path.read_text(encoding="utf-8")
    tokens = [token for sentence in conllu.parse(text) for token in sentence]
    assert [token["deprel"] for token in tokens if token["head"] == 0] == ["root", "root"]
    assert "\tNumber=Plur|NumType=Card\t" in text


def test_documents_keep_their_names_and_metadata(corpus, again, tmp_path):
    record = {"id": "post-1", "text": "Banks charge fees.", "year": 2020, "by": "A = B\n1\tx", "tags": ["a"]}
    (tmp_path / "posts.jsonl").write_text(json.dumps(record))
    corpus.ingest([tmp_path / "posts.jsonl"], workers=1, build=False)
    copy, _ = again(corpus, build=False, name="out.conllu.gz")
    (document,) = copy.sql("SELECT name, metadata FROM documents")
    assert document.name == "post-1"
    expected = {"id": "post-1", "year": 2020, "by": "A = B 1 x", "tags": '["a"]', "file": "posts.jsonl"}
    assert document.metadata.items() >= expected.items()


def test_twins_stay_two_documents(corpus, again, tmp_path):
    for name in ("a", "b"):
        records = [{"id": "post-1", "text": "Banks charge fees."}, {"id": name, "text": f"So does {name}."}]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    corpus.ingest([tmp_path], workers=1, build=False)
    copy, _ = again(corpus, build=False)
    assert copy.status()[0].documents == corpus.status()[0].documents == 4


def test_where_chooses_documents(small, run):
    found = run("export", "conllu", "--where", "file=money.conllu", "--corpus", small.name)
    assert [sentence.metadata["text"] for sentence in conllu.parse(found.out)][::5] == [
        "Banks charge fees.",
        "Fees were CHARGED.",
    ]
