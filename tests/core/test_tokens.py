import os
import stat
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.build import chunks as writing
from ctxdb.core import postings
from ctxdb.core.tokens import tokens_of
from ctxdb.db import mapped
from ctxdb.db.chunks import purge_chunks
from ctxdb.db.state import asking
from ctxdb.db.store import Store
from tests.treebank import clause, conllu

GAVE_UP = "They/they/PRON/2/nsubj gave/give/VERB/0/root up/up/ADP/2/compound:prt ././PUNCT/2/punct"
DOCUMENTS = {
    "a": [clause("charge", "tax", "high"), GAVE_UP, clause("pay", "tax")],
    "b": ["gave/give/VERB/0/root alms/alms/NOUN/1/obj", clause("pay", "tax")],
    "c": [clause("shed", "light", "new")],
}
ROWS = """
SELECT s.id, s.document_id, b.grade, t.lexeme, t.word,
       CASE WHEN t.head > 0 THEN t.head - t.place ELSE 0 END, t.relation, t.label
FROM stored_sentences s JOIN built_sentences b USING (id),
     unnest(s.lexemes, b.words, b.heads, b.relations, s.labels)
     WITH ORDINALITY t (lexeme, word, head, relation, label, place)
WHERE b.counted ORDER BY s.id, t.place
"""


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.setattr(mapped, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(mapped, "LEAST_TOKENS", 0)
    monkeypatch.setattr(writing, "CHUNK_TOKENS", 5)
    return tmp_path / "cache"


def add(corpus, folder, *names, **settings):
    for name in names:
        (folder / f"{name}.conllu").write_text(conllu(*DOCUMENTS[name]))
        corpus.ingest(folder / f"{name}.conllu", build=False)
    corpus.build(wordnet=False, **settings)


@pytest.fixture
def store(corpus, url, tmp_path):
    add(corpus, tmp_path, "a", "b")
    with Store(url, corpus=corpus.name) as opened:
        yield opened


def checked_size(store):
    with asking(store):
        tokens = tokens_of(store)
        everywhere = np.arange(tokens.size)
        sentences, documents = tokens.sentence_at(everywhere), tokens.document_at(everywhere)
        columns = [tokens.sentence_ids[sentences], tokens.document_ids[documents], tokens.grades[sentences]]
        columns += [tokens.lexemes, tokens.words, tokens.heads, tokens.relations, tokens.labels]
        assert list(zip(*columns, strict=True)) == store.connection.execute(ROWS).fetchall()
        for word in set(tokens.words):
            assert tokens.positions([word]).tolist() == np.flatnonzero(tokens.words == word).tolist()
        return tokens.size


def test_the_arrays_follow_additions_and_removals(corpus, store, tmp_path, copies):
    assert checked_size(store) == 13
    add(corpus, tmp_path, "c")
    assert checked_size(store) == 16
    for name, left in (("b", 12), ("a", 3)):
        corpus.remove(tmp_path / f"{name}.conllu")
        assert checked_size(store) == left
    assert len(list(copies.glob("*/*/*"))) == 1


def test_a_repeat_that_is_not_counted_is_left_out(corpus, store):
    corpus.build(distinct_sentences=True)
    assert checked_size(store) == 11


def test_a_purge_leaves_nothing_of_a_removed_document_in_the_chunks(store):
    store.run("store/documents.delete", ids=[1])
    assert checked_size(store) == 4
    purge_chunks(store)
    assert not store.binary("store/chunks.version")[0][-1]
    assert checked_size(store) == 4


def test_copies_are_private_and_go_with_their_corpus(corpus, store, copies):
    checked_size(store)
    (root,) = copies.iterdir()
    assert os.name != "posix" or stat.S_IMODE(root.stat().st_mode) == 0o700
    corpus.remove(everything=True)
    mapped.forget_copies(store)
    assert not list(root.rglob("*.npy"))


def test_a_copy_that_was_cut_short_is_made_again(store, copies):
    checked_size(store)
    store.cache.clear()
    for file in copies.rglob("*.npy"):
        file.write_bytes(file.read_bytes()[:-3])
    assert checked_size(store) == 13


def test_without_a_cache_folder_the_arrays_stay_in_memory(store, copies):
    copies.write_text("a file, not a folder")
    assert checked_size(store) == 13


def test_threads_make_the_copies_together(store):
    def read(_):
        with store.clone() as own:
            return checked_size(own)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(4))) == [13] * 4


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 5)), max_size=40), st.sets(st.integers(0, 6)))
def test_postings_are_the_positions_of_the_words(pairs, asked):
    words, lexemes = np.array(pairs, np.int32).reshape(-1, 2).T
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(postings, "BLOCK", 7)
        lists = postings.invert(words, lexemes)
    found = lists.positions(lists.pairs_of_words(list(asked)))
    assert found.tolist() == [place for place, word in enumerate(words) if word in asked]


def test_a_role_that_may_only_read_counts_and_one_that_may_not_gets_no_copy(corpus, store, url):
    role = f"{corpus.name}_reader"
    store.connection.execute(f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA {corpus.name} TO {role}")
    store.connection.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA {corpus.name} TO {role}")
    options = f"-c role={role} -c default_transaction_read_only=on"
    with ctxdb.connect(make_conninfo(url, options=options), corpus=corpus.name) as reader:
        assert reader.frequency('[] -obj-> "tax"', cql=True)[0].count == 2
        store.connection.execute(f"REVOKE SELECT ON built_chunks FROM {role}")
        with pytest.raises(ctxdb.DatabaseError, match="permission"):
            reader.frequency()
