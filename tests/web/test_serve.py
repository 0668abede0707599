import os
import re
import subprocess
import sys
from urllib.parse import unquote

import httpx
import psycopg
import pytest

import ctxdb
from ctxdb.errors import NotFoundError


@pytest.mark.parametrize("chosen", ["", "a+b/c&d=%41"])
def test_the_command_serves_on_loopback_with_a_token(url, news, chosen):
    command = [sys.executable, "-m", "ctxdb", "serve", "--corpus", "news", "--port", "0", "--no-browser"]
    environment = os.environ | {"CTXDB_URL": url, "CTXDB_TOKEN": chosen}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            site, token = re.search(
                r"(http://127\.0\.0\.1:\d+)/\?token=(\S+)", server.stderr.readline()
            ).groups()
            assert unquote(token) == chosen if chosen else len(token) >= 32
            with httpx.Client(base_url=site, timeout=60, trust_env=False) as client:
                question, header = "/api/complete?prefix=pric", {"Authorization": f"Bearer {unquote(token)}"}
                assert client.get(question).status_code == 401
                assert client.get(question, headers=header).json()[0]["word"] == "price"
                assert client.get(f"{question}&token={token}").json()[0]["word"] == "price"
        finally:
            server.terminate()
        assert server.stderr.read() == ""


def test_a_port_in_use_says_what_to_do(run, site):
    result = run("serve", "--corpus", "news", "--port", site.port, "--no-browser")
    assert result.status == 1
    assert f"Port {site.port} is in use" in result.err
    assert "--port" in result.err


def test_no_corpus_says_how_to_make_one(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE unexplored")
    empty = psycopg.conninfo.make_conninfo(url, dbname="unexplored")
    with ctxdb.connect(empty) as corpus, pytest.raises(NotFoundError, match=r"corpus\.ingest"):
        corpus.serve(port=0, browser=False)


def test_a_corpus_that_is_not_built_says_so_until_it_is(site, corpus):
    corpus.ingest(texts=["The clerk typed the fee."], workers=1, build=False)
    reply = site.get("/word", word="fee", corpus=corpus.name)
    assert (reply.status, "ctxdb build" in reply.text) == (503, True)
    corpus.build()
    assert site.get("/word", word="fee", corpus=corpus.name).status == 200


def test_it_outlasts_its_connections(site, url):
    before = site.get("/word", word="price")
    with psycopg.connect(url, autocommit=True) as connection:
        ended = connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'explorer'"
        )
        assert ended.rowcount
    assert site.get("/word", word="price")[:2] == before[:2]
