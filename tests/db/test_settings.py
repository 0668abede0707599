"""A server whose administrator has set what ctxdb does not expect."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.build import job
from ctxdb.db.connection import open_connection
from ctxdb.errors import DatabaseError
from tests.storing import document, write

LIMIT = 0.25  # seconds
TIMEOUTS = ["statement", "lock", "idle_session", "idle_in_transaction_session", "transaction"]
UNUSUAL = {f"{kind}_timeout": f"{LIMIT}s" for kind in TIMEOUTS} | {
    "standard_conforming_strings": "off",
    "backslash_quote": "off",
    "array_nulls": "off",
    "transform_null_equals": "on",
    "quote_all_identifiers": "on",
    "default_transaction_isolation": "serializable",
    "default_transaction_deferrable": "on",
    "exit_on_error": "on",
    "plan_cache_mode": "force_generic_plan",
    "check_function_bodies": "off",
    "datestyle": "German",
    "intervalstyle": "iso_8601",
    "timezone": "Asia/Kathmandu",
    "extra_float_digits": "-3",
    "bytea_output": "escape",
    "client_encoding": "LATIN1",
    "search_path": "nowhere",
}


@pytest.fixture(scope="module")
def managed(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE managed")
        for name, value in UNUSUAL.items():
            if name != "transaction_timeout" or connection.info.server_version >= 170_000:
                connection.execute(f"ALTER DATABASE managed SET {name} = '{value}'")
    return make_conninfo(url, dbname="managed")


def test_every_step_gives_what_it_does_elsewhere(managed, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(job, "TOKENS_FOR_A_SHARD", 1)
    path = write(tmp_path / "a.conllu", *(document(n, *range(n, n + 20), year=n) for n in (0, 20, 40)))

    def answers(corpus, name):
        corpus.ingest([path], workers=1)
        corpus.remove(where=["year=20"])
        corpus.build()
        corpus.export("triples", tmp_path / f"{name}.tsv")
        assert corpus.status()[0].documents == 2
        return [
            corpus.query("charging", obj="taxes", candidates="impose,collect"),
            corpus.sketch("bank"),
            corpus.examples("fee"),
            sorted((tmp_path / f"{name}.tsv").read_text().splitlines()),
        ]

    with ctxdb.connect(managed, corpus="back\\slash") as there:
        assert answers(there, "there") == answers(corpus, "here")


def test_a_writer_may_idle_and_work_for_long(managed):
    with ctxdb.connect(managed) as corpus, corpus.store.writing():
        time.sleep(2 * LIMIT)
        with corpus.store.transaction():
            time.sleep(2 * LIMIT)
            slept = corpus.store.connection.execute("SELECT 1 FROM pg_sleep(%s)", [2 * LIMIT])
            assert slept.fetchall() == [(1,)]


def test_a_writer_waits_its_turn(managed):
    with ctxdb.connect(managed) as first, ctxdb.connect(managed) as second, ThreadPoolExecutor() as pool:

        def write_next():
            with second.store.writing():
                return "written"

        with first.store.writing():
            waiting = pool.submit(write_next)
            time.sleep(3 * LIMIT)
            assert not waiting.done()
        assert waiting.result() == "written"


def test_values_arrive_whole_and_an_error_ends_no_session(managed):
    with open_connection(managed) as connection:
        with pytest.raises(psycopg.errors.DivisionByZero):
            connection.execute("SELECT 1 / 0")
        query = "SELECT 1 / 3::float8, now(), interval '1 day', %s::text[]"
        third, now, day, array = connection.execute(query, [["a", None]]).fetchone()
        assert (third, now.year > 2000, day.days, array) == (1 / 3, True, 1, ["a", None])


@pytest.mark.parametrize("write", [False, True])
def test_a_users_own_sql_keeps_the_users_limits(url, write):
    with ctxdb.connect(make_conninfo(url, options="-c statement_timeout=100"), corpus="limited") as corpus:
        corpus.ingest(texts=["Banks charge fees."], workers=1, build=False)
        with pytest.raises(DatabaseError, match="statement timeout"):
            corpus.sql("SELECT pg_sleep(60)", write=write)
        assert corpus.store.connection.execute("SHOW statement_timeout").fetchone() == ("0",)


def test_a_server_that_only_reads_is_not_overruled(url, tmp_path):
    reading = make_conninfo(url, options="-c default_transaction_read_only=on")
    with (
        ctxdb.connect(reading, corpus="unwritten") as corpus,
        pytest.raises(DatabaseError, match="only reads"),
    ):
        corpus.ingest([write(tmp_path / "a.conllu", document(1, 1))], workers=1)
