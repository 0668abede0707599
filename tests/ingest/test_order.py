"""Whatever the order, the batches and the history of the files, the result is one clean run's."""

import itertools
import shutil
from contextlib import contextmanager, suppress
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxdb.build import job
from ctxdb.ingest import admission, batches
from ctxdb.ingest.writer import Writer
from tests.storing import document, numbers, parses, store, table, write

records = st.sampled_from([None, 1, 2, 3])
contents = st.lists(
    st.tuples(records, st.lists(st.integers(0, 12), min_size=1, max_size=5)), min_size=1, max_size=4
)
sizes = st.tuples(st.sampled_from([1, 30, 100, 10**6]), st.sampled_from([1, 2, 1000]))


@contextmanager
def batching(characters, documents):
    with (
        mock.patch.object(batches, "BATCH_CHARACTERS", characters),
        mock.patch.object(admission, "CHUNK_DOCUMENTS", documents),
    ):
        yield


@contextmanager
def interrupted(after):
    """Ctrl-C just after that many batches have been sent, if there are so many."""
    calls, write_batch = itertools.count(1), Writer._write

    def write_then_stop(*arguments):
        write_batch(*arguments)
        if next(calls) == after:
            raise KeyboardInterrupt

    with mock.patch.object(Writer, "_write", write_then_stop), suppress(KeyboardInterrupt):
        yield


def written(folder, files):
    return [
        write(folder / f"{name}.conllu", *(document(record, *held) for record, held in documents))
        for name, documents in enumerate(files)
    ]


def derived(corpus):
    return [
        table(corpus, query)
        for query in (
            "SELECT * FROM words",
            "SELECT * FROM forms",
            "SELECT * FROM components",
            "SELECT * FROM weights",
            "SELECT word, pos, text FROM exemplars",
        )
    ]


@settings(max_examples=25)
@given(st.lists(contents, min_size=1, max_size=4), st.data())
def test_order_batches_and_interruptions(new_corpus, tmp_path_factory, files, data):
    paths = written(tmp_path_factory.mktemp("order"), files)
    store(clean := new_corpus(), *paths)
    corpus = new_corpus()
    for some in data.draw(st.lists(st.lists(st.sampled_from(paths), min_size=1, max_size=3), max_size=3)):
        with batching(*data.draw(sizes)), interrupted(data.draw(st.integers(1, 6))):
            store(corpus, *some)
    with batching(*data.draw(sizes)):
        done = store(corpus, *data.draw(st.permutations(paths)))
    assert (done.changed, done.skipped) == (0, 0)
    assert parses(corpus) == parses(clean)
    assert corpus.status()[0].tokens == 4 * len(numbers(clean))


STEPS = st.sampled_from(["new", "append", "edit", "rename", "swap", "rotate"])


@settings(max_examples=25)
@given(st.lists(st.lists(STEPS, min_size=1, max_size=3), min_size=1, max_size=5), st.data())
def test_a_folder_that_changes_between_ingests(new_corpus, tmp_path_factory, rounds, data):
    folder, corpus, fresh = tmp_path_factory.mktemp("history"), new_corpus(), itertools.count()
    files = {}

    def record():
        return data.draw(records), next(fresh)

    def unused():
        return f"{data.draw(st.sampled_from('az'))}{next(fresh)}.conllu"

    for steps in [["new", "new"], *rounds]:
        for step in steps:
            name, other = data.draw(st.permutations(sorted(files)))[:2] if step != "new" else (None, None)
            if step == "new":
                files[unused()] = [record(), record()]
            elif step == "append":
                files[name].append(record())
            elif step == "edit" and len(steps) == 1 and files[name][0][0]:
                files[name][0] = files[name][0][0], next(fresh)
            elif step == "rename":
                files[unused()] = files.pop(name)
            elif step == "swap":
                files[name], files[other] = files[other], files[name]
            elif step == "rotate":
                files[unused()], files[name] = files[name], [record()]
        shutil.rmtree(folder)
        for name, documents in files.items():
            write(folder / name, *(document(*held) for held in documents))
        with batching(*data.draw(sizes)):
            with interrupted(data.draw(st.integers(1, 4))):
                store(corpus, folder, replace=True)
            store(corpus, folder, replace=True)
        assert numbers(corpus) == sorted(number for held in files.values() for _, number in held)


@pytest.mark.parametrize("distinct", [False, True])
@settings(max_examples=3)
@given(st.lists(contents, min_size=2, max_size=3), st.data())
def test_incremental_builds_equal_a_full_one_in_shards(new_corpus, tmp_path_factory, distinct, files, data):
    paths = written(tmp_path_factory.mktemp("builds"), files)
    options = {"distinct_sentences": distinct, "space": ["window", "filtered"], "wordnet": False}
    corpus = new_corpus()
    for path in data.draw(st.permutations(paths)):
        with batching(*data.draw(sizes)):
            store(corpus, path)
        corpus.build(**options)
    store(clean := new_corpus(), *paths)
    with mock.patch.object(job, "TOKENS_FOR_A_SHARD", 1), mock.patch("os.cpu_count", lambda: 3):
        clean.build(full=True, **options)
    assert derived(corpus) == derived(clean)
    counted = set(numbers(clean)) if distinct else numbers(clean)
    assert table(corpus, "SELECT sum(count) FROM triples") == [(6 * len(counted),)]
