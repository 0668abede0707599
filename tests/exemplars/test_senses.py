import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

from ctxdb.db.state import asking
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.meaning.exemplars import clustering, induction, uses, whispers
from ctxdb.meaning.exemplars.senses import sense_sentences
from ctxdb.meaning.words import find_word
from ctxdb.notes import collect_notes
from tests.two_topics import BANKS, NOUNS, VERBS, ingested, sentence


@pytest.fixture(scope="module")
def topics(new_corpus, tmp_path_factory):
    return ingested(new_corpus(), tmp_path_factory.mktemp("topics"))


def known(corpus, word):
    with asking(corpus.store):
        return find_word(corpus.store, word)


def test_log_likelihood_is_the_g_test():
    expected = stats.chi2_contingency([[30, 70], [100, 9900]], False, "log-likelihood").statistic
    assert whispers.log_likelihood(30, 100, 100, 10_000) == pytest.approx(expected)
    assert whispers.log_likelihood(100, 10_000, 30, 100) == pytest.approx(-expected)
    assert whispers.log_likelihood([0, 1], [0, 10], [0, 10], [0, 100]).tolist() == [0, 0]


def test_an_edge_weighs_the_jaccard_of_words_plus_that_of_pairs():
    held = [[1, 2, 3], *[[1, 2]] * 5, *[[4]] * 30]
    words = np.concatenate(held)
    owners = np.repeat(np.arange(len(held)), [len(row) for row in held])
    graph = whispers.Graph.of(uses.Contexts(len(held), owners, words, words, 0 * words), np.arange(1, 5))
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
    points = uses.unit(np.eye(60)[truth] + np.random.default_rng(seed).normal(0, 0.05, (len(truth), 60)))
    labels = clustering.groups(points, seed)
    assert np.bincount(labels).tolist() == sorted(sizes, reverse=True)
    assert len(set(zip(truth, labels, strict=True))) == len(sizes)


@given(st.lists(st.lists(st.integers(-1, 1), min_size=3, max_size=3), min_size=1, max_size=60))
def test_any_points_are_numbered_by_falling_size(points):
    sizes = np.bincount(clustering.groups(uses.unit(np.array(points, float)), 0)).tolist()
    assert sizes == sorted(sizes, reverse=True)
    assert 0 not in sizes


@pytest.mark.parametrize("method", induction.METHODS)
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


@pytest.mark.parametrize("method", induction.METHODS)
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


def test_the_sentences_of_a_sense(topics):
    bank = known(topics, "bank")
    river = topics.sql("SELECT id FROM sentences WHERE text ~ '(floods|washs|soaks) bank' ORDER BY id")
    assert sense_sentences(topics.store, bank, 2) == [row.id for row in river]
    for sense in (0, 3):
        with pytest.raises(NotFoundError, match=f"no sense {sense} of the noun 'bank', which has 2"):
            sense_sentences(topics.store, bank, sense)


def test_a_frequent_word_is_sampled_by_its_seed(topics, monkeypatch):
    monkeypatch.setitem(induction.MOST_SENTENCES, "contexts", 50)
    bank = known(topics, "bank")
    with topics.store.clone() as store, collect_notes() as notes:
        assert len(sense_sentences(store, bank, 1) + sense_sentences(store, bank, 2)) == 50
        first, again, other = (uses.sample(store, bank, 50, seed).ids.tolist() for seed in (0, 0, 2**70 + 1))
    assert notes == ["The senses of the noun 'bank' come from a sample: 50 of its 100 sentences."]
    assert first == again != other


def test_a_sample_is_spread_over_the_grades(corpus, tmp_path):
    fragment = sentence("otter", "wash", "bank", "reed", "mud")
    whole = fragment.replace("otter", "Otter", 1)[:-1] + "8\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
    ingested(corpus, tmp_path, one=whole * 50 + fragment * 50)
    good = {row.id for row in corpus.sql("SELECT id FROM built_sentences WHERE grade < 2")}
    with asking(corpus.store):
        ids = uses.sample(corpus.store, find_word(corpus.store, "bank"), 40).ids.tolist()
    assert len(good) == 50
    assert 12 < len(good.intersection(ids)) < 28


def test_a_use_reads_alike_from_the_corpus_and_from_a_sentence(corpus, tmp_path):
    store = ingested(
        corpus, tmp_path, one=sentence("otter", "wash", "bank", modifier=("wet", "ADJ", "amod"))
    ).store
    with asking(store):
        bank = find_word(store, "bank")
        stored = uses.contexts_in_corpus(store, bank, uses.sample(store, bank, 9).ids)
        entries = ["-3:otter/n", "-2:wash/v", "-1:wet/a", "+1:", "+2:unknown/n", "mod:wet/a", "obj_of:wash/v"]
        typed = uses.context_of_entries(store, entries)
    assert stored.offsets.tolist() == [-3, -2, -1, 0, 0]
    for part in ("words", "offsets", "relations"):
        assert getattr(stored, part).tolist() == getattr(typed, part).tolist()


def test_a_removed_document_gives_no_example(corpus, tmp_path):
    texts = {word: sentence(word, "wash", "bank", word) for word in ("otter", "duck", "fish")}
    ingested(corpus, tmp_path, **texts)
    for name in texts:
        assert corpus.senses("bank")[0].size == 3
        corpus.remove(tmp_path / f"{name}.conllu")
        assert not any(name in text for text in corpus.senses("bank")[0].examples)


@pytest.mark.parametrize("method", induction.METHODS)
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
        ({"top": 0}, "--top"),
        ({"seed": -1}, "--seed"),
    ):
        with pytest.raises(UsageError, match=message):
            topics.senses("bank", **options)


def test_the_command(topics, run):
    shown = run("senses", "bank", "--corpus", topics.name)
    assert shown.out.startswith("Sense 1: 60 sentences (60%)\n")
    rows = run("senses", "bank", "--corpus", topics.name, "--top", 1, "--format", "json").rows
    assert [row["words"] for row in rows] == [topics.senses("bank")[0].words]
