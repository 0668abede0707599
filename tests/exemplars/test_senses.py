import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

import ctxdb
from ctxdb.arrays import unit
from ctxdb.core.headword import resolve
from ctxdb.core.keyness import log_likelihood
from ctxdb.core.senses import clustering, induction, whispers
from ctxdb.core.senses.contexts import Contexts
from ctxdb.db.state import asking
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import collect_notes
from tests.two_topics import BANKS, NOUNS, VERBS, ingested, sentence


@pytest.fixture(scope="module")
def topics(new_corpus, tmp_path_factory):
    return ingested(new_corpus(), tmp_path_factory.mktemp("topics"))


def test_log_likelihood_is_the_g_test():
    expected = stats.chi2_contingency([[30, 70], [100, 9900]], False, "log-likelihood").statistic
    assert log_likelihood(30, 100, 100, 10_000) == pytest.approx(expected)
    assert log_likelihood(100, 10_000, 30, 100) == pytest.approx(-expected)
    assert log_likelihood([0, 1], [0, 10], [0, 10], [0, 100]).tolist() == [0, 0]


def test_an_edge_weighs_the_jaccard_of_words_plus_that_of_pairs():
    held = [[1, 2, 3], *[[1, 2]] * 5, *[[4]] * 30]
    words = np.concatenate(held)
    owners = np.repeat(np.arange(len(held)), [len(row) for row in held])
    graph = whispers.UseGraph.of(Contexts(len(held), owners, words, words, 0 * words), np.arange(1, 5))
    assert graph.edges(graph.vertices).toarray()[0, [1, 6]] == pytest.approx([2 / 3 + 1, 0])


@pytest.mark.parametrize("seed", range(3))
def test_chinese_whispers_cuts_the_weak_link(seed):
    graph = np.kron(np.eye(2), np.ones((4, 4))) - np.eye(8)
    graph[3, 4] = graph[4, 3] = 0.5
    labels = whispers.chinese_whispers(sparse.csr_array(graph), seed)
    assert len(set(labels[:4])) == len(set(labels[4:])) == 1
    assert labels[0] != labels[4]


@settings(max_examples=40)
@given(st.lists(st.integers(40, 90), min_size=1, max_size=4), st.integers(0, 99))
def test_groups_that_stand_apart_are_found(sizes, seed):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    points = unit(np.eye(60)[truth] + np.random.default_rng(seed).normal(0, 0.05, (len(truth), 60)))
    labels = clustering.groups(points, seed)
    assert np.bincount(labels).tolist() == sorted(sizes, reverse=True)
    assert len(set(zip(truth, labels, strict=True))) == len(sizes)


@given(st.lists(st.lists(st.integers(-1, 1), min_size=3, max_size=3), min_size=1, max_size=60))
def test_any_points_are_numbered_by_falling_size(points):
    sizes = np.bincount(clustering.groups(unit(np.array(points, float)), 0)).tolist()
    assert sizes == sorted(sizes, reverse=True)
    assert 0 not in sizes


@pytest.mark.parametrize("method", ["contexts", "paper"])
def test_bank_has_two_senses(topics, method):
    rows = topics.senses("Banks", method=method)
    assert [(row.sense, row.score, row.share * 100) for row in rows] == [
        (number, None, pytest.approx(row.size)) for number, row in enumerate(rows, 1)
    ]
    # In the paper's graph a sentence with no telling word has no sense.
    assert [row.size for row in rows] == pytest.approx([60, 40], abs=3 * (method == "paper"))
    for row, topic in zip(rows, BANKS, strict=True):
        assert row.words
        assert set(row.words) <= {*NOUNS[topic], *VERBS[topic]}
        assert len(row.examples) > 0
        assert all("bank" in text and text.split()[0] in NOUNS[topic] for text in row.examples)


def test_a_word_with_one_meaning_is_not_split(topics):
    assert [row.share for word in ("cash", "willow", "lend") for row in topics.senses(word)] == [1, 1, 1]


@pytest.mark.parametrize("method", ["contexts", "paper"])
def test_a_sentence_ranks_the_senses_and_leaves_their_numbers(topics, method):
    text = "The bank owes cash on a loan. The water floods the bank near the boat."
    for at, order in ((text.index("bank"), [1, 2]), (text.rindex("bank"), [2, 1])):
        rows = topics.senses("bank", sentence=text, at=at, method=method)
        assert [row.sense for row in rows] == order
        assert rows[0].score > rows[1].score
    with collect_notes() as notes:
        rows = topics.senses("bank", sentence="Behold: banks!", pos="n", method=method)
    assert [row.sense for row in rows] == [1, 2]
    assert "Nothing in the sentence" in notes[0]


def test_the_uses_of_a_sense(topics):
    river = topics.sql("SELECT id FROM sentences WHERE text ~ '(floods|washs|soaks) bank' ORDER BY id")
    lines = topics.examples("bank", sense=2, sort="document", top=100)
    assert [line.sentence_id for line in lines] == [row.id for row in river]
    with pytest.raises(NotFoundError, match="no sense 3 of the noun 'bank', which has 2"):
        topics.examples("bank", sense=3)


def test_a_sense_keeps_its_number_in_a_part(topics):
    (row,) = topics.senses("bank", where="file=river.conllu")
    assert (row.sense, row.size, row.share) == (2, 40, 1)
    assert set(row.words) <= {*NOUNS["river"], *VERBS["river"]}


def test_a_frequent_word_is_sampled_by_its_seed(topics, url, monkeypatch):
    monkeypatch.setitem(induction.MOST_USES, "contexts", 50)
    with ctxdb.connect(url, corpus=topics.name) as corpus, collect_notes() as notes:
        first, again, other = (corpus.senses("bank", seed=seed) for seed in (0, 0, 2**70 + 1))
        assert [corpus.examples("bank", sense=row.sense)[0].total for row in first] == [r.size for r in first]
        assert sum(row.size for row in first) == 50
        assert first == again != other
        assert notes == ["The senses of the noun 'bank' cover a sample: 50 of its 100 uses."]
        # A part is sampled by itself, and its uses go to the senses of the whole.
        assert [row.size for row in corpus.senses("bank", where="file=river.conllu")] == [40]


def test_a_use_reads_alike_from_the_corpus_and_from_a_sentence(corpus, tmp_path):
    store = ingested(
        corpus, tmp_path, one=sentence("otter", "wash", "bank", modifier=("wet", "ADJ", "amod"))
    ).store
    with asking(store):
        stored = Contexts.of_uses(resolve(store, "bank").uses(store))
        entries = ["-3:otter/n", "-2:wash/v", "-1:wet/a", "+1:", "+2:unknown/n", "mod:wet/a", "obj_of:wash/v"]
        typed = Contexts.of_entries(store, entries)
    assert stored.offsets.tolist() == [-3, -2, -1, 0, 0]
    for part in ("words", "offsets", "relations"):
        assert getattr(stored, part).tolist() == getattr(typed, part).tolist()


def test_a_removed_document_gives_no_example(corpus, tmp_path):
    texts = {word: sentence(word, "wash", "bank", word) for word in ("otter", "duck", "fish")}
    ingested(corpus, tmp_path, **texts)
    for name, left in (("otter", 2), ("duck", 1)):
        corpus.remove(tmp_path / f"{name}.conllu")
        assert corpus.senses("bank")[0].size == left
        assert not any(name in text for text in corpus.senses("bank")[0].examples)


@pytest.mark.parametrize("method", ["contexts", "paper"])
def test_tiny_corpora(new_corpus, method):
    for texts in (
        ["Banks lend money.", "Rivers flood banks.", "Dogs bark.", "Bank."],
        ["bank " * 30],
        ["bank"],
    ):
        corpus = new_corpus()
        corpus.ingest(texts=texts, workers=1)
        (row,) = corpus.senses("bank", method=method, sentence="The bank lends money.")
        assert (row.sense, row.share) == (1, 1)
        assert math.isfinite(row.score)
        assert row.examples


def test_bad_options(topics):
    for options, message in (
        ({"method": "x"}, "contexts, paper"),
        ({"top": 0}, "`top`"),
        ({"seed": -1}, "`seed`"),
    ):
        with pytest.raises(UsageError, match=message):
            topics.senses("bank", **options)


def test_the_command(topics, run):
    shown = run("senses", "bank", "--corpus", topics.name)
    assert shown.out.startswith("Sense 1: 60 uses (60%)\n")
    rows = run("senses", "bank", "--corpus", topics.name, "--top", 1, "--format", "json").rows
    assert [row["words"] for row in rows] == [topics.senses("bank")[0].words]
