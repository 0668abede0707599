"""Contextualised vectors and the spaCy component."""

import pickle

import numpy as np
import pandas as pd
import pytest
import spacy
from spacy.tokens import Doc, DocBin

import ctxdb.component  # noqa: F401
from ctxdb import UsageError
from ctxdb.downloads import spacy_model
from ctxdb.parse.parser import DEFAULT_MODEL
from ctxdb.questions.contextualize import Vector

TEXT = "The  bank raised its interest rates.\n\nZorblats slept."


def test_a_strict_vector_is_the_one_triple(small):
    vector = small.contextualize("charged", obj="fees", method="strict", weight="count")
    assert (vector.word, vector.pos, vector.contextualised) == ("charge", "v", True)
    assert (vector.labels, vector.values.tolist()) == ([("obj", "fee", "n")], [3])
    assert vector @ small.contextualize("pay", weight="count") == 3


def test_a_useless_context_gives_the_basic_vector(small, caplog):
    vector, basic = small.contextualize("pay", obj="car", method="strict"), small.contextualize("pay")
    assert not vector.contextualised and "basic vector" in caplog.text
    assert vector.cosine(basic) == pytest.approx(1)


def test_a_dot_product_is_the_score_of_query(news):
    best = news.query("raise", obj="price", method="similarity")[0]
    product = news.contextualize("raise", obj="price") @ news.contextualize(best.word, pos="v")
    assert product == pytest.approx(best.score)


def test_stacked_vectors_share_their_columns(news):
    vectors = [news.contextualize("raise", obj=noun) for noun in ("price", "rate", "stake")]
    matrix, labels = Vector.stack(vectors)
    np.testing.assert_allclose((matrix @ matrix.T).toarray(), [[a @ b for b in vectors] for a in vectors])
    assert matrix[2, labels.index(vectors[2].labels[0])] == vectors[2].values[0]
    assert pd.Series(vectors[0].values, vectors[0].labels).idxmax() == vectors[0].labels[0]


def test_blend_has_no_vector(small):
    with pytest.raises(UsageError, match="similarity, strict, none"):
        small.contextualize("pay", method="blend")


@pytest.fixture(scope="module")
def nlp(url, news):
    nlp = spacy.load(spacy_model(DEFAULT_MODEL), exclude=["ner"])
    annotator = nlp.add_pipe("ctxdb", config={"url": url, "corpus": news.name, "top": 3})
    yield nlp
    annotator.close()


def answers(doc):
    return [(token._.paraphrases, token._.sense) for token in doc]


def test_tokens_get_what_the_commands_give(nlp, news):
    tokens = {token.text: token._ for token in nlp(TEXT)}
    expected = news.query("raised", sentence=TEXT, top=3)
    assert [(row.word, row.score) for row in tokens["raised"].paraphrases] == [
        (r.word, r.score) for r in expected
    ]
    assert tokens["bank"].sense.sense_key == news.disambiguate(TEXT, word="bank")[0].sense_key
    assert all((tokens[form].paraphrases, tokens[form].sense) == ([], None) for form in ("The", "."))
    assert tokens["Zorblats"].sense is None


def test_the_docs_own_parse_is_the_context(nlp, news, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("ctxdb"), "method", "strict")
    parse = {"lemmas": ["stake", "raise"], "pos": ["NOUN", "VERB"], "heads": [1, 1], "deps": ["dobj", "ROOT"]}
    doc = nlp.get_pipe("ctxdb")(Doc(nlp.vocab, ["stakes", "raise"], **parse))
    expected = news.query("raise", obj="stake/n", method="strict", top=3)
    assert [row.score for row in doc[1]._.paraphrases] == [row.score for row in expected] != []


def test_values_survive_serialisation(nlp):
    doc = nlp(TEXT)
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        *DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab),
    ]
    assert [answers(copy) for copy in copies] == [answers(doc)] * 2
    assert answers(doc[2:5].as_doc(copy_user_data=True)) == answers(doc[2:5])
    assert answers(pickle.loads(pickle.dumps(nlp.get_pipe("ctxdb")))(doc.copy())) == answers(doc)


def test_worker_processes_have_their_own_connections(nlp):
    expected = answers(nlp(TEXT))
    found = nlp.pipe([TEXT, "", TEXT], n_process=2, batch_size=1)
    assert [answers(doc) for doc in found] == [expected, [], expected]
    assert answers(nlp(TEXT)) == expected


def test_a_pipeline_without_a_parser_is_told_so():
    blank = spacy.blank("en")
    blank.add_pipe("ctxdb")
    with pytest.raises(UsageError, match="a parser"):
        blank("Banks charge fees.")
