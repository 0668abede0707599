"""Dense vectors: a truncated SVD of positive PMI, from the triples and from the words nearby."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from ctxdb.arrays import places_in, unit
from ctxdb.build.job import Job
from ctxdb.db.arrays import pack_rows, unpack
from ctxdb.db.state import DIMENSIONS, SMOOTHING, TOPIC_WINDOW

FILE = "build/50_embeddings"
# These caps keep the memory level, whatever the corpus's size.
WORDS, SYNTAX_CONTEXTS, TOPIC_CONTEXTS = 50_000, 200_000, 8_000
SENTENCES_AT_ONCE, ROWS_AT_ONCE = 100_000, 500

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]


class Dense(NamedTuple):
    words: Ids
    syntax: Floats
    topic: Floats


def embed(job: Job) -> Dense:
    """Fill next_embeddings, and return what it holds."""
    least = 2 if job.values["tokens"] < 100_000 else 5
    words = np.array(job.store.column(f"{FILE}.words", least=least, most=WORDS), np.int32)
    syntax = topic = np.zeros((0, DIMENSIONS), np.float32)
    if len(words):

        def vectors(weights: Callable[[Job, Ids], Any]) -> Floats:
            with job.store.clone() as own:
                return _reduce(weights(Job(own, job.values), words))

        with threadpool_limits(max(1, job.shards // 2)), ThreadPoolExecutor(2) as pool:
            syntax, topic = pool.map(vectors, (_syntax_weights, _topic_weights))
        rows = zip(words.tolist(), pack_rows(syntax), pack_rows(topic), strict=True)
        job.store.copy(f"{FILE}.copy", ("int4", "bytea", "bytea"), rows)
    return Dense(words, syntax, topic)


def _places(ids: Ids, wanted: NDArray[Any]) -> Ids:
    """Where each of `wanted` stands in `ids`, or -1."""
    table = np.full(max(ids.max(initial=0), wanted.max(initial=0)) + 1, -1, np.int32)
    table[ids] = np.arange(len(ids))
    return table[wanted]


def _syntax_weights(job: Job, words: Ids) -> sparse.csr_array:
    dimensions = np.sort(job.store.column(f"{FILE}.dimensions", least=2, most=SYNTAX_CONTEXTS) or [0])
    blocks = []
    for first in range(0, len(words), ROWS_AT_ONCE):
        chosen = words[first : first + ROWS_AT_ONCE]
        owners, relations, lengths, contexts, counts = job.store.binary(
            f"{FILE}.triples", words=chosen.tolist()
        )[0]
        owners, relations, lengths = (np.array(part or [], np.int64) for part in (owners, relations, lengths))
        keys = np.repeat(relations << 32, lengths) + unpack(contexts, "int4")
        columns = places_in(dimensions, keys).astype(np.int32)
        kept = columns >= 0
        cells = (np.repeat(_places(chosen, owners), lengths)[kept], columns[kept])
        values = unpack(counts, "int4")[kept].astype(np.float32)
        blocks.append(sparse.csr_array((values, cells), (len(chosen), len(dimensions))))
    matrix = sparse.vstack(blocks, "csr")
    by_row, by_column = _expected(matrix)
    matrix.data *= np.repeat(by_row, np.diff(matrix.indptr))
    matrix.data *= by_column[matrix.indices]
    np.log(np.maximum(matrix.data, 1, out=matrix.data), out=matrix.data)
    matrix.eliminate_zeros()
    return matrix


def _topic_weights(job: Job, words: Ids) -> Floats:
    width = min(len(words), TOPIC_CONTEXTS)
    matrix = np.zeros((len(words), width), np.float32)
    for rows, sentences in _content_words(job, words):
        for gap in range(1, TOPIC_WINDOW + 1):
            together = sentences[gap:] == sentences[:-gap]
            left, right = rows[:-gap][together], rows[gap:][together]
            for word, context in ((left, right), (right, left)):
                np.add.at(matrix.reshape(-1), (word * width + context)[context < width], np.float32(1))
    by_row, by_column = _expected(matrix)
    matrix *= by_row[:, None]
    matrix *= by_column
    return np.log(np.maximum(matrix, 1, out=matrix), out=matrix)


def _content_words(job: Job, words: Ids) -> Iterator[tuple[Ids, Ids]]:
    """Stretches of the corpus as places in `words`, each with its sentence's number."""
    last = 0
    while True:
        last, lengths, tokens = job.store.binary(f"{FILE}.sentences", after=last, size=SENTENCES_AT_ONCE)[0]
        if last is None:
            return
        rows = _places(words, unpack(tokens, "int4"))
        yield rows[rows >= 0], np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[rows >= 0]


def _expected(counts: Any) -> tuple[Floats, Floats]:
    """Factors for rows and columns that turn a count into p(context | word) / p(context)."""
    rows = np.maximum(counts.sum(axis=1, dtype=np.float64), 1)
    columns = np.maximum(counts.sum(axis=0, dtype=np.float64), 1) ** SMOOTHING
    return (1 / rows).astype(np.float32), (columns.sum() / columns).astype(np.float32)


def _reduce(weights: Any) -> Floats:
    """Unit rows, scaled by the root of the singular values; a word without weights stays zero."""
    rank = min(DIMENSIONS, *weights.shape)
    left, values, _ = randomized_svd(weights, rank, n_iter=2, transpose=False, random_state=0)
    vectors = np.zeros((weights.shape[0], DIMENSIONS), np.float32)
    vectors[:, :rank] = left * np.sqrt(values)
    vectors[weights.sum(axis=1) == 0] = 0
    return unit(vectors)
