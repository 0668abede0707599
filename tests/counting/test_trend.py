import csv
import io
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from ctxdb import UsageError
from ctxdb.db.fields import Field
from ctxdb.notes import collect_notes
from ctxdb.questions import examples
from ctxdb.questions.trend.periods import periods_of
from tests.counting.conftest import FIELDS, with_fields
from tests.treebank import clause


def test_each_period_has_a_row_and_an_empty_one_has_no_rate(counted):
    rows = counted.corpus.trend(["cat", "old|red", "absent"], over="year", step=2)
    years = [
        (FIELDS[t.document]["year"] // 2 * 2, t.lemma) for sentence in counted.sentences for t in sentence
    ]
    sizes, counts = Counter(year for year, _ in years), Counter(years)
    assert [(row.period, row.item, row.count, row.tokens) for row in rows] == [
        (year, item, sum(counts[year, lemma] for lemma in item.split("|")), sizes[year])
        for year in range(1990, 2002, 2)
        for item in ("cat", "old|red", "absent")
    ]
    for row in rows:
        if not row.tokens:
            assert (row.per_million, row.low, row.high) == (None, None, None)
        else:
            assert 0 <= row.low <= row.per_million == pytest.approx(1e6 * row.count / row.tokens)
            assert row.per_million < row.high
    assert all(
        pd.DataFrame(rows)[name].dtype.kind in "if" for name in ("period", "count", "per_million", "low")
    )


@pytest.mark.parametrize(("over", "step"), [("year", 5), ("day", "year"), ("day", "month"), ("day", 10)])
def test_a_count_is_its_lines(counted, over, step):
    rows = [row for row in counted.corpus.trend("cat", over=over, step=step) if row.count]
    assert sum(row.count for row in rows) == counted.corpus.examples("cat")[0].total
    for row in rows:
        where = [f"{over}>={row.period}", f"{over}<{row.end}"]
        assert counted.corpus.examples("cat", where=where, top=1)[0].total == row.count


def test_a_burst_in_one_document_widens_the_interval(corpus, tmp_path):
    tax, fee = clause("pay", "tax"), clause("pay", "fee")
    even = [({"year": 1, "n": n}, [tax] * 2 + [fee] * 8) for n in range(5)]
    burst = [({"year": 2, "n": n}, [fee if n else tax] * 10) for n in range(5)]
    with collect_notes() as notes:
        one, other = with_fields(
            corpus, tmp_path, [*even, *burst, ({"year": "n.d."}, [tax]), ({}, [fee])]
        ).trend("tax")
    assert one.per_million == other.per_million == 100_000
    assert (one.low, one.high) == pytest.approx((54_320, 184_094), abs=1)  # 10 + z²/2 ± z·sqrt(10 + z²/4)
    assert other.low < one.low / 2 and other.high > 2 * one.high
    assert "which have no year" in notes[-2] and "'n.d.'" in notes[-1]


def field(*values):
    return Field("when", values, [False] * len(values), np.ones(len(values), int), np.arange(len(values)))


@pytest.mark.parametrize(
    ("values", "step", "bounds", "places"),
    [
        (("1999", "2001"), None, [1999, 2000, 2001, 2002], [0, 2]),
        (("1999", "2001"), "year", [1999, 2000, 2001, 2002], [0, 2]),
        (("-5", "10"), "10", [-10, 0, 10, 20], [0, 2]),
        (("0.1", "0.3"), "0.1", [0.1, 0.2, 0.3, 0.4], [0, 2]),
        (("2019-12-31", "1 Feb 2020"), "month", ["2019-12", "2020-01", "2020-02", "2020-03"], [0, 2]),
        (("20200228", "20200301"), None, ["2020-02-28", "2020-02-29", "2020-03-01", "2020-03-02"], [0, 2]),
        (("03/04/2020", "2021", "unknown"), None, [2020, 2021, 2022], [0, 1, -1]),
        (("03/04/2020", "31/03/2020"), "month", ["2020-03", "2020-04", "2020-05"], [1, 0]),
    ],
)
def test_periods(values, step, bounds, places):
    periods = periods_of(field(*values), step)
    assert (periods.bounds, periods.of_values.tolist()) == (bounds, places)


@pytest.mark.parametrize(
    ("values", "step", "message"),
    [
        (("Whig", "Tory"), None, "numbers or dates"),
        (("1999", "2001"), "month", "has no month"),
        (("03/04/2020",), "month", "ambiguous"),
        (("1", "1e9"), "1", "longer"),
        (("1", "2"), "0", "above 0"),
        (("2020-01-01",), "0.5", "whole years"),
    ],
)
def test_periods_that_cannot_be_made(values, step, message):
    with pytest.raises(UsageError, match=message):
        periods_of(field(*values), step)


def test_a_chart_in_the_terminal_and_in_a_file(counted, run, tmp_path):
    options = ("--corpus", counted.corpus.name, "--over", "day", "--step", "month")
    done = run("trend", "cat", "$a^|old", *options, "--plot", tmp_path / "trend.svg")
    assert "█" in done.out and "no text" in done.out
    assert "per million tokens" in (tmp_path / "trend.svg").read_text()
    assert run("trend", "cat", *options, "--plot", tmp_path / "trend.txt").status == 2


def test_fields_and_their_values(counted):
    types = {row.field: row.type for row in counted.corpus.fields()}
    assert [types[name] for name in ("year", "day", "party")] == ["number", "date", "text"]
    sizes = Counter(FIELDS[t.document]["year"] for sentence in counted.of("Whig") for t in sentence)
    rows = counted.corpus.fields("Year", where="party=Whig")
    assert [(row.value, row.documents, row.tokens) for row in rows] == [
        (y, 1, sizes[y]) for y in sorted(sizes)
    ]


def test_a_list_puts_a_document_under_each_of_its_values(corpus, tmp_path):
    lines = [
        '{"text": "Cats sleep.", "tag": ["a", "b", "a"]}',
        '{"text": "A cat ran.", "tag": ["b"], "number": 7}',
    ]
    (tmp_path / "tagged.jsonl").write_text("\n".join(lines))
    corpus.ingest(tmp_path / "tagged.jsonl", build=False, workers=1)
    assert [(row.value, row.documents, row.tokens) for row in corpus.fields("tag")] == [
        ("b", 2, 7),
        ("a", 1, 3),
    ]
    corpus.build(wordnet=False)
    assert [(row.item, row.count) for row in corpus.frequency("cat", by="tag")] == [("b", 2), ("a", 1)]
    rows = corpus.examples("cat", show=["tag", "number"], sort="left")
    assert [(sorted(row.tag), row.field_number) for row in rows] == [(["a", "b"], None), (["b"], 7)]


def test_all_hits_stream_to_csv_and_join_in_sql(counted, run, monkeypatch):
    monkeypatch.setattr(examples, "BATCH", 2)
    options = ("--cql", "--all", "--show", "year", "--format", "csv", "--corpus", counted.corpus.name)
    rows = list(csv.DictReader(io.StringIO(run("examples", '"old" [lemma="cat"]', *options).out)))
    assert [int(row["number"]) for row in rows] == list(range(1, int(rows[0]["total"]) + 1)) and len(rows) > 2
    joined = counted.corpus.sql(
        "SELECT s.id::text, position::text, (position + 1)::text AS last, metadata ->> 'year' AS year "
        "FROM (SELECT *, lead(word) OVER (PARTITION BY sentence_id ORDER BY position) AS next FROM tokens) t "
        "JOIN sentences s ON s.id = sentence_id JOIN documents d ON d.id = document_id "
        "WHERE (form, next) = ('old', 'cat')"
    )
    found = [(row["sentence_id"], row["position"], row["last_position"], row["year"]) for row in rows]
    assert sorted(found) == sorted(tuple(row.values()) for row in joined)
    assert run("examples", '"absent"', *options).out.strip().endswith("last_position,year")
