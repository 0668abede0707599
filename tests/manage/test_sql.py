"""The user's own SQL, and passwords."""

import subprocess
import sys

import psutil
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import ctxdb
from ctxdb.db.connection import parameters
from tests.storing import document, holding, numbers, running, store, wait_until, write


@pytest.fixture(autouse=True)
def _stored(corpus, tmp_path):
    store(corpus, write(tmp_path / "a.conllu", document(1, 1)))


def test_it_only_reads_unless_asked(corpus, run):
    for query, status in (
        ("DELETE FROM stored_documents", 1),
        ("COMMIT; DELETE FROM stored_documents", 2),
        ("SELEC 1", 1),
        ("COPY stored_labels TO STDOUT", 2),
        ("SELECT '\udce9'", 2),
        ("SELECT 1\0", 2),
        ("SET search_path = public", 0),
        ("", 0),
    ):
        assert run("sql", query, "--corpus", corpus.name).status == status, query
    corpus.sql("SET search_path = public")
    assert numbers(corpus) == [1]


def test_values_and_columns(corpus):
    assert corpus.sql("SELECT 'a%' AS x, 2 AS x") == [{"x": "a%", "x_2": 2}]
    assert corpus.sql("SELECT %(n)s::int AS n", {"n": 3})[0].n == 3
    assert corpus.sql("SELECT 1 AS n WHERE false").columns == ["n"]
    with pytest.raises(ctxdb.UsageError, match="do not fit"):
        corpus.sql("SELECT %(n)s", [1])


def test_writes_are_all_or_nothing_and_leave_the_connection_as_it_was(corpus):
    for failing in ("CREATE TABLE t (); SELECT 1 / 0", "BEGIN; CREATE TABLE t (); SELECT 1 / 0"):
        with pytest.raises(ctxdb.DatabaseError, match="division"):
            corpus.sql(failing, write=True)
    assert corpus.sql("CREATE TABLE t (); SET search_path = public; SELECT 1 AS n", write=True)[0].n == 1
    corpus.sql("VACUUM t", write=True)
    assert numbers(corpus) == [1]


def test_a_dropped_connection_is_made_again(corpus, tmp_path):
    for call in (corpus.status, lambda: store(corpus, tmp_path), lambda: corpus.remove(tmp_path)):
        with corpus.store.clone() as other:
            other.connection.execute(
                "SELECT pg_terminate_backend(%s, 60000)", [corpus.store.connection.info.backend_pid]
            )
        assert call()


@pytest.mark.parametrize(
    "given",
    [
        "postgresql://me:s3@cret@host/db",
        "postgresql://me:s3/cret@host/db",
        "postgresql://me:s@3/cret@host/db",
        "postgresql://me:s3%cret@host/db",
        "me:s3cret@host/db",
        "host=h password=s3 cret",
    ],
)
def test_an_unreadable_url_is_not_quoted(given):
    with pytest.raises(ctxdb.UsageError, match="percent-encoded") as raised:
        parameters(given)
    assert "cret" not in str(raised.value)


def test_a_refused_connection_does_not_show_the_password(url, run):
    done = run("status", "--db", make_conninfo(url, user="nobody_here", password="s3cret"))
    assert done.status == 1
    assert "nobody_here" in done.err
    assert "s3cret" not in done.err


def test_no_process_list_shows_the_password(url, corpus):
    password = conninfo_to_dict(url).get("password", "s3cret")
    program = (sys.executable, "-m", "ctxdb", "sql", "--corpus", corpus.name)
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with running(*program, "--db", make_conninfo(url, password=password), **options) as shell:
        with holding(corpus, "LOCK stored_sentences") as reached:
            print("SELECT text FROM sentences;", file=shell.stdin, flush=True)
            reached(shell)
            family = [own := psutil.Process(shell.pid), *wait_until(own.children)]
            assert not [p.cmdline() for p in family if f"password={password}" in " ".join(p.cmdline())]
        assert "kind1" in shell.communicate()[0]


@pytest.mark.parametrize(
    "query", ["TABLE tokens", "TABLE {}.triples", "SELECT paraphrases('charge', 'v', '{{}}')"]
)
def test_a_built_view_before_a_build_names_the_build(corpus, query):
    corpus.ingest(texts=["Dogs bark."], build=False)
    with pytest.raises(ctxdb.NotBuiltError, match=r"corpus\.build\(\)"):
        corpus.sql(query.format(corpus.name))
    with pytest.raises(ctxdb.DatabaseError, match="tokenz"):
        corpus.sql("TABLE tokenz")
