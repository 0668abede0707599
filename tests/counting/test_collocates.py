import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from ctxdb import UsageError

LETTERS = {"DET": "f", "ADJ": "a", "NOUN": "n", "VERB": "v", "PROPN": "p"}


def word(token):
    return token.lemma, LETTERS.get(token.upos)


@settings(max_examples=30)
@given(
    st.integers(0, 4),
    st.integers(1, 4),
    st.sampled_from(["logdice", "mi", "t"]),
    st.sampled_from([None, "Tory"]),
)
def test_counts_and_scores(counted, left, right, measure, party):
    sentences = counted.of(party)
    hits = [(s, n) for s in sentences for n, token in enumerate(s) if token.lemma == "cat"]
    seen = Counter(word(t) for s, n in hits for t in s[max(n - left, 0) : n] + s[n + 1 : n + 1 + right])
    frequencies = Counter(word(token) for sentence in sentences for token in sentence)
    options = {"window": f"{left}:{right}", "where": party and f"party={party}"}
    rows = counted.corpus.collocates("cat", measure=measure, min_count=1, **options)
    assert {(row.word, row.pos): row.count for row in rows} == {key: n for key, n in seen.items() if key[1]}
    assert [row.score for row in rows] == sorted((row.score for row in rows), reverse=True)
    for row in rows:
        expected = seen.total() * frequencies[row.word, row.pos] / frequencies.total()
        scores = {
            "logdice": 14 + math.log2(2 * row.count / (len(hits) + frequencies[row.word, row.pos])),
            "mi": math.log2(row.count / expected),
            "t": (row.count - expected) / math.sqrt(row.count),
        }
        assert row.score == pytest.approx(scores[measure])
    lines = counted.corpus.examples("cat", near=f"{rows[0].word}/{rows[0].pos}", **options)
    assert lines[0].total == rows[0].count


def test_log_likelihood_is_that_of_the_contingency_table(counted):
    size = sum(map(len, counted.sentences))
    room = sum(token.lemma == "cat" for sentence in counted.sentences for token in sentence[:-1])
    rows = counted.corpus.collocates("cat", window="0:1", measure="ll")
    assert len(rows) > 5
    for row in rows:
        table = [
            [row.count, room - row.count],
            [row.frequency - row.count, size - room - row.frequency + row.count],
        ]
        g2 = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert row.score == pytest.approx(math.copysign(g2, row.count - row.expected))


def test_the_window_lies_outside_a_match(counted):
    rows = counted.corpus.collocates("<s> []{2}", cql=True, window=1, collocate_pos="noun")
    expected = Counter(s[2].lemma for s in counted.sentences if len(s) > 2 and s[2].upos == "NOUN")
    assert {row.word: row.count for row in rows} == expected


@pytest.mark.parametrize("window", [0, "0:0", "wide", 101, -3, "1:2:3"])
def test_a_window_that_makes_no_sense_is_refused(counted, window):
    with pytest.raises(UsageError, match="window"):
        counted.corpus.collocates("cat", window=window)
