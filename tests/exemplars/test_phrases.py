import math
from typing import get_args

import numpy as np
import pytest

from ctxdb.core.headword import resolve
from ctxdb.db.state import asking
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import collect_notes
from ctxdb.questions.phrase import Composition, Prototype, prototypes
from ctxdb.questions.phrase.two_words import find_pair, occurrences
from tests.two_topics import ADJECTIVES, NOUNS, VERBS, ingested, sentence

PROTOTYPES, COMPOSITIONS = get_args(Prototype), get_args(Composition)
RECIPES = [{"prototype": name, "compose": compose} for name in PROTOTYPES for compose in COMPOSITIONS]


@pytest.fixture(scope="module")
def topics(new_corpus, tmp_path_factory):
    return ingested(new_corpus(), tmp_path_factory.mktemp("topics"))


@pytest.fixture(scope="module")
def english(new_corpus):
    corpus = new_corpus()
    texts = [
        "We use the knowledge that we have.",
        "Their knowledge was used.",
        "Knowledge is of no use.",
        "The land use changed.",
        "They gave up hope.",
        "A large number of people came.",
        "She saw the large numbers.",
    ]
    corpus.ingest(texts=texts, workers=1)
    return corpus


def components(store, vector):
    words = prototypes.dimensions(store).words
    return {word: value for word, value in zip(words, vector.tolist(), strict=True) if value}


def test_a_prototype_worked_by_hand(corpus, tmp_path):
    text = (
        sentence("otter", "wash", "bank") * 2
        + sentence("duck", "wash", "bank")
        + sentence("duck", "pay", "fee") * 3
    )
    store = ingested(corpus, tmp_path, one=text).store
    with asking(store):
        found = components(store, prototypes.static(store, resolve(store, "bank").head, None))
    # 6 words beside "bank", 18 in all; "duck" is rarer there (1/6) than in the corpus (4/18).
    assert found == pytest.approx({"otter": math.log(2 / 6 * 18 / 2), "wash": math.log(3 / 6 * 18 / 3)})


def test_the_other_word_selects_the_exemplars(topics):
    with asking(topics.store):
        store = topics.store
        bank, willow, loan = (resolve(store, word).head for word in ("bank", "willow", "loan"))
        for other, topic in ((willow, "river"), (loan, "money")):
            found = components(store, prototypes.dynamic(store, bank, other, None, 20))
            assert set() < found.keys() <= {*NOUNS[topic], *VERBS[topic]}
        assert prototypes.dynamic(store, bank, loan, None, 100) == pytest.approx(
            prototypes.static(store, bank, None)
        )
        for sense in prototypes.multi(store, find_pair(store, "willow bank"), 5):
            assert (
                set()
                < components(store, sense).keys()
                <= {*NOUNS["river"], *VERBS["river"], "bank", "wet", "green"}
            )


def test_the_phrases_own_uses_guide(topics):
    with asking(topics.store):
        store = topics.store
        for typed, topic in (("flood bank", "river"), ("owe bank", "money")):
            words = find_pair(store, typed)
            found = components(store, prototypes.guided(store, words.second, words, 0))
            assert set() < found.keys() <= {*NOUNS[topic], *VERBS[topic]}


@pytest.mark.parametrize(
    ("typed", "lemmas", "kind", "count"),
    [
        ("use knowledge", "use knowledge", "verb-object", 2),
        ("Using the knowledge", "use knowledge", "verb-object", 2),
        ("to use their knowledge", "use knowledge", "verb-object", 2),
        ("land-use", "land use", "noun-noun", 1),
        ("a large number", "large number", "adjective-noun", 2),
        ("larger numbers", "large number", "adjective-noun", 2),
        ("gave up hope", "give up hope", "verb-object", 1),
        ("knowledge use", "knowledge use", "noun-noun", 0),
    ],
)
def test_reading_a_phrase(english, typed, lemmas, kind, count):
    with asking(english.store):
        words = find_pair(english.store, typed)
        assert (str(words), words.kind, len(occurrences(english.store, words))) == (lemmas, kind, count)


def test_two_bare_words_lean_to_the_compound(corpus, tmp_path):
    compound = sentence("otter", "join", "group", modifier=("support", "NOUN", "compound"))
    store = ingested(corpus, tmp_path, one=sentence("otter", "support", "group") * 2 + compound).store
    with asking(store):
        kinds = [find_pair(store, typed).kind for typed in ("support group", "support the group")]
    assert kinds == ["noun-noun", "verb-object"]


def test_the_kind_can_be_given(english):
    assert english.phrase("land use", "use knowledge", kind="noun-noun")[0].pos == "noun-noun"
    with pytest.raises(NotFoundError, match="no adjective-noun phrase"):
        english.phrase("land use", kind="adjective-noun")


@pytest.mark.parametrize("recipe", RECIPES, ids=str)
def test_like_phrases_are_the_more_similar(topics, recipe):
    def similarity(first, second):
        return topics.phrase(first, second, **recipe)[0].similarity

    assert similarity("flood bank", "wet sand") > similarity("flood bank", "cheap loan")
    assert similarity("flood bank", "wet sand") == pytest.approx(similarity("wet sand", "flood bank"))
    assert similarity("wet sand", "wet sands") == pytest.approx(1)


@pytest.mark.parametrize("prototype", PROTOTYPES)
def test_the_nearest_words(topics, prototype):
    rows = topics.phrase("wet sand", prototype=prototype, top=4)
    assert len(rows) == 4
    assert {row.word for row in rows} <= {*NOUNS["river"], *VERBS["river"], *ADJECTIVES["river"]} - {
        "wet",
        "sand",
    }
    assert np.all(np.diff([row.similarity for row in rows]) <= 0)


def test_an_option_of_the_paper_chooses_its_prototype(topics):
    pair = ("flood bank", "wet sand")
    assert topics.phrase(*pair, percent=50) == topics.phrase(
        *pair, prototype="dynamic", compose="mult", percent=50
    )
    assert topics.phrase(*pair, clusters=1) == topics.phrase(*pair, prototype="multi", clusters=1)
    with collect_notes() as notes:
        topics.phrase(*pair, prototype="static", percent=5)
    assert notes == ['`percent` has no effect on `prototype="static"`.']


@pytest.mark.parametrize(
    ("phrase", "options", "error", "message"),
    [
        ("bank", {}, UsageError, "two words"),
        ("", {}, UsageError, "two words"),
        ("wet green sand", {}, UsageError, "two words"),
        ("wet sandd", {}, NotFoundError, "nearest spellings are sand"),
        ("willow loan", {"prototype": "observed"}, NotFoundError, "does not occur"),
        ("wet sand", {"percent": 0}, UsageError, "`percent`"),
        ("wet sand", {"percent": math.nan}, UsageError, "`percent`"),
        ("wet sand", {"clusters": -1}, UsageError, "`clusters`"),
        ("wet sand", {"compose": "sum"}, UsageError, "add, mult"),
        ("wet sand", {"kind": "nn"}, UsageError, "noun-noun"),
    ],
)
def test_mistakes(topics, phrase, options, error, message):
    with pytest.raises(error, match=message):
        topics.phrase(phrase, **options)


def test_an_idiom_is_less_literal(topics):
    literal, half, idiom = (
        topics.compositionality(text)[0] for text in ("loan fees", "tax otter", "mud duck")
    )
    assert literal.score > half.score > idiom.score
    assert half.first_score > half.second_score
    assert (literal.phrase, literal.first, literal.second, literal.uses) == ("loan fee", "loan", "fee", 25)


def test_too_few_uses_get_no_score(topics):
    for text, count in (("wage fund", 2), ("willow loan", 0)):
        with pytest.raises(NotFoundError, match=f"has {count} uses .* too few"):
            topics.compositionality(text)


@pytest.mark.parametrize(
    ("texts", "phrase"),
    [
        (["Banks charge fees.", "Shops charge fees.", "We charge fees.", "Dogs bark."], "charge fees"),
        (["Bank bank bank.", "Bank bank.", "bank bank bank bank"], "bank bank"),
        (["Pay taxes", "Pay taxes!", "Pay taxes."], "pay taxes"),
    ],
)
def test_tiny_corpora(corpus, texts, phrase):
    corpus.ingest(texts=texts, workers=1)
    rows = [
        row
        for recipe in RECIPES
        for other in (None, phrase)
        for row in corpus.phrase(phrase, other, **recipe)
    ]
    assert len(rows) >= len(RECIPES)
    (row,) = corpus.compositionality(phrase)
    assert all(
        -1 <= x <= 1 for x in [row.score, row.first_score, row.second_score, *(r.similarity for r in rows)]
    )


def test_the_commands(topics, run):
    where = ("--corpus", topics.name, "--format", "json")
    (row,) = run("phrase", "wet sand", "flood bank", "--compose", "add", "--percent", 5, *where).rows
    expected = topics.phrase("wet sand", "flood bank", compose="add", percent=5)[0].similarity
    assert row == {"word": "flood bank", "pos": "verb-object", "similarity": pytest.approx(expected)}
    assert run("compositionality", "mud duck", *where).rows[0]["uses"] == 25
    refused = run("compositionality", "wage fund", *where)
    assert (refused.status, refused.out) == (1, "")
