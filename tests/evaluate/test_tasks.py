"""`evaluate` from end to end, on invented gold files."""

import json

import pytest
from pytest import approx

import ctxdb
from ctxdb.evaluate.gold import Substitution
from ctxdb.evaluate.rankings import rank

FILES = {
    "ls07/lst_all.xml": "",
    "ls07/lst_trial.preprocessed": "raise.v\t1\t1\tthey raised the price .\n",
    "ls07/lst_test.preprocessed": "raise.v\t2\t1\tfarmers raise cattle .\nxyzzy.n\t3\t1\tthe xyzzy fell .\n",
    "ls07/lst_all.gold": "raise.v 1 :: increase 3;lift 1;\nraise.v 2 :: breed 2;\nxyzzy.n 3 :: plugh 1;\n",
    "ls07/lst.gold.candidates": "raise.v::increase;lift;breed\nxyzzy.n::plugh\n",
    "simlex999/SimLex-999.txt": "w1\tw2\tPOS\tSimLex999\n"
    "profit\tearnings\tN\t9\nprofit\twheat\tN\t2\nxyzzy\toil\tN\t1\n",
    **{
        f"wic/{split}/{split}.{kind}.txt": text
        for split in ("train", "dev", "test")
        for kind, text in {
            "data": "raise\tV\t1-1\tThey raise rates .\tWe raise rates .\n"
            "raise\tV\t1-1\tThey raise rates .\tFarmers raise cattle .\n",
            "gold": "T\nF\n",
        }.items()
    },
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gold")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def find(scores, **wanted):
    (score,) = (s for s in scores if all(getattr(s, name) == value for name, value in wanted.items()))
    return score


def test_the_papers_table(news, data):
    scores = news.evaluate("ls07", data=data, seed=7)
    verbs = find(scores, method="similarity", metric="gap", split="all", pos="v")
    assert (verbs.instances, verbs.published, verbs.note, verbs.seed) == (2, 48.8, "", 7)
    assert verbs.tokens == news.status()[0].tokens and "min_count=1" in verbs.settings
    assert "trial and test" in find(scores, method="none", metric="gap", split="test", pos="all").note
    assert find(scores, method="blend", metric="gold_in_top_1", split="trial").value == 100
    assert find(scores, method="blend", metric="open_precision_at_1", split="test", pos="n").value == 0
    for method in ("neural", "neural without the corpus"):
        assert find(scores, method=method, metric="gold_in_top_1", split="trial").value == 100
    assert 0 < find(scores, method="similarity against none").value <= 1


def test_predictions_and_scoring_another_models(news, data, tmp_path):
    ours, theirs = tmp_path / "ours.jsonl", tmp_path / "theirs.jsonl"
    news.evaluate("ls07", data=data, method="similarity", predictions=ours)
    first, *_ = lines = [json.loads(line) for line in ours.read_text().splitlines()]
    assert len(lines) == 3 and sorted(first["ranking"]) == first["candidates"] == [
        "breed",
        "increase",
        "lift",
    ]
    theirs.write_text(json.dumps({**first, "ranking": ["breed", "lift", "increase"]}))
    scores = news.evaluate("ls07", data=data, method="similarity", score=theirs)
    gap = find(scores, method="file theirs.jsonl", metric="gap", pos="all")
    assert gap.value == approx(100 * (1 / 2 + 4 / 3) / (3 + 4 / 2))
    assert find(scores, method="file theirs.jsonl against similarity").instances == 1
    theirs.write_text("{}")
    with pytest.raises(ctxdb.InputError, match="line 1"):
        news.evaluate("ls07", data=data, method="none", score=theirs)


def test_the_learning_curve_leaves_the_corpus_as_it_was(corpus, data, tmp_path):
    corpus.ingest(texts=[f"Shop {number} raised the price and increased the fee." for number in range(200)])
    before = corpus.status(), corpus.sql("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'ctxdb%'")
    scores = corpus.evaluate(
        "ls07", data=data, method="similarity", learning_curve=True, plot=tmp_path / "curves.svg"
    )
    sizes = [score.tokens for score in scores if score.metric.startswith("gap_at_")]
    assert len(sizes) == 6 and sizes == sorted(sizes) and sizes[-1] == before[0][0].tokens
    assert sizes[-2] == approx(sizes[-1] / 2, rel=0.25)
    assert before == (
        corpus.status(),
        corpus.sql("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'ctxdb%'"),
    )
    assert "tokens" in (tmp_path / "curves.svg").read_text()


def test_similarity_and_wic(news, data):
    scores = news.evaluate(["similarity", "wic"], data=data)
    assert find(scores, task="similarity", method="blend").value == approx(1)
    for method in ("blend", "neural"):
        assert find(scores, task="wic", method=method, split="test").value == 100


def test_without_gold_files_the_thesaurus_is_scored(run, news, tmp_path):
    done = run(
        "evaluate",
        "--corpus",
        "news",
        "--data",
        tmp_path,
        "--method",
        "cosine",
        "--method",
        "random",
        "--format",
        "json",
    )
    found = {(row["method"], row["metric"], row["pos"]): row["value"] for row in done.rows}
    cosine, random = (found[name, "precision_at_10", "all"] for name in ("cosine", "random"))
    assert done.status == 0 and cosine > random and "github.com/orenmel/lexsub" in done.err
    assert run("evaluate", "ls07", "--corpus", "news", "--data", tmp_path).status == 1
    assert run("evaluate", "ls08", "--corpus", "news").status == 2


def test_a_gold_target_that_is_punctuation_counts_as_unanswered(news):
    comma = Substitution("1", "test", ",", "n", ("oil", ",", "gas"), 1, {"and": 1}, ("and",), {"and": 1})
    assert rank(news, "comma", {"method": "blend"}, [comma]) == [(["and"], False)]
