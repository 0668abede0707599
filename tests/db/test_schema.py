"""The stored tables: their migrations, their format's version, and large ids."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import ctxdb
from ctxdb.db import tables
from ctxdb.db.migrate import alchemy
from ctxdb.db.schema import VERSION_TABLE, prepare, revisions
from tests.storing import document, numbers, store, table, triples, write


def test_the_migrations_make_the_declared_tables(corpus):
    prepare(corpus.store)
    with alchemy(corpus.store) as (connection, _):
        options = {"version_table": VERSION_TABLE, "compare_type": True, "compare_server_default": True}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), tables.metadata) == []
    views = table(corpus, "SELECT viewname FROM pg_views WHERE schemaname = current_schema")
    assert views == sorted((view,) for view in tables.VIEWS)


def test_a_newer_format_is_refused_unchanged(corpus, tmp_path, run):
    corpus.ingest(write(tmp_path / "a.conllu", document(1, 1)))
    corpus.sql("UPDATE ctxdb_version SET version_num = '9999'", write=True)
    write(tmp_path / "b.conllu", document(1, 2))
    for arguments in (
        ["ingest", tmp_path],
        ["build", "--full"],
        ["remove", "--yes"],
        ["remove", tmp_path, "--yes"],
        ["query", "impose"],
        ["status"],
        ["sql", "SELECT 1"],
    ):
        done = run(*arguments, "--corpus", corpus.name)
        assert done.status == 1
        assert "newer ctxdb" in done.err
    corpus.store.connection.execute("UPDATE ctxdb_version SET version_num = %s", revisions()[-1:])
    assert numbers(corpus) == [1]
    assert corpus.status()[0].up_to_date


def test_ids_past_32_bits(corpus, new_corpus, tmp_path):
    a, b, c = (
        write(tmp_path / f"{n}.conllu", document(1, n, n + 3), document(2, n + 6, half=1)) for n in range(3)
    )
    store(corpus, a)
    corpus.sql(
        f"""UPDATE stored_state SET last_sentence = {2**31 - 2}, revision = {2**32};
        ALTER TABLE stored_documents ALTER id RESTART {2**32};
        ALTER TABLE stored_sources ALTER id RESTART {2**32}""",
        write=True,
    )
    corpus.ingest(b)
    corpus.ingest(c)
    (clean := new_corpus()).ingest(tmp_path)
    assert triples(corpus) == triples(clean)
    assert table(corpus, "SELECT sentence_id FROM exemplars WHERE word = 'kind8'") == [(2**31 + 4,)]
    assert [row.document for row in corpus.examples("kind8", where="half=1")] == ["2.conllu#2"]
    assert corpus.sketch("collect", where="half=1") == clean.sketch("collect", where="half=1") != []
    assert store(corpus, c.rename(tmp_path / "moved.conllu")).already_stored == 2
    assert corpus.remove(where="half=1")[0].documents == 3


@pytest.mark.parametrize("name", ['Odd "name".x', "a:b c'; --", "größe"])
def test_any_printable_name_makes_a_corpus(name, url, tmp_path):
    with ctxdb.connect(url, corpus=name) as corpus:
        corpus.ingest(write(tmp_path / "a.conllu", document(1, 1)))
        assert corpus.query("impose", candidates=["impose"], method="none")
        assert corpus.remove(everything=True)[0].documents == 1


@pytest.mark.parametrize("name", ["", "pg_mine", "x" * 64, "100%", "a\nb", "$user"])
def test_names_that_postgresql_would_bend_are_refused(name, url):
    with pytest.raises(ctxdb.UsageError, match="cannot name a corpus"):
        ctxdb.connect(url, corpus=name)
