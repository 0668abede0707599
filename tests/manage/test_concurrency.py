"""Several commands at once."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import ctxdb
from ctxdb.notes import collect_notes
from tests.storing import command, document, ended, gate, holding, numbers, store, table, write


@pytest.fixture
def files(tmp_path):
    return [write(tmp_path / f"{n}.conllu", document(1, 2 * n), document(2, 2 * n + 1)) for n in range(3)]


def ask(corpus):
    with collect_notes() as notes:
        assert corpus.query("charge", obj="bank", candidates=["charge"], method="none")
    with collect_notes() as sql_notes:
        (total,) = table(corpus, "SELECT sum(count) FROM triples")[0]
    behind = any("behind" in said for said in notes)
    assert behind == bool(sql_notes) == (not corpus.status()[0].up_to_date)
    return total // 6, behind


def test_two_first_ingests(url, corpus, files):
    with ExitStack() as stack:
        both = [stack.enter_context(command(url, corpus, "ingest", *some)) for some in (files[:2], files[1:])]
        assert [ended(ingest)[0] for ingest in both] == [0, 0]
    assert numbers(corpus) == list(range(6))
    assert ask(corpus) == (6, False)


def test_a_build_waits_for_an_ingest_and_questions_do_not(url, corpus, files):
    corpus.ingest(files[0])
    store(corpus, files[1])
    with ExitStack() as stack:
        with gate(corpus, 6) as reached:
            ingest = stack.enter_context(command(url, corpus, "ingest", *files, "--no-build"))
            reached(ingest)
            build = stack.enter_context(command(url, corpus, "build"))
            assert "Waiting for another command" in build.stderr.readline()
            assert ask(corpus) == (2, True)
        assert (ended(ingest)[0], ended(build)[0]) == (0, 0)
    assert ask(corpus) == (6, False)


def test_a_build_waits_for_an_open_transaction_and_questions_do_not(url, corpus, files):
    corpus.ingest(files[0])
    with ExitStack() as stack:
        with holding(corpus, "SELECT count(*) FROM triples") as reached:
            ingest = stack.enter_context(command(url, corpus, "ingest", *files))
            reached(ingest)
            assert ask(corpus) == (2, True)
        assert ended(ingest)[0] == 0
    assert ask(corpus) == (6, False)


def test_readers_see_whole_builds_throughout(url, corpus, files):
    corpus.ingest(files[0])
    seen = set()
    with ThreadPoolExecutor(1) as pool, ctxdb.connect(url, corpus=corpus.name) as reader:
        writing = pool.submit(lambda: [corpus.ingest(file) for file in files])
        while not writing.done():
            assert reader.query("charge", obj="bank", candidates=["charge"], method="none")
            assert reader.status()
            seen.update(table(reader, "SELECT sum(count), (SELECT sum(count) FROM words) FROM triples"))
        writing.result()
    assert {(12, 8)} <= seen <= {(12, 8), (24, 16), (36, 24)}
