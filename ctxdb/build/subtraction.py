"""Taking removed sentences out of the vocabulary and out of the last build."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ctxdb.build import switch
from ctxdb.build.job import Job
from ctxdb.db import files
from ctxdb.db.chunks import purge_chunks
from ctxdb.db.mapped import forget_copies
from ctxdb.db.store import Store
from ctxdb.parse.words import MAX_WORD, fold
from ctxdb.progress import progress

FILE = "build/15_subtraction"


@contextmanager
def forgetting(store: Store) -> Iterator[None]:
    """Around the build that ends a removal. Any writer can start over until `stored_removed` is empty."""
    if not store.value("store/remove.unfinished"):
        yield
        return
    switch.clear(store)  # a killed build's tables have the words too
    with progress("Deleting the word forms that only removed documents had", None):
        store.script("store/remove.forget_lexemes")
    yield
    forget_copies(store, store.value("store/remove.schema"))
    store.script("store/remove.finish")


def subtract(job: Job, *, sentences_carried: bool) -> None:
    """Let the `prior_` views show the last build without the removed sentences and their forms."""
    job.run(f"{FILE}.sentences", carried=sentences_carried)
    uses = job.store.binary(f"{FILE}.uses", distinct_sentences=job.values["distinct_sentences"])
    folded = ((fold(form)[:MAX_WORD], *rest) for form, *rest in uses)
    job.store.copy(f"{FILE}.copy_uses", ("text", "int4", "int8", "bool"), folded)
    job.run(f"{FILE}.forms")


def purge(job: Job, tables: Sequence[str]) -> None:
    """Of these tables, which stay in place, each that has a statement `purge_NAME`, in the file's order."""
    job.run(f"{FILE}.lost_words")
    for section in files.sections(FILE):
        if section.removeprefix("purge_") in tables and section.startswith("purge_"):
            job.run(f"{FILE}.{section}")
    purge_chunks(job.store)
