import pytest

from ctxdb.evaluate import compositionality, phrases, senses
from ctxdb.evaluate.task import Setup
from tests.two_topics import ingested

USES = {
    "money": ["The bank owes cash on a loan.", "A bank pays the tax and the fee."],
    "river": ["Water floods the bank near the boat.", "The fish and the reed lie on the bank."],
}


@pytest.fixture(scope="module")
def topics(new_corpus, tmp_path_factory):
    return ingested(new_corpus(), tmp_path_factory.mktemp("topics"))


def setup_with(folder, files, **options):
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return Setup(folder, **options)


def test_senses_beat_both_baselines(topics, tmp_path):
    uses = list(enumerate((sense, text) for sense, texts in USES.items() for text in texts))
    files = {"semeval2013-wsi/keys/gold/all.key": []}
    for lemma in ("bank", "unknown"):
        files["semeval2013-wsi/keys/gold/all.key"] += [f"{lemma}.n {n} {sense}/4" for n, (sense, _) in uses]
        instances = (
            f'<instance id="{n}" lemma="{lemma}" partOfSpeech="n" tokenStart="{text.index("bank")}" '
            f'tokenEnd="{text.index("bank") + 4}">{text}</instance>'
            for n, (_, text) in uses
        )
        files[f"semeval2013-wsi/contexts/xml-format/{lemma}.n.xml"] = [
            "<instances>",
            *instances,
            "</instances>",
        ]
    scores = list(senses.run(topics, setup_with(tmp_path, files)))
    assert len(scores) == 2 * 4 * 3
    for score in scores:
        perfect = score.split == "dev" and score.method in ("contexts", "paper")
        assert score.value == pytest.approx(100 * perfect, abs=1e-6), score


def test_the_papers_table(topics, tmp_path, monkeypatch):
    monkeypatch.setattr(phrases, "ROUNDS", 20)
    lines = ["participant type ver a b c d rating"]
    for pair, ratings in (
        ("loan fee tax debt", (7, 6)),
        ("loan fee reed sand", (2, 2)),
        ("no such pair here", (1, 1)),
    ):
        lines += [f"p compoundnouns 0 {pair} {rating}" for rating in ratings]
    files = {"ml2010/phrase-similarities.txt": [*lines, "p verbobjects 0 bank flood sand wash 5"]}
    scores = {(s.split, s.method, s.metric): s for s in phrases.run(topics, setup_with(tmp_path, files))}
    assert len(scores) == 2 * (22 + len(phrases.IN_BRIEF))
    score = scores["compounds", "dynamic 2% add", "spearman"]
    assert (score.published, score.instances) == (0.626, 3)
    assert score.low <= score.value <= score.high
    assert score.value >= 0.5
    assert "1 pairs had no answer" in score.note
    assert scores["compounds", "dynamic 2% add", "spearman_single"].published is None
    chosen = phrases.run(topics, Setup(tmp_path, methods=("multi 5",), splits=("verb-object",)))
    assert {score.method for score in chosen} == {"multi 5 add", "multi 5 mult"}


def test_compositionality_reports_its_coverage(topics, tmp_path):
    rated = (("loan-n fee-n", 5), ("tax-n otter-n", 3), ("mud-n duck-n", 0), ("wage-n fund-n", 4))
    lines = ["#word", *(f"{words}\t1 0 1 0 {rating} 0 0" for words, rating in rated)]
    setup = setup_with(tmp_path, {"reddy2011/MeanAndDeviations.clean.txt": lines}, methods=("phrase",))
    scores = [(score.metric, score.value, score.instances) for score in compositionality.run(topics, setup)]
    assert scores == [("spearman", 1, 3), ("coverage", 75, 4)]
