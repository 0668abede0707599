"""Roles, a streaming replica, and moving a corpus with pg_dump."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.db import server
from ctxdb.downloads import nltk_corpus
from ctxdb.manage.demo import documents_of
from tests.postgres import embedded_server
from tests.storing import administer, document, numbers, store, table, triples, wait_until, write

SENTENCE = "The company raised its oil prices."


def exported(corpus):
    with tempfile.TemporaryDirectory() as folder:
        corpus.export("triples", path := Path(folder, "triples.tsv"), min_count=3)
        return sorted(path.read_text(encoding="utf-8").splitlines())


READS = {
    "status": lambda c: [(row.documents, row.tokens, row.up_to_date) for row in c.status()],
    "sql": lambda c: c.sql("SELECT * FROM paraphrases('raise', 'v', ARRAY['obj:price']) LIMIT 5"),
    "query": lambda c: c.query("raise", sentence=SENTENCE, explain=True),
    "similar": lambda c: c.similar("price"),
    "expand": lambda c: c.expand("raise oil price", min_weight=0),
    "sketch": lambda c: [*c.sketch("price"), *c.sketch("price", where="half=0")],
    "examples": lambda c: c.examples("price", where="half=1"),
    "keywords": lambda c: c.keywords(where="half=0"),
    "senses": lambda c: c.senses("price"),
    "phrase": lambda c: c.phrase("oil price"),
    "compositionality": lambda c: c.compositionality("oil price"),
    "disambiguate": lambda c: c.disambiguate(SENTENCE),
    "contextualize": lambda c: sorted(c.contextualize("raise", obj="price").labels),
    "export": exported,
    "complete": lambda c: c.complete("pri"),
}


def answers(url, name):
    with ctxdb.connect(url, corpus=name) as corpus:
        return {command: read(corpus) for command, read in READS.items()}


def new_role(url, name):
    administer(url, f"CREATE ROLE {name} LOGIN PASSWORD 'secret'")
    return make_conninfo(url, user=name, password="secret")


def new_reader(url, name, schema):
    address = new_role(url, name)
    administer(url, f"GRANT USAGE ON SCHEMA {schema} TO {name}")
    administer(url, f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {name}")
    return address


@pytest.fixture(scope="module")
def built(new_corpus):
    corpus = new_corpus()
    records = itertools.islice(documents_of("reuters", nltk_corpus("reuters")), 150)
    corpus.ingest(texts=({**record, "half": n % 2} for n, record in enumerate(records)), workers=1)
    return corpus


@pytest.fixture(scope="module")
def expected(url, built):
    found = answers(url, built.name)
    assert [command for command, rows in found.items() if not rows] == []
    return found


@pytest.fixture(scope="module")
def second_server(url, built, tmp_path_factory):
    """It has the corpus, moved as docs/corpora.md says."""
    dump = tmp_path_factory.mktemp("dump") / "corpus.dump"
    with embedded_server() as second:
        subprocess.run(
            [server.program("pg_dump"), "-d", url, "-n", built.name, "-Fc", "-f", dump], check=True
        )
        subprocess.run(
            [server.program("pg_restore"), "-d", second, "-1", "--no-owner", "--no-acl", dump], check=True
        )
        yield second


@pytest.fixture
def replica(second_server):
    with ctxdb.connect(second_server) as primary:
        owner = Path(primary.sql("SHOW unix_socket_directories")[0].unix_socket_directories).stat().st_uid
    as_owner = {"user": owner, "group": owner} if owner != os.geteuid() else {}
    with tempfile.TemporaryDirectory(dir="/tmp") as data:
        if as_owner:
            shutil.chown(data, **as_owner)

        def call(program, *arguments):
            subprocess.run(
                [server.program(program), "-D", data, *arguments], cwd=data, check=True, **as_owner
            )

        call("pg_basebackup", "-d", second_server, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
        call("pg_ctl", "start", "--silent", "-l", "log", "-o", f"-k {data} -c shared_buffers=32MB")
        try:
            yield make_conninfo(second_server, host=data)
        finally:
            call("pg_ctl", "stop", "--silent", "-m", "immediate")


def test_a_role_with_only_usage_and_select_reads_also_after_a_rebuild(url, built, expected):
    reader = new_reader(url, "reader", built.name)
    administer(url, "ALTER ROLE reader SET default_transaction_read_only = on")
    assert answers(reader, built.name) == expected
    built.build(full=True)
    assert answers(reader, built.name) == answers(url, built.name)
    administer(url, "ALTER ROLE reader RESET ALL")
    with ctxdb.connect(reader, corpus=built.name) as corpus:
        for change in (
            corpus.build,
            lambda: corpus.remove(where="half=0"),
            lambda: corpus.remove(everything=True),
        ):
            with pytest.raises(ctxdb.DatabaseError, match="owner"):
                change()


def test_a_dump_gives_the_same_answers_on_another_server(url, second_server, built):
    assert answers(second_server, built.name) == answers(url, built.name)


def test_a_streaming_replica_reads_and_follows(second_server, replica, built, tmp_path):
    assert answers(replica, built.name) == answers(second_server, built.name)
    with (
        ctxdb.connect(second_server, corpus=built.name) as primary,
        ctxdb.connect(replica, corpus=built.name) as copy,
    ):
        assert copy.examples("price")
        primary.ingest(added := write(tmp_path / "a.conllu", document(1, 1)))
        position = table(primary, "SELECT pg_current_wal_insert_lsn()::text")[0]
        administer(second_server, "CHECKPOINT")
        wait_until(
            lambda: copy.sql("SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn AS there", position)[0].there
        )
        assert copy.examples("kind1") == primary.examples("kind1") != []
        with pytest.raises(ctxdb.DatabaseError, match="only reads"):
            copy.ingest(added)


def test_grants_made_before_the_first_build_reach_its_views(url, corpus, tmp_path):
    store(corpus, write(tmp_path / "a.conllu", document(1, 1)))
    early = new_reader(url, "early", corpus.name)
    corpus.build()
    with ctxdb.connect(early, corpus=corpus.name) as reader:
        assert triples(reader) == triples(corpus)
        assert reader.examples("kind1")


def test_a_role_that_owns_one_empty_schema_does_everything(url, tmp_path):
    administer(url, "CREATE DATABASE bare")
    url = make_conninfo(url, dbname="bare")
    tenant = new_role(url, "tenant")
    administer(url, "REVOKE TEMP ON DATABASE bare FROM public; DROP SCHEMA public")
    administer(url, 'CREATE SCHEMA "My café" AUTHORIZATION tenant')
    with ctxdb.connect(tenant, corpus="My café") as corpus, ctxdb.connect(url) as administrator:
        for number in (1, 2):
            store(corpus, write(tmp_path / f"{number}.conllu", document(1, number)))
            administrator.build()  # which must leave everything the tenant's
        corpus.ingest(write(tmp_path / "3.conllu", document(1, 3)))
        corpus.remove(tmp_path / "1.conllu")
        assert corpus.build(space="window")[0].up_to_date
        assert corpus.query("charge", obj="fee", candidates=["collect"])
        corpus.remove(everything=True)
        corpus.ingest(tmp_path)
        assert numbers(corpus) == [1, 2, 3]
