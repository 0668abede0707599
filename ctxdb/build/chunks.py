"""The built sentences to the chunks of the flat arrays."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue

import numpy as np

from ctxdb.build.job import Job
from ctxdb.db.arrays import unpack
from ctxdb.db.chunks import COLUMNS, packed
from ctxdb.db.store import Store

FILE = "build/42_chunks"
CHUNK_TOKENS = 1_000_000  # a removal rewrites whole chunks, and a reader fetches them one by one


def write_chunks(job: Job) -> None:
    job.run(f"{FILE}.carry")
    stretches = job.store.binary("build/10_words.stretches", size=CHUNK_TOKENS, since=job.values["since"])
    idle: SimpleQueue[Store] = SimpleQueue()

    def write(stretch: tuple[int, ...]) -> None:
        store = idle.get()
        try:
            _write_chunk(store, *stretch)
        finally:
            idle.put(store)

    with ExitStack() as stack:
        for _ in range(job.shards):
            idle.put(stack.enter_context(job.store.clone()))
        list(stack.enter_context(ThreadPoolExecutor(job.shards)).map(write, stretches))


def _write_chunk(store: Store, first: int, last: int) -> None:
    row = store.binary(f"{FILE}.read", first=first, last=last)[0]
    chunk = {column: unpack(data, COLUMNS[column]) for column, data in zip(COLUMNS, row, strict=True)}
    lengths, heads = chunk["lengths"], chunk["heads"]
    own = np.arange(1, len(heads) + 1) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    chunk["heads"] = np.where(heads > 0, heads - own, 0)
    store.run(f"{FILE}.write", first_sentence=first, **packed(chunk))
