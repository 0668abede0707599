"""Targets that the built tables do not describe: a phrase, a word within a part, and one sense."""

import random
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ctxdb import lexicon
from ctxdb.core import dense
from ctxdb.core.entry import described_entry
from ctxdb.core.headword import resolve
from ctxdb.core.profile import Profile
from ctxdb.db.state import asking
from ctxdb.lexicon.graph import KINDS
from tests.test_pinned import SCENES, clause
from tests.treebank import conllu

PAPER = ("none", "strict", "similarity")
EVERYWHERE = "name!=nowhere"
WITH_DOCUMENTS = "sentences s JOIN documents d ON d.id = s.document_id"
CHILDREN = ("child", "baby", "patient", "puppy")


def caring(draw):
    """Nurses look after, tend and feed the same few, and eat ice cream as they eat cake."""
    who, whom = draw.choice(["nurse", "mother", "doctor"]), draw.choice(CHILDREN)
    subject, verb = f"{who}/{who}/NOUN/2/nsubj", draw.choice(["tend", "feed"])
    eats, food = draw.choice(["eat", "lick", "serve"]), draw.choice(["cake", "dessert"])
    return [
        f"{subject} looks/look/VERB/0/root after/after/ADP/4/case {whom}/{whom}/NOUN/2/obl",
        f"{subject} {verb}s/{verb}/VERB/0/root {whom}/{whom}/NOUN/2/obj",
        f"{subject} {eats}s/{eats}/VERB/0/root ice/ice/NOUN/4/compound cream/cream/NOUN/2/obj",
        f"{subject} {eats}s/{eats}/VERB/0/root {food}/{food}/NOUN/2/obj",
        *(
            f"doctor/doctor/NOUN/2/nsubj rubs/rub/VERB/0/root {salve}/{salve}/NOUN/2/obj"
            for salve in ("cream", "cream", "lotion")
        ),
    ]


@pytest.fixture(scope="module")
def scenes(new_corpus, tmp_path_factory):
    """A document for each scene. "Charge" is in three of them, in another sense each."""
    corpus, folder, draw = new_corpus(), tmp_path_factory.mktemp("scenes"), random.Random(0)
    texts = {scene: [clause(draw, scene) for _ in range(150)] for scene in SCENES}
    texts["home"] = [sentence for _ in range(40) for sentence in caring(draw)]
    for name, sentences in texts.items():
        (folder / f"{name}.conllu").write_text(conllu(*sentences), encoding="utf-8")
    corpus.ingest([folder], workers=1, build=False)
    corpus.build(space=["filtered", "window"])
    return corpus


def part(scene):
    return f"name={scene}.conllu"


def words(rows):
    return [row.word for row in rows]


def lines(corpus, word, pos, **options):
    return len(corpus.examples(word, pos=pos, top=10_000, **options))


def components(vector):
    return dict(zip(vector.labels, vector.values.tolist(), strict=True))


@pytest.mark.parametrize("space", ["syntax", "filtered", "window"])
@pytest.mark.parametrize("weight", ["pmi", "count"])
def test_counting_all_of_a_words_uses_gives_its_stored_vector(scenes, space, weight):
    for word, pos in (("charge", "v"), ("bank", "n"), ("high", "a")):
        asked = {"pos": pos, "method": "none", "space": space, "weight": weight}
        stored = components(scenes.contextualize(word, **asked))
        assert stored
        assert components(scenes.contextualize(word, where=EVERYWHERE, **asked)) == approx(stored, abs=1e-5)


@pytest.mark.parametrize("method", PAPER)
def test_the_papers_ranking_for_all_of_a_words_uses_is_the_stored_one(scenes, method):
    stored, counted = (
        {row.word: (approx(row.score), row.uses, row.count) for row in rows}
        for where in (None, EVERYWHERE)
        for rows in [scenes.query("charge", obj="tax", method=method, where=where, top=50)]
    )
    assert counted == stored != {}


@pytest.mark.parametrize(("word", "pos"), [("profit", "n"), ("rise", "v"), ("strong", "a")])
def test_a_whole_words_profile_comes_close_to_its_stored_rows(news, word, pos):
    stored = {row.word: row.similarity for row in news.similar(word, pos=pos, method="cosine")}
    counted = news.similar(word, pos=pos, method="cosine", where=EVERYWHERE)
    assert [row.similarity for row in counted] == approx(list(stored.values()), abs=0.005)
    assert {row.word: row.similarity for row in counted[:5]} == approx(
        {w: stored[w] for w in words(counted[:5])}, abs=1e-5
    )
    listed, again = (
        set(words(news.similar(word, pos=pos, wordnet=False, where=w))) for w in (None, EVERYWHERE)
    )
    assert len(listed & again) >= 8


@pytest.mark.parametrize("kind", ["syntax", "topic"])
def test_a_vector_made_of_other_words_alone_comes_close_to_the_stored_one(news, kind):
    """Not for the very commonest words, to which the SVD of a small corpus gives axes of their own."""
    store = news.store
    nouns = news.sql("SELECT word FROM words WHERE pos = 'n' ORDER BY count DESC, word OFFSET 200 LIMIT 12")
    with asking(store):
        headwords = [resolve(store, row.word, "n") for row in nouns]
        folded = np.array([Profile(store, each, each.uses(store), None).folded(kind) for each in headwords])
        cosines = folded @ dense.vectors(store, kind, [each.head.id for each in headwords]).T
    assert cosines.diagonal().mean() > 0.5
    assert cosines.argmax(axis=1).tolist() == list(range(len(nouns)))


def test_an_entry_made_for_a_question_is_the_one_that_the_build_stores(scenes):
    entry = lexicon.load().entry("tax", "n")
    (stored,) = scenes.sql("SELECT * FROM built_senses WHERE entry_id = %s", [entry])
    with asking(scenes.store):
        (made,) = described_entry(scenes.store, entry)["senses"]
    assert np.dot(made["definition"], stored.definition) == approx(1, abs=1e-4)
    assert (sorted(made["words"]), sorted(made["mentioned"])) == (
        sorted(stored.words),
        sorted(stored.mentioned),
    )
    close = [list(KINDS).index(kind) for kind in ("synonym", "related")]
    kept, own = (
        {link for link in zip(sense["kinds"], sense["others"], strict=True) if link[0] in close}
        for sense in (stored, made)
    )
    assert set() < kept <= own


def test_a_part_has_its_own_pmi_against_the_whole_corpus(scenes):
    asked = {"pos": "v", "method": "none", "where": part("power")}
    counts = components(scenes.contextualize("charge", weight="count", **asked))
    objects = scenes.sketch("charge", pos="v", relation="obj", min_count=1, where=part("power"), top=50)
    battery = next(row.count for row in objects if row.word == "battery")
    assert counts["obj", "battery", "n"] == battery and ("obj", "tax", "n") not in counts
    (all_objects,) = scenes.sql(
        "SELECT sum(count)::int AS total, sum(count) FILTER (WHERE context = 'battery')::int AS battery "
        "FROM triples WHERE relation = 'obj'"
    )
    pmi = log(battery / sum(row.count for row in objects) / (all_objects.battery / all_objects.total))
    assert components(scenes.contextualize("charge", **asked))["obj", "battery", "n"] == approx(pmi)


@pytest.mark.parametrize("method", ["blend", "similarity"])
def test_a_part_moves_the_answer(scenes, method):
    for scene in ("money", "court", "power"):
        found = words(scenes.query("charge", pos="v", method=method, where=part(scene)))
        assert found and set(found) <= set(SCENES[scene][1].split())
    assert scenes.similar("bank", pos="n", where=part("river"))[0].word in ("slope", "shore")


@settings(max_examples=15)
@given(st.sampled_from(["money", "court", "power"]), st.sampled_from(["blend", *PAPER]), st.booleans())
def test_every_count_is_the_number_of_its_lines_in_the_part(scenes, scene, method, linked):
    where, thing = part(scene), SCENES[scene][3].split()[0]
    context = {"obj": thing} if linked else {}
    for row in scenes.query("charge", pos="v", method=method, where=where, explain=True, **context):
        assert row.count == lines(scenes, row.word, "v", where=where) > 0
        shown = scenes.sql(f"SELECT name FROM {WITH_DOCUMENTS} WHERE text = %s", [row.example])
        assert {"name": f"{scene}.conllu"} in shown
        if not linked or not row.contextualised:
            assert row.uses == row.count
        elif len(row.carriers) < 4:
            assert row.uses == sum(lines(scenes, row.word, "v", where=where, obj=o) for o in row.carriers)
    for row in scenes.similar("charge", pos="v", method="blend" if linked else "cosine", where=where):
        assert row.count == lines(scenes, row.word, "v", where=where) > 0


def test_a_given_word_that_the_part_lacks_is_not_the_parts(scenes):
    rows = scenes.query(
        "charge", obj="battery", method="blend", where=part("power"), candidates="recharge,levy,flood"
    )
    assert rows[0].word == "recharge" and rows[0].count > 0
    assert {row.word: (row.count, row.uses, row.source) for row in rows[1:]} == {
        "levy": (0, 0, "wordnet"),
        "flood": (0, 0, None),
    }


@pytest.mark.parametrize("method", ["blend", "cosine"])
def test_a_phrase_is_not_its_head(scenes, method):
    found = words(scenes.similar("ice cream", method=method))
    assert found[0] in ("cake", "dessert") and not {"ice", "cream", "lotion"} & set(found)
    cake, lotion = (scenes.similar("ice cream", other, method=method)[0] for other in ("cake", "lotion"))
    (back,) = scenes.similar("cake", "ice cream", method=method)
    assert back.similarity == approx(cake.similarity) and cake.similarity > 2 * lotion.similarity
    assert (back.word, back.count) == ("ice cream", 40)


def test_a_phrase_has_its_own_wordnet_entry(scenes):
    (dessert,) = scenes.query("ice cream", method="blend", candidates=["dessert"], explain=True)
    assert "wordnet definition" in dessert.shares
    (plain,) = scenes.query("ice cream", method="blend", candidates=["dessert"], explain=True, wordnet=False)
    assert not any(name.startswith("wordnet") for name in plain.shares)


@pytest.mark.parametrize("method", ["blend", *PAPER])
def test_a_prepositional_verb_has_objects(scenes, method):
    found = words(scenes.query("look after", obj="child", method=method))
    assert found[0] in ("tend", "feed") and "look" not in found


@pytest.mark.parametrize("method", ["blend", "similarity"])
def test_a_phrase_may_be_a_candidate(scenes, method):
    rows = scenes.query("tend", obj="child", method=method, candidates="flood,Looks after", explain=True)
    assert words(rows) == ["Looks after", "flood"]
    assert (rows[0].count, rows[0].source) in ((40, "corpus"), (40, "both"))
    assert rows[0].uses == 40 and "looks after" in rows[0].example and set(rows[0].carriers) == set(CHILDREN)


def test_two_uses_of_a_phrase_and_a_word(scenes):
    asked = {"method": "blend", "sentence": "The nurse looks after the child."}
    (tend,) = scenes.similar("look after", "tend", other_sentence="The mothers tend the baby.", **asked)
    (levy,) = scenes.similar("look after", "levy", other_sentence="The firms levy a tax.", **asked)
    assert tend.similarity > levy.similarity + 0.2


def test_a_sense_has_its_own_neighbours(scenes):
    nearest = {scenes.similar("bank", pos="n", sense=sense, method="cosine")[0].word for sense in (1, 2)}
    assert len(nearest) == 2
    (one,) = scenes.similar("bank", "bank", pos="n", sense=1, method="cosine")
    assert 0 < one.similarity < 1


def test_few_uses_in_a_part_are_not_blamed_on_the_corpus(corpus, tmp_path, caplog):
    draw = random.Random(0)
    (tmp_path / "many.conllu").write_text(conllu(*(clause(draw, "money") for _ in range(300))), "utf-8")
    (tmp_path / "one.conllu").write_text(conllu("charge/charge/VERB/0/root it/it/PRON/1/obj"), "utf-8")
    corpus.ingest([tmp_path], workers=1)
    assert corpus.query("charge", method="blend", where=part("one")) == []
    assert corpus.similar("charge", where=part("one")) == []
    assert caplog.text.count("only 1 of the") == 2 and "too little" not in caplog.text
