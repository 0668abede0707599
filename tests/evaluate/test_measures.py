"""The measures, against values worked out on paper and against SciPy."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ctxdb.evaluate import measures

seeded = settings(derandomize=True, max_examples=50, deadline=None)
words = st.sampled_from("abcdefgh")


def test_gap_of_a_worked_example():
    ranking = ["positive", "smart", "clever", "intelligent", "talented"]
    assert measures.gap(ranking, {"intelligent": 3, "clever": 2}) == pytest.approx(0.348485, abs=1e-6)


@seeded
@given(st.lists(words), st.dictionaries(words, st.integers(1, 5), min_size=1))
def test_no_ranking_beats_the_gold_order(ranking, gold):
    assert measures.gap(sorted(gold, key=gold.get, reverse=True), gold) == 1
    assert 0 <= measures.gap(ranking, gold) <= 1


@seeded
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4))))
def test_spearman_is_scipys_or_zero(pairs):
    x, y = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    expected = stats.spearmanr(x, y).statistic if len(set(x)) > 1 and len(set(y)) > 1 else 0
    assert measures.spearman(x, y) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("other", [[1], [1, None]])
def test_unpaired_values_are_refused(other):
    with pytest.raises(ValueError, match="Paired values"):
        measures.spearman([1, 2], other)


def test_the_bootstrap_interval_of_a_mean_is_near_the_normal_one():
    interval = measures.bootstrap_interval([0, 1] * 200)
    assert interval == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.008)
    assert interval == measures.bootstrap_interval([0, 1] * 200)


def test_the_bootstrap_keeps_rows_together():
    assert measures.bootstrap_interval(range(30), range(30), statistic=measures.spearman) == (1, 1)


def test_randomisation_nears_the_exact_p_value():
    # Of the 16 ways to swap four pairs, two give a difference as large.
    assert measures.randomisation_test([0.1, 0.2, 0.3, 0.7], [0] * 4) == pytest.approx(2 / 16, abs=0.01)
    assert measures.randomisation_test([1, 2], [1, 2]) == 1
    assert measures.randomisation_test([1] * 500, [0] * 500) == 1 / 10_001


def test_mcnemar_counts_only_disagreements():
    first, second = [True] * 5 + [False] + [True] * 9, [False] * 5 + [True] + [True] * 9
    assert measures.mcnemar(first, second) == pytest.approx(2 * (1 + 6) / 64)
    assert measures.mcnemar(first, first) == 1


def test_abstaining_costs_coverage():
    assert measures.accuracy([True, True, False, None]) == pytest.approx((2 / 3, 3 / 4, 4 / 7))
    assert measures.accuracy([None]) == (0, 0, 0)


def test_cluster_scores_of_a_worked_example():
    # Homogeneity 1 and completeness 2/3 give V = 0.8; one of two gold pairs is found, so F = 2/3.
    scores = measures.cluster_scores("aabb", [0, 0, 1, None])
    assert (scores.adjusted_rand, scores.v_and_paired_f) == pytest.approx((4 / 7, math.sqrt(0.8 * 2 / 3)))


@settings(seeded, max_examples=15)
@given(st.lists(words, max_size=20))
def test_trivial_clusterings_score_nothing(more):
    gold = ["a", "a", "b", *more]
    assert measures.cluster_scores(gold, gold) == pytest.approx((1, 1, 1))
    for trivial in [0] * len(gold), range(len(gold)):
        assert measures.cluster_scores(gold, trivial) == pytest.approx((0, 0, 0), abs=1e-6)
