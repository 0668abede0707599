"""SQL folds what is typed as Python folds what is stored, whatever the database's locale."""

import random
import sys
import unicodedata

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.db.files import statement
from ctxdb.parse.words import fold
from tests.treebank import clause, ingest

LOCALES = {"c": "LOCALE 'C'", "turkish": "LOCALE 'C' LOCALE_PROVIDER icu ICU_LOCALE 'tr'"}


@pytest.fixture(scope="module", params=LOCALES)
def database(request, url):
    with psycopg.connect(url, autocommit=True) as connection:
        try:
            connection.execute(f"CREATE DATABASE {request.param} TEMPLATE template0 {LOCALES[request.param]}")
        except psycopg.errors.FeatureNotSupported:
            pytest.skip("this PostgreSQL has no ICU")
    return make_conninfo(url, dbname=request.param)


@pytest.fixture(scope="module")
def wrongly_folded(database):
    def among(texts):
        found = connection.execute("SELECT t, folded_spelling(t) FROM unnest(%s::text[]) t", [texts])
        return [(text, folded) for text, folded in found if folded != fold(text)]

    with psycopg.connect(
        database, autocommit=True, options="-c standard_conforming_strings=off"
    ) as connection:
        connection.execute(statement("ask/15_fold"))
        yield among


@pytest.mark.skipif(unicodedata.unidata_version >= "17", reason="it has capitals that PostgreSQL 18 lacks")
def test_every_character_that_folding_changes(wrongly_folded):
    changed = [each for each in map(chr, range(sys.maxunicode + 1)) if fold(each) != each]
    assert len(changed) > 2000
    assert wrongly_folded(changed + [fold(each) for each in changed]) == []


def test_mixtures_of_sigmas_marks_and_apostrophes(wrongly_folded):
    alphabet = "ΣΣΣσςΑάIİıiEÉẞǅÅ𐐀'’.:^`-\\] 1ʰ\u0301\u0307\u0323\u0345\u00ad\u1100\u1161\u11a8"
    draw = random.Random(0)
    texts = ["".join(draw.choices(alphabet, k=draw.randrange(7))) for _ in range(5000)]
    assert wrongly_folded(texts) == []


def test_every_function_takes_a_word_in_any_case(database, tmp_path):
    pairs = [("élire", "émigré"), ("inviter", "émigré"), ("élire", "οδός"), ("inviter", "l'île")]
    pairs += [("voir", "chat"), ("voir", "chien")]
    questions = [
        "SELECT find_word({noun}) AS id WHERE find_word({noun}) IS NOT NULL",
        "SELECT word FROM readings({noun})",
        "SELECT relation_id, word_id FROM read_context(ARRAY['OBJ:' || {noun} || '/n'])",
        "SELECT * FROM contextualize({verb}, 'v', ARRAY['obj:' || {noun}], 'none')",
        "SELECT count FROM paraphrases('inviter', 'v', ARRAY['obj:' || {noun}], 'blend', ARRAY[{verb}])",
        "SELECT context, count FROM carriers('inviter', 'v', ARRAY['obj:émigré'], ARRAY[{verb}])",
        "SELECT word FROM given_words(ARRAY[{verb} || 'x'], 'v')",
    ]
    with ctxdb.connect(database, corpus="accents") as corpus:
        ingest(corpus, tmp_path, [clause(*pair) for pair in pairs for _ in range(3)])
        for question in questions:
            query = question.format(noun="%(noun)s::text", verb="%(verb)s::text")
            for noun in ("Émigré", "E\u0301MIGRE\u0301", "ΟΔΌΣ", "L’ÎLE", "ÉMIGRÉS"):
                expected = corpus.sql(query, {"noun": fold(noun), "verb": "élire"})
                assert expected, (question, noun)
                assert corpus.sql(query, {"noun": noun, "verb": "ÉLIRE"}) == expected, (question, noun)
