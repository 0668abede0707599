"""One build: what has to be made again, and in which order."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from psycopg.types.json import Jsonb

from ctxdb.build import settings as thresholds
from ctxdb.build import switch
from ctxdb.build.analysis import analyse_sentences
from ctxdb.build.attributes import write_attributes
from ctxdb.build.chunks import write_chunks
from ctxdb.build.job import Job, watch_client
from ctxdb.build.lemmas import Mending
from ctxdb.db.schema import prepare
from ctxdb.db.state import Built, Stored, last_build, version
from ctxdb.db.store import Store
from ctxdb.errors import DatabaseError
from ctxdb.notes import logger
from ctxdb.progress import progress

# Neighbours and dense vectors wait for this much growth, unless making them again is quick.
GROWTH = 0.1
ALWAYS_FRESH_TOKENS = 2_000_000
LAGGING_TABLES = ("neighbours", "embeddings", "thesaurus", "adjacent", "entries", "senses")
EXEMPLAR_STRETCH = 500_000

Step = tuple[str, float, Callable[[], None]]  # what it does, its share of the time, the work


def run_build(
    store: Store, *, preset: str | None, spaces: list[str], full: bool, given: dict[str, Any]
) -> None:
    with store.writing():
        prepare(store)
        stored = store.rows(Stored, "store/build.stored")[0]
        chosen = thresholds.remembered(stored.settings, preset, spaces, given)
        store.run("store/build.remember", settings=Jsonb(chosen))
        settings = thresholds.effective(chosen, stored.tokens)
        last = None if full else last_build(store)
        if last and (last.version, last.behind, last.settings) == (version(), False, settings):
            return
        if last and not _extends(last, stored, settings):
            last = None
        watch_client(store)
        try:
            _build(store, stored, settings, last)
        except BaseException:
            with suppress(DatabaseError):  # the next build clears up otherwise
                switch.clear(store)
            raise


def _extends(last: Built, stored: Stored, settings: dict[str, Any]) -> bool:
    """Whether the last build's counts are a part of the new ones."""
    same_counting = last.settings.get("distinct_sentences") == settings["distinct_sentences"]
    return last.same_tables and last.removals == stored.removals and same_counting


def _may_lag(last: Built, stored: Stored, settings: dict[str, Any]) -> bool:
    """Whether the last build's neighbours and dense vectors can stay."""
    if {**last.settings, "spaces": None} != {**settings, "spaces": None}:
        return False
    grown = stored.tokens - last.similarity_tokens
    return grown == 0 or (stored.tokens > ALWAYS_FRESH_TOKENS and grown < GROWTH * last.similarity_tokens)


def _build(store: Store, stored: Stored, settings: dict[str, Any], last: Built | None) -> None:
    mending = Mending(store)
    if last and not mending.extends(last.last_sentence, lagging=_may_lag(last, stored, settings)):
        last = None
    lagging = last if last and _may_lag(last, stored, settings) else None
    sizes = {"tokens": stored.tokens, "sentences": stored.sentences, "last_sentence": stored.last_sentence}
    job = Job(store, {**settings, **sizes, "since": last.last_sentence if last else 0})
    appended = [*LAGGING_TABLES, "exemplars", "chunks"] if lagging else []
    if lagging and lagging.settings["spaces"] == settings["spaces"]:  # a new space reads every sentence
        appended.append("sentences")
    switch.begin(store, carry_over=last is not None, appended=appended)
    steps = _steps(job, mending, last, lagging is not None)
    with progress("Building", sum(share for _, share, _ in steps)) as report:
        done = 0.0
        for title, share, work in steps:
            report(done, title)
            began = time.monotonic()
            work()
            logger.debug("%s: %.1f s", title, time.monotonic() - began)
            done += share
        report(done, "switching over")
        store.run(
            "store/build.record",
            version=version(),
            revision=stored.revision,
            removals=stored.removals,
            last_sentence=stored.last_sentence,
            tokens=stored.tokens,
            similarity_tokens=lagging.similarity_tokens if lagging else stored.tokens,
            settings=Jsonb(settings),
        )
        switch.finish(store, appended=appended)
        if store.embedded and stored.tokens > ALWAYS_FRESH_TOKENS and not lagging:
            store.run("store/build.checkpoint")  # gives back the disk that the write-ahead log took


def _steps(job: Job, mending: Mending, last: Built | None, lagging: bool) -> list[Step]:
    had = last.settings["spaces"] if last else []
    steps: list[Step] = [("words", 3, partial(analyse_sentences, job, mending))]
    for space in job.values["spaces"]:
        if last and space in had and not last.behind:
            work = partial(job.run, "build/25_spaces.keep_vectors", space=space)
        else:
            since = job.values["since"] if space in had else 0
            work = partial(job.run_file, "build/20_vectors", space=space, since=since)
        steps.append((f"triples and weights ({space})", 4, work))
    steps.append(("indexes", 0.2, partial(job.run, "build/25_spaces.index_vectors")))
    for space in job.values["spaces"]:
        if not (lagging and space in had):
            steps.append(
                (f"neighbours ({space})", 2, partial(job.run_file, "build/30_neighbours", space=space))
            )
    steps.append(("indexes", 0.1, partial(job.run, "build/25_spaces.index_neighbours")))
    steps.append(("flat arrays", 1, partial(write_chunks, job)))
    steps.append(("attributes", 0.2, partial(write_attributes, job)))
    steps.append(("exemplars", 2, partial(job.run_file, "build/40_exemplars", stretch=EXEMPLAR_STRETCH)))
    if not lagging and job.values.get("blend", True):  # the learning curve's samples can do without
        steps.append(("adjacent words", 2, partial(job.run_file, "build/45_adjacent")))
        steps.append(("dense vectors and thesaurus", 5, partial(_matrix_steps, job)))
    steps.append(("indexes", 0.1, partial(job.run, "build/70_thesaurus.indexes")))
    return steps


def _matrix_steps(job: Job) -> None:
    from ctxdb.build import embeddings, thesaurus, wordnet

    dense = embeddings.embed(job)
    if job.values["wordnet"]:
        wordnet.link_wordnet(job, dense)
    thesaurus.list_nearest(job, dense)
