"""The default method, on real news and on too little text."""

import json
from math import exp, isfinite

import pytest
from pytest import approx

import ctxdb
from tests.treebank import clause, ingest


def blend(corpus, word, **options):
    return corpus.query(word, method="blend", **options)


def words(rows):
    return [row.word for row in rows]


def test_the_context_moves_the_answer(news):
    candidates = ["increase", "collect"]
    price, money = (
        {r.word: r.score for r in blend(news, "raise", obj=o, candidates=candidates)}
        for o in ("price", "money")
    )
    assert price["increase"] / price["collect"] > money["increase"] / money["collect"]
    assert "reduce" in words(blend(news, "cut", sentence="The bank cut its rates.", top=3))


def test_proposals_are_neither_the_word_nor_its_opposite(news):
    found = words(blend(news, "rise", subj="price", top=30))
    assert "increase" in found
    assert not {"rise", "rise up", "fall"} & set(found)
    assert not {"lower", "reduce", "cut"} & set(words(blend(news, "raise", obj="rate")))
    assert "fall" not in words(news.similar("rise", pos="v", top=30))


def test_candidates_come_back_as_given(news):
    given = ["Increased", "xyzzy", "raise", "increase"]
    rows = blend(news, "Raised", obj="prices", candidates=given)
    assert sorted(words(rows)) == sorted(given)
    assert rows[0].score == rows[1].score > 0
    assert {row.word: row.score for row in rows[2:]} == {"xyzzy": 0, "raise": 0}


def test_sql_gives_every_number_that_is_shown(news):
    row = blend(news, "raise", obj="price", explain=True)[0]
    asked = "'raise', 'v', ARRAY['obj:price']"
    assert news.sql(f"SELECT word, score FROM paraphrases({asked}) LIMIT 1") == [
        {"word": row.word, "score": row.score}
    ]
    shares = news.sql(f"SELECT feature, share FROM blend_shares({asked}) WHERE word = %s", [row.word])
    assert {share.feature: share.share for share in shares} == row.shares
    (bias,) = news.sql(
        "SELECT DISTINCT bias FROM blend_weights WHERE (task, wordnet, pos) = ('proposals', true, 'v')"
    )
    assert row.score == approx(1 / (1 + exp(-bias.bias - sum(row.shares.values()))))
    close = news.sql(f"SELECT context, count FROM carriers({asked}, ARRAY[%s]) WHERE close", [row.word])
    assert row.uses == sum(each["count"] for each in close) > 0
    assert row.carriers == [each.context for each in close[:4]]
    assert news.sql("SELECT 1 FROM exemplars WHERE word = %s AND text = %s", [row.word, row.example])


def test_a_gloss_points_to_the_sense_where_the_corpus_is_silent(corpus, tmp_path):
    ingest(corpus, tmp_path, [clause("charge", "battery"), clause("charge", "fee")] * 2)
    found = words(blend(corpus, "charge", obj="battery"))
    assert "recharge" in found and "accuse" not in found


def test_a_useless_context_is_said_to_be(news, caplog):
    rows = blend(news, "raise", obj="xyzzy")
    assert rows and not rows[0].contextualised
    assert "'xyzzy' does not occur" in caplog.text and "of no use" in caplog.text


def test_a_word_twice_needs_its_offset(news):
    sentence = "They raise  the price, and raise money."
    with pytest.raises(ctxdb.UsageError, match="`at=5` or `at=27`"):
        blend(news, "raise", sentence=sentence)
    assert blend(news, "raise", sentence=sentence, at=5) != blend(news, "raise", sentence=sentence, at=27)
    with pytest.raises(ctxdb.NotFoundError, match="not in the sentence"):
        blend(news, "cut", sentence=sentence)
    with pytest.raises(ctxdb.NotFoundError, match=r"nearest spellings are .*price"):
        blend(news, "prise")


def test_similarity_of_pairs_and_of_uses(news):
    there, back = news.similar("profit", "earnings")[0], news.similar("earnings", "profit")[0]
    assert there.similarity == back.similarity > news.similar("profit", "wheat")[0].similarity
    assert news.similar("profit", "profits")[0].similarity == 1
    rates, prices, money = (
        f"They raised {thing}." for thing in ("the price of oil", "oil prices", "new capital")
    )
    alike, unlike = (
        news.similar("raise", sentence=rates, other_sentence=other, method="blend")[0]
        for other in (prices, money)
    )
    assert alike.similarity > unlike.similarity


def test_on_little_text_only_wordnet_speaks(corpus, tmp_path, caplog):
    ingest(corpus, tmp_path, [clause("charge", "tax"), clause("eat", "tax"), clause("chase", "mouse")])
    rows = blend(corpus, "charged", obj="taxes")
    assert rows and {(row.source, row.uses) for row in rows} == {("wordnet", 0)}
    assert "WordNet alone" in caplog.text
    assert blend(corpus, "charge", obj="tax", wordnet=False) == []
    corpus.ingest(texts=["Kings levy a tax."])
    (levy,) = blend(corpus, "charge", obj="tax", candidates=["levy"])
    assert (levy.source, levy.uses, levy.count) == ("both", 1, 1)
    assert corpus.similar("mice", "tax")[0].similarity < 0.5


@pytest.mark.parametrize("sentences", [[clause("charge", "tax")], [clause("buffalo", "buffalo")] * 3])
def test_scores_stay_finite(corpus, tmp_path, sentences):
    ingest(corpus, tmp_path, sentences)
    verb, noun = (token.partition("/")[0] for token in sentences[0].split())
    for method in ("blend", "none", "strict", "similarity"):
        rows = corpus.query(verb, obj=noun, candidates=[verb, "levy"], method=method, explain=True)
        assert len(rows) == 2 and all(isfinite(row.score) for row in rows)
        json.dumps([row.shares for row in rows], allow_nan=False)


def test_another_language_needs_no_wordnet(corpus, tmp_path):
    money, food = ["steuer", "gebühr", "abgabe", "zoll"], ["brot", "käse", "apfel", "suppe"]
    verbs = {"erheben": money, "verlangen": money, "essen": food, "kochen": food}
    ingest(corpus, tmp_path, [clause(verb, noun) for verb, nouns in verbs.items() for noun in nouns] * 5)
    best = corpus.query("erheben", obj="Gebühr")[0]
    assert (best.word, best.source, best.uses) == ("verlangen", "corpus", 20)
    with pytest.raises(ctxdb.CtxdbError, match="not in English"):
        corpus.query("erheben", sentence="Sie erheben eine Steuer.")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("colour", "color", True),
        ("organise", "organize", True),
        ("e-mail", "email", True),
        ("four", "for", False),
    ],
)
def test_spelling_variants(news, one, other, same):
    assert news.sql("SELECT spelling_key(%s) = spelling_key(%s) AS same", [one, other])[0].same == same


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("obj:small businesses", "obj:business"),
        ("obj:the Oil Price", "obj:price"),
        ("obj:rate of interest", "obj:rate"),
        ("obj:rising prices", "obj:price"),
        ("obj:vice-president", "obj:president"),
        ("subj_of:took control", "subj_of:take"),
        ("obj_of:take into account", "obj_of:take"),
        ("obj:small xyzzy", "obj:xyzzy"),
    ],
)
def test_in_sql_a_phrase_as_a_context_means_its_head(news, phrase, head):
    found, expected = (news.sql("SELECT word_id FROM read_context(ARRAY[%s])", [e]) for e in (phrase, head))
    assert found == expected


def test_features_weights_and_descriptions_go_by_the_same_names(news):
    (row,) = news.sql("SELECT * FROM blend_evidence(profile_of(find_word('raise')), '{}', '{lift}', true)")
    described, weighed = (
        sorted({each.feature for each in news.sql(f"SELECT feature FROM {view}")})
        for view in ("blend_features", "blend_weights")
    )
    assert sorted(row.names) == described == weighed
    assert len(row.features) == len(row.names)
