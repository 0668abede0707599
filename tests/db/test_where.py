"""Choosing documents by their metadata."""

import re
from contextlib import suppress
from datetime import date, datetime
from operator import eq, ge, gt, le, lt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ctxdb
from ctxdb.db.comparison import beyond, equal
from ctxdb.db.fields import Field
from ctxdb.db.where import documents_where
from ctxdb.notes import collect_notes
from tests.storing import store, table

RECORDS = {
    "a": {
        "year": 2019,
        "day": "2019-12-31",
        "author": "Eliot",
        "code": "007",
        "folder": "in/2019",
        "ok": True,
        "sent": "31/01/2019",
    },
    "b": {
        "year": "2020",
        "day": "2020-05-03T10:00:00",
        "author": "Woolf",
        "code": 7,
        "folder": "in",
        "price": 2.5,
        "sent": "",
    },
    "c": {"year": 2021, "day": "2021-05-03", "author": 'O"Neil \\ 😀', "tags": ["x", "y"], "folder": "inner"},
    "d": {"year": 999, "shop": {"town": "Ely"}, "price": 10, "first name": "wait...", "sent": "unknown"},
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
        ("day=31/12/2019..3 May 2020", "ab"),
        ("day=..31.12.2019", "a"),
        ("author=eliot", "a"),
        ("author!=WOOLF", "acd"),
        ("folder=IN", "ab"),
        (["sent<2020", "sent!=unknown"], "a"),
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
    with pytest.raises(ctxdb.NotFoundError, match="nearest values"):
        chosen({"author": value})
    with suppress(ctxdb.UsageError):
        assert set(chosen({"author": (value or "0", None)})) <= set("abc")


def test_a_value_that_matches_nothing_gets_the_nearest(chosen):
    for where in ("author=Wolf", "author!=Wolf"):
        with pytest.raises(ctxdb.NotFoundError, match="nearest values are 'Woolf'"):
            chosen(where)
    with collect_notes() as notes:
        assert chosen("year!=2025") == "abcd"
        assert chosen({"author": ["Eliot", "Wolf"]}) == "a"
    assert "are '2021', '2020'" in notes[0]
    assert "are 'Woolf'" in notes[1]


def field(*values):
    ones = np.ones(len(values), np.int64)
    return Field("x", values, [False] * len(values), ones, np.arange(len(values)))


def passing(values, condition):
    sign, given = re.fullmatch("([<>=]+)(.*)", condition).groups()
    found = equal(field(*values), given) if sign == "=" else beyond(field(*values), sign, given)
    return np.flatnonzero(found).tolist()


LAYOUTS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d. %m. %Y"),
    *("%d %B %Y", "%B %d, %Y", "%b. %d %Y", "%d-%b-%Y", "%d%b%Y", "%A, the %dth of %B %Y", "%Y年%m月%d日"),
    *("%Y-%m-%dT%H:%M:%S.%fZ", "%Y-%m-%d %H:%M:%S+01:00", "%m/%d/%Y %I:%M %p", "%B %d, %Y at %I:%M%p EST"),
    *("%a, %d %b %Y %H:%M:%S -0800 (PST)", "%a %b %d %H:%M:%S +0000 %Y", "%d/%m/%Y, %H:%M"),
]


@settings(max_examples=300)
@given(
    st.lists(st.datetimes(datetime(2018, 1, 1), datetime(2021, 1, 1)), max_size=6),
    st.dates(date(2018, 1, 1), date(2021, 1, 1)),
    st.sampled_from(LAYOUTS),
    st.sampled_from([("<", lt), ("<=", le), (">", gt), (">=", ge), ("=", eq)]),
)
def test_dates_compare_as_dates_however_they_are_written(times, bound, layout, comparison):
    times = [*times, datetime(2019, 1, 31, 12)]  # which settles the order of day and month
    values, (sign, holds) = [time.strftime(layout) for time in times], comparison
    assert field(*values).type == "date"
    assert [period.start.date() for period in field(*values).periods()] == [time.date() for time in times]
    assert passing(values, f"{sign}{bound}") == [
        n for n, time in enumerate(times) if holds(time.date(), bound)
    ]


@pytest.mark.parametrize(
    ("values", "condition", "places"),
    [
        (["03/04/2019", "05/06/2024"], "<2020", [0]),  # in either order
        (["03/04/2019", "04/03/2019"], "=03/04/2019", [0]),
        (["31/01/2019", "03/04/2019"], ">=01/02/2019", [1]),
        (["31/01/2019", "12/25/2019", "2019-06-01"], "<1 July 2019", [0, 2]),
        (["2019", "May 2020", "2020-06-03"], "<=2020-05", [0, 1]),
        (["2019", "2020"], "<2020-01-01", [0]),
        (["20190131", "20240615"], "<2020", [0]),
        (["2020-05-03T10:00:30", "2020-05-03 10:01", "3 May 2020 9:59 am"], "<=2020-05-03T10:00", [0, 2]),
        (["2020-05-03T23:30:00-05:00", "2020-05-03T23:30:00Z"], "<2020-05-04T00:00Z", [1]),
        (["1200", "35", "07", "-2.5e1"], "<100", [1, 2, 3]),
        (["adams", "Miller", "Émile", "Zoe"], "<=m", [0, 1, 2]),
        (["doc017", "doc120"], "<doc100", [0]),
        (["a/14826", "a/16012", "a/21000", "b/7"], ">=a/16", [1, 2, 3]),
        (["doc1", "doc30", "memo2"], "<doc2", [0]),
        (["report 2019", "report 2021"], "<report 2020", [0]),
        (["2019-01-31_a.txt", "2020-02-01_b.txt"], "<2020-01", [0]),
        (["1984", "May 1984", "Emma", "Ulysses", "Dubliners"], "=1984", [0]),
        (["Eliot", "ELIOT"], "=Eliot", [0]),
        (["Eliot", "ELIOT"], "=eliot", [0, 1]),
    ],
)
def test_comparisons_that_the_values_bear(values, condition, places):
    assert passing(values, condition) == places


@pytest.mark.parametrize(
    ("values", "condition", "cause"),
    [
        (["03/04/2019", "05/06/2019"], "<2019-04-01", "'03/04/2019' is ambiguous.*2019-03-04 or 2019-04-03"),
        (["03/04/2019"], "=2019-03", "ambiguous"),
        (["31/01/2019", "12/25/2019", "03/04/2019"], "<2019-04-01", "ambiguous"),
        (["31.01.2019", "03/04/2019"], "<2019-04-01", "ambiguous"),
        (["1/31/24"], "<2020-01-01", "1924-01-31 or 2024-01-31"),
        (["2019-03-20"], "<03/04/2019", "'03/04/2019' is ambiguous"),
        (["2020"], "<2020-06-01", "both sides"),
        (["2019-01-31", "2019-02-01", "spring 2019"], "=2019", "'spring 2019' may be such a date"),
        (["2019-01-31", "unknown"], "<2020", "mixes dates .* and text .*'unknown'"),
        (["2019-01-31", "31/02/2019"], "<2020", "mixes"),
        (["35", "1,200"], "<100", "mixes numbers .* and text .*'1,200'"),
        (["$35", "$1,200"], "<100", "holds text"),
        (["$35", "$1200"], "<$50", "holds text"),
        (["doc20", "doc120"], "<doc100", "holds text"),
        (["Q4 2019", "Q1 2021"], "<Q1 2020", "holds text"),
        (["31 janvier 2019"], "<2020-01-01", "holds text"),
        (["Autumn 2021", "Winter 2019"], "<Spring 2020", "holds text"),
        (["USD 35", "USD 1,200"], "<USD 50", "holds text"),
        (["April", "January"], "<March", "holds text"),
        (["1548892800"], "<2020-01-01", "holds numbers"),
        (["2019-01-31"], "<yesterday", "Give a date"),
    ],
)
def test_comparisons_that_they_do_not_bear(values, condition, cause):
    with pytest.raises(ctxdb.UsageError, match=cause):
        passing(values, condition)


def test_types():
    types = [field(*values).type for values in (["1", ""], ["2019"], ["2019", "May 2020"], ["a"], ["a", "1"])]
    assert types == ["number", "number", "date", "text", "mixed"]
