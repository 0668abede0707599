"""Choosing documents by their metadata."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ctxdb
from ctxdb.db.where import documents_where
from tests.storing import store, table

RECORDS = {
    "a": {
        "year": 2019,
        "day": "2019-12-31",
        "author": "Eliot",
        "code": "007",
        "folder": "in/2019",
        "ok": True,
    },
    "b": {
        "year": "2020",
        "day": "2020-05-03T10:00:00",
        "author": "Woolf",
        "code": 7,
        "folder": "in",
        "price": 2.5,
    },
    "c": {"year": 2021, "day": "2021-05-03", "author": 'O"Neil \\ 😀', "tags": ["x", "y"], "folder": "inner"},
    "d": {"year": 999, "shop": {"town": "Ely"}, "price": 10, "first name": "wait..."},
}


@pytest.fixture(scope="module")
def chosen(new_corpus):
    corpus = new_corpus()
    store(corpus, texts=[{"id": key, "text": "Dogs bark.", **fields} for key, fields in RECORDS.items()])
    keys = dict(table(corpus, "SELECT id, record FROM documents"))
    return lambda where: "".join(keys[document] for document in documents_where(corpus.store, where))


@pytest.mark.parametrize(
    ("where", "keys"),
    [
        ("year=2020", "b"),
        ("YEAR == 2019", "a"),
        ("year=2019..2020", "ab"),
        ("year=..2019", "ad"),
        ("year>2019", "bc"),
        ("year!=2020", "acd"),
        ("price=2.50", "b"),
        ("price=2.5..9", "b"),
        ("day=2020", "b"),
        ("day=2020-05", "b"),
        ("day=2020-05-03", "b"),
        ("day<=2020", "ab"),
        ("day>2020", "c"),
        ("day=2019-12-31..2020-05-03", "ab"),
        ("code=007", "a"),
        ("code=7", "b"),
        ("ok=True", "a"),
        ("tags=y", "c"),
        ("shop.town=Ely", "d"),
        ("first name=wait...", "d"),
        ("folder=in", "ab"),
        ("folder=in/2019/", "a"),
        ("id=c", "c"),
        ("name=python#c", "c"),
        ('author=O"Neil \\ 😀', "c"),
        (["year>=2019", "author!=Eliot"], "bc"),
        ({"year": (2020, None)}, "bc"),
        ({"author": ["Eliot", "Woolf"]}, "ab"),
        ({"day": date(2021, 5, 3)}, "c"),
    ],
)
def test_conditions(chosen, where, keys):
    assert chosen(where) == keys


@pytest.mark.parametrize("where", ["year", "year<", {"year": None}, {"year": (1, 2, 3)}, {"year": []}])
def test_what_is_no_condition(chosen, where):
    with pytest.raises(ctxdb.UsageError, match="where"):
        chosen(where)


def test_an_unknown_field_lists_the_known(chosen):
    with pytest.raises(ctxdb.UsageError, match=r"'yaer'.* year, "):
        chosen("yaer=2020")


@settings(max_examples=60)
@given(
    st.text(st.sampled_from("\"\\$@|&()?'% 1.-e\né😀"))
    | st.from_regex(r"-?0*[0-9]{1,30}(\.[0-9]{1,30})?", fullmatch=True)
)
def test_any_value_is_only_a_value(chosen, value):
    assert chosen({"author": value}) == ""
    assert set(chosen({"author": (value or "0", None)})) <= set("abc")
