"""Any word or phrase is a headword. A token is FORM/LEMMA/UPOS/HEAD/LABEL."""

import pytest

from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import collect_notes
from tests.treebank import ingest

HOLE = "black/black/ADJ/{1}/amod {0}/hole/NOUN/{2}"
SENTENCES = [
    "Stars/star/NOUN/2/nsubj form/form/VERB/0/root " + HOLE.format("holes", 4, "2/obj"),
    "A/a/DET/4/det massive/massive/ADJ/4/amod "
    + HOLE.format("hole", 4, "5/nsubj")
    + " spins/spin/VERB/0/root",
    "Mice/mouse/NOUN/2/nsubj dig/dig/VERB/0/root holes/hole/NOUN/2/obj",
    "Nurses/nurse/NOUN/2/nsubj look/look/VERB/0/root after/after/ADP/4/case patients/patient/NOUN/2/obl",
    "She/she/PRON/2/nsubj looked/look/VERB/0/root well/well/ADV/2/advmod after/after/ADP/5/case "
    "children/child/NOUN/2/obl",
    "He/he/PRON/2/nsubj looks/look/VERB/0/root after/after/ADP/2/compound:prt dogs/dog/NOUN/2/obj",
    "They/they/PRON/2/nsubj looked/look/VERB/0/root daggers/dagger/NOUN/2/obj after/after/ADP/5/case "
    "lunch/lunch/NOUN/2/obl",
    "We/we/PRON/2/nsubj take/take/VERB/0/root into/into/ADP/4/case account/account/NOUN/2/obl "
    "costs/cost/NOUN/2/obj",
    "We/we/PRON/2/nsubj took/take/VERB/0/root the/the/DET/4/det risk/risk/NOUN/2/obj into/into/ADP/6/case "
    "account/account/NOUN/2/obl",
    "We/we/PRON/2/nsubj took/take/VERB/0/root cash/cash/NOUN/2/obj into/into/ADP/6/case "
    "her/her/PRON/6/nmod:poss account/account/NOUN/2/obl",
    "She/she/PRON/2/nsubj lost/lose/VERB/0/root her/her/PRON/4/nmod:poss temper/temper/NOUN/2/obj",
    "A/a/DET/5/det well/well/ADV/4/advmod -/-/PUNCT/4/punct known/know/VERB/5/amod poet/poet/NOUN/0/root",
    "They/they/PRON/2/nsubj found/find/VERB/0/root gold/gold/NOUN/2/obj",
    "They/they/PRON/2/nsubj find/find/VERB/0/root silver/silver/NOUN/2/obj",
    "They/they/PRON/2/nsubj founded/found/VERB/0/root towns/town/NOUN/2/obj",
    "They/they/PRON/2/nsubj gave/give/VERB/0/root it/it/PRON/2/obj up/up/ADP/2/compound:prt",
    "Apple/Apple/PROPN/2/nsubj sells/sell/VERB/0/root apples/apple/NOUN/2/obj",
    "Banks/bank/NOUN/2/nsubj help/help/VERB/0/root small/small/ADJ/4/amod businesses/business/NOUN/2/obj",
]


@pytest.fixture(scope="module")
def phrases(new_corpus, tmp_path_factory):
    return ingest(new_corpus(), tmp_path_factory.mktemp("phrases"), SENTENCES)


def matches(corpus, word, **options):
    return sorted(row.match for row in corpus.examples(word, **options))


def collocates(corpus, word, **options):
    rows = corpus.sketch(word, **options)
    return {(row.relation, row.word) for row in rows if row.relation not in ("pattern", "phrasal")}


@pytest.mark.parametrize(
    ("word", "options", "expected"),
    [
        ("black hole", {}, ["black hole", "black holes"]),
        ("black holes", {}, ["black holes"]),
        ("black hole", {"pos": "n", "obj_of": "form"}, ["black holes"]),
        ("black hole", {"mod": "black"}, []),
        ("look after", {}, ["look after", "looked well after", "looks after"]),
        ("look after", {"pos": "v", "obj": "child"}, ["looked well after"]),
        ("look after", {"context": "pp_after:patient"}, ["look after"]),
        ("look after", {"exact": True}, ["look after"]),
        ("take into account", {}, ["take into account", "took the risk into account"]),
        ("lose one's temper", {}, ["lost her temper"]),
        ("well-known", {}, ["well - known"]),
        ("give up", {}, ["gave it up"]),
        ("found", {}, ["found", "founded"]),
        ("found", {"pos": "v"}, ["founded"]),
        ("apple", {}, ["Apple", "apples"]),
        ("apple", {"pos": "name"}, ["Apple"]),
        ("help", {"obj": "small business"}, ["help"]),
        ("help", {"obj": "large businesses into gold"}, ["help"]),
        ("dag*", {}, ["daggers"]),
    ],
)
def test_lines(phrases, word, options, expected):
    assert matches(phrases, word, **options) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Black holes", {("obj_of", "form"), ("subj_of", "spin"), ("mod", "massive"), ("det", "a")}),
        ("well-known", {("mod_of", "poet")}),
        ("took into account", {("subj", "we"), ("obj", "cost"), ("obj", "risk")}),
    ],
)
def test_a_phrase_has_the_links_of_its_head_to_the_words_outside_it(phrases, typed, expected):
    assert collocates(phrases, typed) == expected


def test_the_noun_of_a_prepositional_verb_is_its_object(phrases):
    found = collocates(phrases, "looking after", relation="obj")
    assert found == {("obj", "patient"), ("obj", "child"), ("obj", "dog")}
    assert [(row.word, row.count) for row in phrases.sketch("look", relation="phrasal")] == [
        ("look after", 3)
    ]


def test_the_readings_are_named(phrases):
    with collect_notes() as notes:
        phrases.examples("found")
    assert notes == [
        "Reading 'found' as the verb 'found' (1) and a form of the verb 'find' (1); `pos` chooses one."
    ]


def test_a_capital_chooses_the_name(phrases):
    assert collocates(phrases, "Apple") == {("subj_of", "sell")}
    assert collocates(phrases, "apple") == {("obj_of", "sell")}


@pytest.mark.parametrize(
    ("typed", "error", "message"),
    [
        ("black poet", NotFoundError, "The phrase 'black poet' does not occur .* though its words do"),
        ("black hoel", NotFoundError, "'hoel' does not occur .* nearest spellings are hole"),
        ("zeb*", NotFoundError, "Nothing in corpus .* matches 'zeb\\*'"),
        ("", UsageError, "empty"),
    ],
)
def test_a_message_says_what_is_missing(phrases, typed, error, message):
    for question in (phrases.examples, phrases.sketch, phrases.senses):
        with pytest.raises(error, match=message):
            question(typed)
