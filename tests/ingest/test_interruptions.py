"""Real kills and a full disk: each document is whole or absent, and the same command carries on."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

import ctxdb
from ctxdb.db import server
from ctxdb.ingest import workers
from ctxdb.ingest.processes import Processes
from tests.storing import (
    PATIENCE,
    at_sentence,
    command,
    document,
    ended,
    gate,
    holding,
    numbers,
    parses,
    running,
    store,
    triples,
    wait_until,
    write,
)

LENGTH = 20  # sentences of each document, which then spans batches


@pytest.fixture
def seed(tmp_path):
    return write(tmp_path / "seed.conllu", document(1, 0))


@pytest.fixture
def long_documents(tmp_path):
    starts = range(1, 4 * LENGTH, LENGTH)
    return write(tmp_path / "long.conllu", *(document(n, *range(n, n + LENGTH)) for n in starts))


@pytest.fixture(scope="module")
def texts(tmp_path_factory, new_corpus):
    """A file of 30 batches, and the parses of a clean run that began with the seed."""
    folder = tmp_path_factory.mktemp("texts")
    text = "The council imposed {} new taxes on visitors. " + "They park beside the harbour. " * 2
    path = write(folder / "texts.jsonl", *(json.dumps({"text": text.format(n)}) + "\n" for n in range(30)))
    store(clean := new_corpus(), write(folder / "seed.conllu", document(1, 0)), path)
    return path, parses(clean)


def assert_whole_then_carries_on(corpus, path, at_least=1):
    stored = numbers(corpus)
    assert stored in [list(range(1 + whole * LENGTH)) for whole in range(at_least, 3)]
    assert corpus.status()[0].sentences == len(stored)
    assert store(corpus, path).sentences == 1 + 4 * LENGTH - len(stored)
    assert numbers(corpus) == list(range(1 + 4 * LENGTH))


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, "kill"])
def test_a_killed_command(how, url, corpus, seed, long_documents):
    store(corpus, seed)
    with gate(corpus, 3 * LENGTH) as reached, command(url, corpus, "ingest", long_documents) as ingest:
        reached(ingest)
        ingest.kill() if how == "kill" else ingest.send_signal(how)
        assert ended(ingest)[0] != 0
    assert_whole_then_carries_on(corpus, long_documents)


def test_a_killed_server(tmp_path, monkeypatch, seed, long_documents):
    monkeypatch.setenv("CTXDB_HOME", str(tmp_path / "home"))
    with ExitStack() as stack:
        stack.callback(server.stop)
        corpus = stack.enter_context(ctxdb.connect(corpus="killed"))
        store(corpus, seed)
        with gate(corpus, 3 * LENGTH) as reached, command(None, corpus, "ingest", long_documents) as ingest:
            reached(ingest)
            main = psutil.Process(int((server.folder() / "pgdata" / "postmaster.pid").read_text().split()[0]))
            main.suspend()
            for process in [*main.children()[::-1], main]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            status, said = ended(ingest)
        assert status == 1
        assert "run the same command again" in said
        assert_whole_then_carries_on(corpus, long_documents, at_least=0)  # its latest commits may be lost


def test_a_full_disk(corpus, seed, long_documents, run):
    store(corpus, seed)
    at_sentence(corpus, 3 * LENGTH, "RAISE disk_full USING MESSAGE = 'No space left on device'")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ctxdb.ingest.batches.BATCH_CHARACTERS", 100)
        done = run("ingest", long_documents, "--corpus", corpus.name)
    assert done.status == 1
    assert "Free some space" in done.err
    corpus.sql("DROP TRIGGER trap ON stored_sentences", write=True)
    assert_whole_then_carries_on(corpus, long_documents)


@pytest.mark.parametrize("victim", ["worker", "command"])
def test_workers_and_their_command_do_not_outlive_each_other(victim, url, corpus, seed, texts):
    path, clean = texts
    store(corpus, seed)
    with ExitStack() as stack:
        with gate(corpus, 5) as reached:
            ingest = stack.enter_context(command(url, corpus, "ingest", path, "--workers", 2, "--no-build"))
            reached(ingest)
            children = psutil.Process(ingest.pid).children()
            assert len(children) == 2
            (children[0] if victim == "worker" else ingest).kill()
        status, said = ended(ingest)
    assert victim == "command" or (status == 1 and "worker died" in said)
    wait_until(lambda: all(map(gone, children)))
    assert 0 < store(corpus, path).documents < 30
    assert parses(corpus) == clean


def test_a_worker_that_dies_halfway_through_its_reply():
    reply = "[bytes(10**6), type('', (), {'__reduce__': lambda _: __import__('os')._exit(1)})()]"
    with closing(Processes(1)) as processes, pytest.raises(BrokenExecutor):
        processes.submit(eval, reply, {}).result(PATIENCE)


@pytest.mark.parametrize("lock", ["LOCK stored_labels", "LOCK built_words IN ACCESS SHARE MODE"])
def test_a_killed_build_leaves_the_old_one(lock, url, corpus, seed, long_documents, new_corpus):
    corpus.ingest(seed)
    old = triples(corpus)
    store(corpus, long_documents)
    with holding(corpus, lock) as reached, command(url, corpus, "build") as build:
        reached(build)
        build.kill()
    assert triples(corpus) == old
    assert corpus.query("charge", obj="bank", candidates=["charge"], method="none")
    assert not corpus.status()[0].up_to_date
    assert corpus.build()[0].up_to_date
    (clean := new_corpus()).ingest([seed, long_documents])
    assert triples(corpus) == triples(clean)
    assert not corpus.sql(
        "SELECT FROM pg_tables WHERE schemaname = current_schema AND tablename !~ '^(built|stored|ctxdb)_'"
    )


def test_a_dask_cluster_that_loses_workers(url, new_corpus, seed, texts, tmp_path):
    path, clean = texts
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def dask(*arguments):
            local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            program = (sys.executable, "-m", f"distributed.cli.dask_{arguments[0]}", *arguments[1:])
            options = {
                "stderr": subprocess.DEVNULL,
                "env": {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)},
            }
            return stack.enter_context(running(*program, *local, "--scheduler-file", contact, **options))

        dask("scheduler", "--port", 0)
        crew = [dask("worker", "--nthreads", 1, "--no-nanny") for _ in range(2)]
        address = json.loads(wait_until(lambda: contact.exists() and contact.read_text()))["address"]

        def ingest_and_kill(worker):
            store(corpus := new_corpus(), seed)
            with gate(corpus, 5) as reached:
                ingest = stack.enter_context(
                    command(url, corpus, "ingest", path, "--scheduler", address, "--no-build")
                )
                reached(ingest)
                worker.kill()
            return corpus, *ended(ingest)

        corpus, status, said = ingest_and_kill(crew[0])
        assert status == 0, said
        assert parses(corpus) == clean
        corpus, status, said = ingest_and_kill(crew[1])
        assert status == 1
        assert "needs a worker" in said
    store(corpus, path)
    assert parses(corpus) == clean


def test_a_scheduler_that_does_not_answer(corpus, seed, monkeypatch):
    monkeypatch.setattr(workers, "SCHEDULER_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(ctxdb.CtxdbError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        store(corpus, seed, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
