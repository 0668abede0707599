"""`neural`, with the real encoders, on some 200,000 words of news."""

import json
import math
import random

import pytest

from ctxdb import NotFoundError, UsageError, encoder
from ctxdb.downloads import hub
from ctxdb.errors import DownloadError
from ctxdb.evaluate.asking import has_encoders
from ctxdb.evaluate.task import Setup
from ctxdb.language import ENGLISH
from ctxdb.notes import collect_notes
from ctxdb.substitutes import ranker
from tests import two_topics

RAISED = "The company raised its prices."


def words(rows):
    return [row.word for row in rows]


@pytest.mark.parametrize(
    ("word", "sentence", "forms"),
    [
        ("bought", "They bought a cottage by the sea.", {"purchased"}),
        ("took", "He took his hat off and bowed.", {"removed"}),
        ("turn down", "She has turned down the offer.", {"refused", "rejected", "declined"}),
        ("quickly", "Quickly, the fire spread through the barn.", {"Rapidly", "Swiftly"}),
        ("in a hurry", "She left in a hurry.", {"quickly", "hastily"}),
        ("a piece of cake", "The test was a piece of cake.", {"cinch", "breeze"}),
        ("thrombus", "A thrombus had blocked the artery.", {"clot"}),
    ],
)
def test_the_first_answer_fits_the_sentence(news, word, sentence, forms):
    best = news.query(word, sentence=sentence)[0]
    assert (best.form in forms, best.method) == (True, "neural"), best


@pytest.mark.parametrize(
    ("word", "sentence", "barred"),
    [
        ("charge", "The city charges a tax on homes.", {"pay", "tax", "surcharge"}),
        ("lend", "My aunt lent me her car.", {"borrow"}),
        ("rise", "Prices rose by ten percent.", {"fall", "drop", "decline", "rising"}),
        ("spring", "The spring in the mattress broke.", {"springtime"}),
        ("kick the bucket", "The old man finally kicked the bucket.", {"kick", "bucket", "kick off"}),
        ("organise", "They organised a meeting.", {"organize"}),
    ],
)
def test_no_stem_opposite_or_converse_is_offered(news, word, sentence, barred):
    found = words(news.query(word, sentence=sentence, top=40))
    assert len(found) > 10 and not barred & set(found)


def test_a_phrase_is_the_verb_that_the_sentence_makes_it(news):
    assert {row.pos for row in news.query("share in", sentence="They will share in the profits.")} == {"v"}


def test_context_options_choose_the_sense(news):
    assert "increase" in words(news.query("raise", obj="price", top=2))
    assert {"levy", "impose"} & set(words(news.query("charge", obj="tax", top=3)))
    assert {"recharge", "power"} & set(words(news.query("charge", obj="battery", top=2)))
    assert news.query("raised", obj="price", candidates="lift")[0].form == "lifted"


def test_a_word_that_the_corpus_lacks_is_marked(news):
    with collect_notes() as notes:
        rows = news.query("procrastinate")
    assert {"delay", "postpone"} & set(words(rows[:3])) and "lacks the verb 'procrastinate'" in notes[0]
    assert {row.source for row in rows if not row.count} <= {"wordnet", "encoder"}
    assert any(not row.count for row in rows)
    with pytest.raises(NotFoundError, match="nearest spellings"):
        news.query("raisse", obj="price")
    with pytest.raises(NotFoundError):
        news.query("procrastinate", method="blend")


@pytest.mark.parametrize("context", [{"sentence": RAISED}, {"obj": "price"}])
def test_a_score_is_the_same_proposed_or_given_and_in_any_company(news, context):
    proposed = {row.word: row.score for row in news.query("raise", **context, top=5)}
    for size in (1, 5):
        some = random.Random(size).sample(sorted(proposed), size)
        given = {row.word: row.score for row in news.query("raise", **context, candidates=[*some, "breed"])}
        assert [given[word] for word in some] == pytest.approx([proposed[word] for word in some], abs=1e-5)


def test_a_batch_gives_the_answers_of_single_questions(news, run):
    asked = [{"word": "raise", "sentence": RAISED}, {"word": "cut", "sentence": "The bank cut its rates."}]
    done = run("query", "--corpus", "news", "--batch", "-", stdin="\n".join(map(json.dumps, asked)))
    for line, each in zip(done.out.splitlines(), asked, strict=True):
        assert [row["score"] for row in json.loads(line)] == [row.score for row in news.query(**each)]


def test_given_candidates_all_come_back_as_typed(news):
    rows = news.query("raise", sentence=RAISED, candidates=["raises", "Increased", "put up", "xyzzyq", "?"])
    assert (rows[0].word, rows[0].form) == ("Increased", "increased")
    assert (rows[-1].word, rows[-1].score) == ("raises", 0)
    assert len(rows) == 5 and {row.word: row.source for row in rows}["xyzzyq"] is None


def test_the_shares_add_up_to_the_score(news):
    row = news.query("raise", sentence=RAISED, explain=True, top=1)[0]
    bias = ranker.shipped(ENGLISH.substitution.weights, news.status()[0].tokens, wordnet=True).biases["v"]
    assert row.shares.keys() == {"corpus", "mask", "swap", "wordnet", "word"}
    assert bias + sum(row.shares.values()) == pytest.approx(math.log(row.score / (1 - row.score)))
    assert "increas" in row.example.lower() and row.carriers
    bare = news.query("raise", sentence=RAISED, explain=True, top=1, wordnet=False, counts=False)[0]
    assert bare.shares.keys() == {"mask", "swap", "word"}
    with pytest.raises(UsageError):
        news.query("raise", method="blend", counts=False)


def test_a_fields_own_term_can_win_and_a_part_keeps_to_its_words(corpus, tmp_path):
    draw = random.Random(0)
    things = {"glorptase": ["flood", "soak"], "zunktorin": ["flood", "soak"], "loan": ["owe", "pay"]}
    field = "".join(
        two_topics.sentence(noun, draw.choice(verbs), *draw.sample(two_topics.NOUNS[topic], 3))
        for (noun, verbs), topic in zip(things.items(), ("river", "river", "money"), strict=True)
        for _ in range(60)
    )
    two_topics.ingested(corpus, tmp_path, music=two_topics.background(), field=field)
    assert corpus.query("glorptase", sentence="The glorptase soaks the mud.", pos="n")[0].word == "zunktorin"
    rows = corpus.query("song", pos="n", where="name=music.conllu")
    assert rows and set(words(rows)) <= {"drum", "choir", "tune", "harp", "bell"}


def test_two_uses_are_compared_by_their_sense(news):
    def similarity(other):
        return news.similar("raise", sentence=RAISED, other_sentence=other)[0].similarity

    assert similarity(RAISED) == 1 > similarity("The bank raised its rates.")
    assert similarity("The bank raised its rates.") > similarity("She raised three children alone.")
    cranes = {"sentence": "A crane flew over the marsh.", "other_sentence": "The crane lifted a beam."}
    assert 0 < news.similar("crane", **cranes)[0].similarity < 1


def test_examples_like_a_sentence_share_its_sense(news):
    lines = news.examples("interest", sentence="They sold their interest in the mine.", top=3)
    assert len(lines) == 3 and not any("rate" in line.right[:8] for line in lines)
    lines = news.examples("interest", sentence="Interest rates will fall.", top=3)
    assert all("rate" in line.right[:8] for line in lines)


def test_with_no_network_blend_answers_and_says_so_once(news, run, monkeypatch, tmp_path):
    def unreachable(model):
        raise DownloadError(f"Could not download {model.name}.")

    monkeypatch.setattr(encoder, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(hub, "fetch", unreachable)
    done = run("query", "--corpus", "news", "--batch", "-", stdin='{"word": "raise", "obj": "price"}\n' * 2)
    rows = json.loads(done.out.splitlines()[1])
    assert done.status == 0 and done.err.count("Could not download") == 1
    expected = news.query("raise", obj="price", method="blend")
    assert [(row["word"], row["method"]) for row in rows] == [(word, "blend") for word in words(expected)]
    with pytest.raises(DownloadError):
        has_encoders(news, Setup(tmp_path, methods=("neural",)))
    assert not has_encoders(news, Setup(tmp_path))
