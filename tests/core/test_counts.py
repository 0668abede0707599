"""Every count is the number of lines that it leads to."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.core.part import Part
from ctxdb.core.tokens import tokens_of
from ctxdb.db.state import asking

LATER, EARLIER = "name>=reuters/test/16000", "name<reuters/test/16000"
HEADWORDS = [
    ("price", "n"),
    ("say", "v"),
    ("call", "v"),
    ("new", "a"),
    ("government", "n"),
    ("interest rate", "n"),
    ("account for", "v"),
    ("take over", "v"),
    ("set up", "v"),
    ("long-term", None),
]
headwords, parts = st.sampled_from(HEADWORDS), st.sampled_from([None, LATER])


def lines(corpus, word, **options):
    rows = corpus.examples(word, top=1, sort="document", **options)
    return rows[0].total if rows else 0


@settings(max_examples=25)
@given(headwords, parts, st.sampled_from([None, 1]), st.randoms(use_true_random=False))
def test_sketch(news, headword, where, sense, random):
    word, pos = headword
    narrowed = {"where": where, "sense": sense}
    rows = [
        row for row in news.sketch(word, pos=pos, relation="all", **narrowed) if row.relation != "pattern"
    ]
    assert rows
    chosen = [row for row in rows if row.relation in ("phrasal", "cc")] + random.sample(
        rows, min(8, len(rows))
    )
    for row in chosen:
        if row.relation == "phrasal":
            assert lines(news, row.word, pos=row.pos, where=where) == row.count, row
        else:
            link = f"{row.relation}:{row.word}/{row.pos}"
            assert lines(news, word, pos=pos, context=link, **narrowed) == row.count, row


@settings(max_examples=12)
@given(headwords, parts)
def test_senses(news, headword, where):
    word, pos = headword
    for row in news.senses(word, pos=pos, where=where):
        assert lines(news, word, pos=pos, sense=row.sense, where=where) == row.size


@settings(max_examples=6)
@given(st.sampled_from([None, "price", "say", "interest rate"]), st.sampled_from([None, EARLIER]))
def test_keywords(news, word, against):
    rows = news.keywords(word, where=LATER, against_where=against, top=8)
    assert rows
    for row in rows:
        link = row.relation and f"{row.relation}:{row.collocate}/{row.collocate_pos}"
        found = [lines(news, row.word, pos=row.pos, context=link or None, where=w) for w in (LATER, EARLIER)]
        assert found == [row.count, row.other_count], row


def test_completions_and_compounds(news):
    for row in [*news.complete("take", top=30), *news.complete("e-")]:
        assert lines(news, row.word, pos=row.pos) == row.count, row
    assert news.compositionality("interest rate")[0].uses == lines(news, "interest rate")


@settings(max_examples=20)
@given(st.integers(0, 99), st.floats(0, 1))
def test_a_part_its_rest_and_its_sample(news, seed, share):
    with asking(news.store):
        tokens = tokens_of(news.store)
        chosen = np.random.default_rng(seed).random(len(tokens.document_ids)) < share
        part = Part.of_units(tokens, tokens.document_starts, np.flatnonzero(chosen))
        inside = np.repeat(chosen, np.diff(tokens.document_starts))
        for each, mask in ((part, inside), (part.rest, ~inside)):
            expected = np.bincount(tokens.words[mask], minlength=len(each.frequencies))
            assert each.frequencies.tolist() == expected.tolist()
        assert part.documents == chosen.sum()
        assert all(inside[start:end].all() for start, end in part.sample(5000).ranges)
