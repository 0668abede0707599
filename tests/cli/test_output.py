"""What every command shares: formats, exit statuses, and a light start."""

import csv
import io
import json
import os
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from ctxdb.output import to_json, write_delimited

AWKWARD = "SELECT '=SUM(A1)' AS formula, E'\\x1b[31mred' AS escape, -1.5 AS number, 'NaN'::float AS nan"


def test_text_stays_text_in_every_format(run, news):
    outputs = {
        name: run("sql", AWKWARD, "--corpus", "news", "--format", name).out
        for name in ("table", "json", "csv", "tsv")
    }
    assert not any("\x1b" in output for output in outputs.values())
    assert json.loads(outputs["json"]) == [
        {"formula": "=SUM(A1)", "escape": "\x1b[31mred", "number": -1.5, "nan": None}
    ]
    assert outputs["csv"].splitlines()[1] == "'=SUM(A1),\\x1b[31mred,-1.5,"
    assert outputs["tsv"] == outputs["csv"].replace(",", "\t")


@given(st.text())
def test_any_text_survives_json_and_is_no_formula_in_csv(text):
    assert json.loads(to_json(text)) == text
    file = io.StringIO()
    write_delimited(file, ["text", "end"], [[text, 1]])
    _, (cell, end) = csv.reader(io.StringIO(file.getvalue()))
    assert end == "1" and not cell.lstrip().startswith(("=", "+", "-", "@"))


def test_exit_statuses(run, news):
    assert run("query", "raise", "--corpus", "news").status == 0
    assert run("query", "xyzzy", "--corpus", "news").status == 1
    for wrong in (
        ["--pos", "z"],
        ["--context", "object:price"],
        ["--context", "price"],
        ["--at", 3],
        ["--top", 0],
    ):
        done = run("query", "raise", *wrong, "--corpus", "news")
        assert (done.status, done.out) == (2, "") and done.err


def process(url, *arguments, **options):
    environment = {**os.environ, "CTXDB_URL": url, "CTXDB_CORPUS": "news"}
    return subprocess.Popen(
        [sys.executable, *arguments], env=environment, stderr=subprocess.PIPE, text=True, **options
    )


def test_a_plain_query_imports_nothing_heavy(url, news):
    done = process(
        url, "-X", "importtime", "-m", "ctxdb", "query", "raise", "--obj", "price", stdout=subprocess.PIPE
    )
    out, err = done.communicate()
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in err.splitlines()}
    assert "increase" in out and "psycopg" in imported
    assert not imported & {"spacy", "numba", "scipy", "nltk", "sqlalchemy", "alembic", "sklearn", "fastapi"}


def test_a_closed_pipe_is_quiet(url, news):
    reader = process(url, "-m", "ctxdb", "sql", "SELECT text FROM sentences", stdout=subprocess.PIPE)
    assert reader.stdout.readline().strip() == "text"
    reader.stdout.close()
    assert reader.stderr.read() == ""
    reader.wait()
