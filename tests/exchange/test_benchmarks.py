"""What the benchmark draws, copies and concludes. Nothing here is timed."""

from types import SimpleNamespace

import pytest

from benchmarks import build
from benchmarks.results import Result
from benchmarks.sample import draw


def test_a_result_meets_all_its_targets_or_fails():
    result = Result("query").timed([0.01, 0.02, 0.03]).beside("peer", 40)
    assert (result.value, result.p95, result.ratio) == pytest.approx((20, 29, 0.5))
    assert result.wanting("value", "<=", 30).wanting("p95", "<=", 100).met
    assert not result.wanting("value", "<=", 10).wanting("p95", "<=", 100).met
    assert not Result("unanswered").timed([]).wanting("value", "<=", 30).met


def test_a_seed_draws_words_of_falling_frequency(news):
    bands = draw(news, 2, seed=1)
    assert bands == draw(news, 2, seed=1) != draw(news, 2, seed=2)
    counts = {(row.word, row.pos): row["count"] for row in news.sql("SELECT * FROM words")}
    frequent, middling, rare = ([counts[case.word, case.pos] for case in cases] for cases in bands.values())
    assert min(frequent) > max(middling) and min(middling) > max(rare)
    assert all(case.sentence[case.at].isalpha() for cases in bands.values() for case in cases)


def test_a_copy_and_what_it_holds_back_make_the_whole(small, corpus):
    (held,) = build._copy(small, corpus, SimpleNamespace(seed=0, share=1))
    copied = {row.text for row in corpus.sql("SELECT text FROM sentences")}
    rest = [row.text for row in small.sql("SELECT text FROM sentences ORDER BY id") if row.text not in copied]
    assert copied and held.split() == " ".join(rest).split()
    assert corpus.ingest(texts=[held], workers=1, build=False)[0].documents == 1
