import statistics
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb import UsageError
from ctxdb.collation import sort_key
from ctxdb.core import counting, items, ngrams, stretches
from tests.counting.conftest import FIELDS, with_fields
from tests.treebank import clause

PARTIES = st.sampled_from([None, "Whig", "Tory"])
ATTRIBUTES = st.sampled_from(["form", "lemma", "upos"])


@pytest.fixture(autouse=True)
def _in_many_pieces(monkeypatch):
    monkeypatch.setattr(stretches, "STRETCH", 2000)
    monkeypatch.setattr(ngrams, "ROUND", 300)
    monkeypatch.setattr(counting, "PIECE", 16)
    monkeypatch.setattr(items, "BLOCK", 50)


def where(party):
    return party and f"party={party}"


def check(rows, spans, by, sentences, top=1000, least=1):
    """The rows are the commonest of these lists of tokens, with every figure."""
    found = [(tuple(getattr(token, by) for token in span), span[0].document) for span in spans]
    counts, cells = Counter(item for item, _ in found), Counter(found)
    lengths = Counter(token.document for sentence in sentences for token in sentence)
    ranked = sorted(counts, key=lambda item: (-counts[item], list(map(sort_key, item))))
    expected = [item for item in ranked if counts[item] >= least][:top]
    assert [(row.item, row.count) for row in rows] == [(" ".join(item), counts[item]) for item in expected]
    for row, item in zip(rows, expected, strict=True):
        rates = [cells[item, document] / length for document, length in lengths.items()]
        assert row.per_million == pytest.approx(1e6 * row.count / lengths.total())
        assert row.documents == sum(map(bool, rates))
        juilland = 1 - statistics.pstdev(rates) / statistics.mean(rates) / (len(rates) - 1) ** 0.5
        assert row.dispersion == pytest.approx(juilland, abs=1e-5)


def runs(sentences, length):
    spans = (s[start : start + length] for s in sentences for start in range(len(s) - length + 1))
    return [span for span in spans if all(token.upos != "PUNCT" for token in span)]


@settings(max_examples=40)
@given(ATTRIBUTES, st.integers(1, 6), PARTIES, st.integers(1, 30), st.integers(1, 3))
def test_a_list_of_the_corpus(counted, by, length, party, top, least):
    rows = counted.corpus.frequency(by=by, ngram=length, where=where(party), top=top, min_count=least)
    sentences = counted.of(party)
    spans = [[t] for s in sentences for t in s] if (by, length) == ("upos", 1) else runs(sentences, length)
    check(rows, spans, by, sentences, top, least)
    for row in rows[:2]:
        assert counted.corpus.examples(row.pattern, cql=True, where=where(party), top=1)[0].total == row.count


@pytest.mark.parametrize("party", [None, "Whig"])
def test_a_list_of_one_part_of_speech(counted, party):
    rows, sentences = counted.corpus.frequency(by="form", pos="noun", where=where(party)), counted.of(party)
    check(rows, [[t] for s in sentences for t in s if t.upos == "NOUN"], "form", sentences)


@settings(max_examples=30)
@given(ATTRIBUTES, st.integers(-3, 3), PARTIES)
def test_hits_by_their_own_tokens_or_a_neighbour(counted, by, offset, party):
    sentences, spans = counted.of(party), []
    for sentence in sentences:
        for end in (n for n, token in enumerate(sentence) if token.upos == "NOUN"):
            start = end
            while start and sentence[start - 1].upos == "ADJ":
                start -= 1
            at = (start if offset < 0 else end) + offset
            spans.append(sentence[max(at, 0) : max(at + 1, 0)] if offset else sentence[start : end + 1])
    search = {"word": '[upos="ADJ"]* [upos="NOUN"]', "cql": True, "where": where(party)}
    rows = counted.corpus.frequency(**search, by=f"{offset}:{by}", top=1000)
    check(rows, list(filter(None, spans)), by, sentences)
    for row in rows[:: max(len(rows) // 3, 1)]:
        assert (
            counted.corpus.examples(**search, having=f"{offset}:{by}={row.item}", top=1)[0].total == row.count
        )


def test_the_ngrams_that_hold_a_word(counted):
    spans = [span for span in runs(counted.sentences, 3) if any(token.lemma == "cat" for token in span)]
    check(counted.corpus.frequency("cat", ngram=3, top=1000), spans, "form", counted.sentences)


def test_a_relation_is_counted_by_its_linked_tokens_alone(counted):
    spans = [[t, s[0]] for s in counted.sentences for t in s[1:] if (s[0].upos, t.upos) == ("VERB", "NOUN")]
    rows = counted.corpus.frequency('[upos="NOUN"] -obj_of-> [upos="VERB"]', cql=True, by="lemma")
    check(rows, spans, "lemma", counted.sentences)


@pytest.mark.parametrize("field", ["year", "party"])
def test_hits_by_a_field_are_per_million_of_its_own_tokens(counted, field):
    tokens = [(FIELDS[t.document][field], t.lemma) for sentence in counted.sentences for t in sentence]
    sizes, rows = Counter(value for value, _ in tokens), counted.corpus.frequency("cat", by=field)
    assert {row.item: row.count for row in rows} == Counter(
        value for value, lemma in tokens if lemma == "cat"
    )
    for row in rows:
        assert row.per_million == pytest.approx(1e6 * row.count / sizes[row.item])
        assert counted.corpus.examples("cat", where={field: row.item}, top=1)[0].total == row.count


def test_one_long_document_does_not_pass_for_the_language(corpus, tmp_path):
    documents = [
        ({}, [clause("hunt", "whale")] * 200),
        *[({"n": n}, [clause("pay", f"tax{n}")]) for n in range(5)],
    ]
    rows = {row.item: row for row in with_fields(corpus, tmp_path, documents).frequency()}
    assert (rows["whale"].documents, rows["whale"].dispersion) == (1, 0)
    assert (rows["pay"].documents, rows["pay"].dispersion) == (5, pytest.approx(0.8))
    corpus.remove(where="n=0")
    assert {row.item: row.count for row in corpus.frequency()}["pay"] == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "-1:lemma"}, "word is missing"),
        ({"by": "colour"}, "no field|has a field"),
        ({"word": "cat", "by": "1:year"}, "token has no"),
        ({"word": "cat", "by": "year", "ngram": 2}, "N-grams"),
        ({"ngram": 7}, "most is 6"),
        ({"ngram": 2, "pos": "n"}, "pattern"),
    ],
)
def test_what_makes_no_sense_is_refused(counted, options, message):
    with pytest.raises(UsageError, match=message):
        counted.corpus.frequency(**options)


def test_keywords_count_ngrams_exactly_also_in_another_corpus(counted, corpus, tmp_path):
    other = with_fields(
        corpus, tmp_path, [({}, ["the/the/DET/2/det cat/cat/NOUN/0/root", clause("pay", "tax")])]
    )
    own, rest = (
        Counter(" ".join(t.form for t in span) for span in runs(counted.of(p), 2)) for p in ("Whig", "Tory")
    )
    rows = counted.corpus.keywords(where="party=Whig", ngram=2)
    assert rows and all((row.count, row.other_count) == (own[row.phrase], rest[row.phrase]) for row in rows)
    rows = other.keywords(against=counted.corpus.name, ngram=2)
    expected = {("pay tax", 1, 0), ("the cat", 1, (own + rest)["the cat"])}
    assert {(row.phrase, row.count, row.other_count) for row in rows} == expected
