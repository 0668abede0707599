"""The four methods, the command and the evaluation."""

import json
import math

import pytest

from ctxdb import lexicon
from ctxdb.evaluate.task import Setup
from ctxdb.evaluate.wsd import run_coarse, run_fine
from ctxdb.notes import collect_notes
from ctxdb.questions.disambiguate.paraphrase import paraphrases_of

DINER = "The diner ate."


@pytest.fixture(scope="module")
def eaters(new_corpus, tmp_path_factory):
    """A corpus in which diners eat, as eaters do, and close, as restaurants do."""
    clauses = ["diner eat", "diner close", "eater eat", "eater eat", "feeder eat", *["restaurant close"] * 3]
    line = "1\t{0}\t{0}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t{1}\t{1}\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    clauses += ["car roll"] * 8
    path = tmp_path_factory.mktemp("eaters") / "eaters.conllu"
    path.write_text("".join(line.format(*clause.split()) for clause in clauses))
    corpus = new_corpus()
    corpus.ingest([path], workers=1)
    return corpus


def test_paraphrase_is_the_mean_of_the_two_best_scores(news):
    text, senses = "They reported a profit.", lexicon.load().senses("profit", "n")
    means, nouns = [], {row.word for row in news.sql("SELECT word FROM words WHERE pos = 'n'")}
    for sense in senses:
        rows = news.query(
            "profit", sentence=text, method="similarity", candidates=sorted(paraphrases_of(sense) & nouns)
        )
        means.append((rows[0].score + rows[1].score) / 2)
    for prior, scores in (
        (False, means),
        (True, [m * (s.count + 1) for m, s in zip(means, senses, strict=True)]),
    ):
        rows = news.disambiguate(text, word="profit", method="paraphrase", prior=prior)
        expected = {sense.key: score / sum(scores) for sense, score in zip(senses, scores, strict=True)}
        assert {row.sense_key: row.probability for row in rows} == pytest.approx(expected)


@pytest.mark.parametrize("method", ["paraphrase", "combined"])
def test_syntax_finds_the_diner_who_eats(eaters, method):
    assert (
        eaters.disambiguate(DINER, word="diner", method=method, prior=False)[0].sense_key == "diner%1:18:00::"
    )


def test_paraphrase_abstains_or_takes_the_first_sense(eaters):
    with collect_notes() as notes:
        assert eaters.disambiguate("The bank shut.", word="bank", method="paraphrase", prior=False) == []
    assert "abstains on bank" in notes[0]
    first = eaters.disambiguate("The bank shut.", word="bank", method="first")
    assert eaters.disambiguate("The bank shut.", word="bank", method="paraphrase") == first
    assert (first[0].sense_key, first[0].probability) == ("bank%1:17:01::", pytest.approx(26 / 58))


def test_wordnet_alone_serves_where_the_corpus_knows_nothing(eaters):
    def best(text, word):
        return eaters.disambiguate(text, word=word, prior=False)[0]

    assert best("They flew to Turkey.", "Turkey").words[0] == "Turkey"
    assert best("They ate turkey.", "turkey").words[0] == "turkey"


def test_a_verb_frame_counts(eaters):
    def chance(text):
        return next(
            r.probability for r in eaters.disambiguate(text, word="run") if r.synset == "operate.v.01"
        )

    assert chance("She runs a shop.") > 2 * chance("She runs.")


@pytest.mark.parametrize("method", ["topic", "combined"])
def test_other_sentences_count_as_topic(news, method):
    def financial(rest):
        rows = news.disambiguate(f"We saw the bank. {rest}", word="bank", method=method)
        return next(row.probability for row in rows if row.sense_key == "bank%1:14:00::")

    assert financial("Deposits, money and lending grew.") > financial("Water covered the land by the river.")


@pytest.mark.parametrize("method", ["combined", "topic", "paraphrase", "first"])
def test_senses_come_best_first_and_sum_to_one(news, method):
    text = "The bank charges interest on loans."
    rows = news.disambiguate(text, word="interest", method=method)
    chances = [row.probability for row in rows]
    assert (
        len(rows) == 7
        and chances == sorted(chances, reverse=True)
        and math.isclose(sum(chances), 1, rel_tol=1e-6)
    )
    assert rows[0] in news.disambiguate(text, method=method)
    assert news.disambiguate(text, word="interest", method=method, top=2) == rows[:2]


def test_the_command(news, run):
    lines = [{"sentence": "Rivers flow."}, {"sentence": "A cat.", "word": "dog"}]
    lines += [{"sentence": "A river.", "word": "river", "no_prior": True}]
    done = run("disambiguate", "--corpus", "news", "--batch", "-", stdin="\n".join(map(json.dumps, lines)))
    every, missing, one = map(json.loads, done.out.splitlines())
    assert (done.status, [row["start"] for row in every]) == (1, [0, 7])
    assert "not in the sentence" in missing["error"]
    assert one[0]["sense_key"] == "river%1:17:00::"
    assert "a large natural stream" in run("disambiguate", "A river.", "--corpus", "news", "--no-prior").out


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def by_row(scores):
    return {(score.split, score.method, score.metric, score.pos): score for score in scores}


def test_the_coarse_task_adds_up_clusters_and_counts_every_instance(eaters, tmp_path):
    def text(name, word):
        instance = f'<instance id="{name}.t" lemma="{word}" pos="n">{word}</instance>'
        return f'<text id="{name}"><sentence id="{name}.s">A {instance} .</sentence></text>'

    # Without evidence the first of the three senses leads, but the other two weigh more together.
    places = "diner%1:06:00:: diner%1:06:01::"
    files = {
        "eng-coarse-all-words.xml": f"<corpus>{text('d001', 'blorf')}{text('d004', 'diner')}</corpus>",
        "dataset21.test.key": f"d001 d001.t blorf%1:06:00::\nd004 d004.t {places}\n",
        "sense_clusters-21.senses": places,
    }
    written(tmp_path / "semeval2007-task7", files)
    scores = by_row(run_coarse(eaters, Setup(tmp_path)))
    methods = ("random", "first", "topic (no prior)", "first (raw sentences)")
    assert [scores["all", method, "precision", "all"].value for method in methods] == [25, 0, 50, 0]
    assert scores["held-out", "topic (no prior)", "f1", "n"].value == 100
    assert scores["all", "paraphrase (no prior)", "coverage", "all"].instances == 2
    assert scores["all", "first", "precision", "all"].published == 78.9
    assert scores["all", "topic against first", "p", "all"].value == 1


def test_the_fine_task_reports_each_set(eaters, tmp_path):
    def text(name):
        instance = f'<instance id="{name}.d0.t" lemma="give_up" pos="VERB">gave up</instance>'
        return f'<text id="{name}.d0"><sentence id="s"><wf>We</wf>{instance}</sentence></text>'

    files = {
        "ALL.data.xml": f"<corpus>{text('senseval2')}{text('semeval2007')}</corpus>",
        "ALL.gold.key.txt": "senseval2.d0.t give_up%2:40:02::\nsemeval2007.d0.t give_up%2:42:00::\n",
    }
    written(tmp_path / "raganato" / "ALL", files)
    scores = by_row(run_fine(eaters, Setup(tmp_path, methods=("first",))))
    f1 = {
        split: score.value
        for (split, _, metric, pos), score in scores.items()
        if (metric, pos) == ("f1", "v")
    }
    assert f1 == {"all": 50, "held-out": 100, "senseval2": 100, "semeval2007": 0}
