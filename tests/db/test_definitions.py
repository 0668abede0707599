"""A build replaces ctxdb's own functions and views, of whatever version, and leaves a user's alone."""

import pytest
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.build.definitions import MARK
from tests.storing import administer, table
from tests.treebank import clause, ingest

OBJECTS = """
    SELECT oid::regprocedure::text FROM pg_proc WHERE pronamespace = to_regnamespace(current_schema())
    UNION ALL
    SELECT relname::text FROM pg_class
    WHERE relnamespace = to_regnamespace(current_schema()) AND relkind = 'v'"""
OLD_BLEND = "blend(text,integer,text[],text[],boolean,integer,text)"


@pytest.fixture
def built(corpus, tmp_path):
    return ingest(corpus, tmp_path, [clause("charge", "tax"), clause("levy", "tax")] * 2, wordnet=False)


@pytest.fixture
def change(url, built):
    return lambda statements: administer(url, f"SET search_path = {built.name}; {statements}")


def objects(corpus):
    return {name for (name,) in table(corpus, OBJECTS)}


def function(signature, value=1):
    return f"CREATE FUNCTION {signature} RETURNS integer LANGUAGE sql AS 'SELECT {value}';"


@pytest.fixture
def first_release(built, change):
    """As the first release left a corpus: no marks, and a documented view on an internal one that is gone."""
    current = objects(built)
    change(f"""
        DO $$ DECLARE own regprocedure; BEGIN
            FOR own IN SELECT oid FROM pg_proc WHERE starts_with(obj_description(oid), '{MARK}')
                                                 AND pronamespace = to_regnamespace(current_schema())
            LOOP EXECUTE format('DROP FUNCTION %s', own); END LOOP;
        END $$;
        DROP VIEW word_profiles;
        CREATE VIEW blend_models AS
        SELECT ''::text AS task, true AS wordnet, ''::text AS pos, ''::text AS feature,
               0::float8 AS weight, 0::float8 AS centre, 0::float8 AS bias;
        CREATE OR REPLACE VIEW blend_weights AS TABLE blend_models;
        {function(OLD_BLEND)} {function("triples_of(integer, integer, text)")}
        {function("negates(text, text)")}""")
    return current


def test_what_the_first_release_made_gives_way(built, change, first_release):
    change(f"""
        CREATE VIEW mine AS SELECT word, (SELECT count(*) FROM blend_weights) AS weights
                            FROM paraphrases('charge', 'v', ARRAY['obj:tax'], candidates => ARRAY['levy']);
        {function("blend(integer)", 7)} {function("thesaurus(integer)", 8)}""")
    built.build(full=True)
    assert objects(built) == first_release | {"mine", "blend(integer)", "thesaurus(integer)"}
    found = table(built, "SELECT word, weights > 100, blend(0), thesaurus(0) FROM mine")
    assert found == [("levy", True, 7, 8)]


def test_a_corpus_of_the_first_release_is_removed_whole(built, first_release):
    built.remove(everything=True)
    assert built.name not in built.store.corpora()
    assert not built.store.run("store/session.schema", corpus=built.name).fetchall()


def test_removal_spares_a_users_function_of_an_internal_name(url, built, change):
    change(function("support(integer)", 7))
    built.remove(everything=True)
    administer(url, f"SELECT {built.name}.support(0)")


def test_a_retired_signature_is_free_for_a_user(built, change):
    change(function(OLD_BLEND))
    built.build(full=True)
    assert OLD_BLEND in objects(built)


def test_an_outdated_function_stays_while_a_users_view_needs_it(built, change, caplog):
    change(f"""
        {function("outdated()")} COMMENT ON FUNCTION outdated IS '{MARK}, version 0.';
        CREATE VIEW mine AS SELECT outdated()""")
    built.build(full=True)
    assert table(built, "TABLE mine") == [(1,)] and "no longer has outdated()" in caplog.text
    change("DROP VIEW mine")
    built.build(full=True)
    assert "outdated()" not in objects(built)


@pytest.mark.parametrize(
    "definition",
    [
        function("blend_breadth(top bigint)"),
        function("blend_breadth(other_name bigint)"),
        "CREATE TABLE word_profiles (id integer)",
        "CREATE VIEW word_profiles AS SELECT 1 AS id",
    ],
)
def test_a_users_object_under_a_new_name_is_not_overwritten(built, change, first_release, definition):
    change(definition)
    with pytest.raises(ctxdb.CtxdbError, match=r"needs the name of (blend_breadth|word_profiles)"):
        built.build(full=True)
    assert OLD_BLEND in objects(built)


def test_a_reader_may_call_the_new_functions(url, built, change, first_release):
    change(f"""
        CREATE ROLE caller LOGIN PASSWORD 'secret'; GRANT USAGE ON SCHEMA {built.name} TO caller;
        GRANT SELECT ON ALL TABLES IN SCHEMA {built.name} TO caller;
        GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA {built.name} TO caller;
        ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM public""")
    try:
        built.build(full=True)
    finally:
        change("ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO public")
    with ctxdb.connect(make_conninfo(url, user="caller", password="secret"), corpus=built.name) as reader:
        assert reader.query("charge", obj="tax", method="blend", candidates=["levy"])[0].uses == 2
