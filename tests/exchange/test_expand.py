import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb import UsageError
from ctxdb.db.state import asking
from ctxdb.lexicon.kinship import FAR, NEAR, closeness
from ctxdb.questions.expand.keyword_query import read_query


@pytest.fixture(scope="module")
def cards(made):
    return made(
        cards=[
            *["Bulls/bull/NOUN/2/nsubj charge/charge/VERB/0/root"] * 5,
            "card/card/NOUN/2/compound charge/charge/NOUN/0/root",
            "charge/charge/NOUN/2/nsubj:pass declined/decline/VERB/0/root",
            "charge/charge/VERB/0/root batteries/battery/NOUN/1/obj",
            "charged/charge/VERB/0/root with/with/ADP/3/case fraud/fraud/NOUN/1/obl",
            "set/set/VERB/0/root up/up/ADP/1/compound:prt cards/card/NOUN/1/obj",
            "set/set/VERB/0/root new/new/ADJ/3/amod records/record/NOUN/1/obj",
        ]
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "card charge declined",
            ["compound_of:charge/n", "compound:card/n obj_of:decline/v", "obj:charge/n"],
        ),
        ("CHARGE, battery?", ["obj:battery/n", "obj_of:charge/v"]),
        ("charged with fraud", ["pp_with:fraud/n", "", "pp_obj_with:charge/v"]),
        ("set up cards", ["obj:card/n", "obj_of:set up/v"]),
        ("new battery zzz", ["mod_of:battery/n", "mod:new/a", ""]),  # never seen together
    ],
)
def test_the_triples_say_how_a_query_is_read(cards, text, expected):
    with asking(cards.store):
        assert [" ".join(sorted(term.context)) for term in read_query(cards.store, text)] == expected


def test_alternatives_fit_and_are_no_opposites(news):
    rows = news.expand("Raised oil prices", top=10, min_weight=0)
    raised = [row for row in rows if row.word == "Raised"]
    assert (raised[0].pos, raised[0].start, raised[0].context) == ("v", 0, ["obj:price/n"])
    assert "increase" in [row.alternative for row in raised[:3]]
    assert not {"lower", "decrease", "oil", "price"} & {row.alternative for row in rows}


def test_the_parts_of_a_fixed_compound_are_left_alone(news):
    assert {row.word for row in news.expand("cut interest rates", min_weight=0)} == {"cut"}


def test_a_sister_weighs_less_than_a_synonym():
    others = ("springtime", "season", "zorblat", "summer")
    assert [closeness("spring", other, "n") for other in others] == [1, NEAR, NEAR, FAR]


def test_none_when_unsure(news, run):
    found = run("expand", "the zorblat of Japan", "--corpus", news.name, "--format", "json")
    assert (found.status, found.rows) == (0, []) and "'zorblat'" in found.err


@pytest.mark.parametrize(("text", "said"), [(" ?! ", "no words"), ("oil " * 101, "more than 100")])
def test_what_is_no_query_is_refused(news, text, said):
    with pytest.raises(UsageError, match=said):
        news.expand(text)


PIECES = st.sampled_from(
    ["oil", "Prices", "cut", "up", "of", "rate", "'", "%s", "\0", "x/n", "é", "-", "1:2", "\n"]
)


@settings(max_examples=25)
@given(st.lists(PIECES, max_size=5))
def test_rows_point_into_the_query_in_order(news, pieces):
    text = " ".join(["share", *pieces])
    rows = news.expand(text, min_weight=0.05)
    assert all(text.startswith(row.word, row.start) and 0.05 <= row.weight <= 1 for row in rows)
    assert rows == sorted(rows, key=lambda row: (row.start, -row.weight))
