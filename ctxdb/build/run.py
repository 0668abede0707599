"""One build: what has to be made again, and in which order."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from psycopg.types.json import Jsonb

from ctxdb.build import settings as thresholds
from ctxdb.build import subtraction, switch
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

# Neighbours and dense vectors wait for this much change, unless making them again is quick.
GROWTH = 0.1
ALWAYS_FRESH_TOKENS = 2_000_000
FRESH_AFTER_REMOVAL_TOKENS = 100_000  # whoever removes a document has not asked for a build
MOST_SUBTRACTED = 0.5  # of the tokens; past that, counting what is left is quicker
LAGGING_TABLES = ("neighbours", "embeddings", "thesaurus", "adjacent", "entries", "senses")
EXEMPLAR_STRETCH = 500_000

Step = tuple[str, float, Callable[[], None]]  # what it does, its share of the time, the work


def run_build(
    store: Store, *, preset: str | None, spaces: list[str], full: bool, given: dict[str, Any]
) -> None:
    with store.writing():
        prepare(store)
        chosen = thresholds.remembered(_stored(store).settings, preset, spaces, given)
        store.run("store/build.remember", settings=Jsonb(chosen))
        with subtraction.forgetting(store):
            _update(store, None if full else last_build(store), fresh_tokens=ALWAYS_FRESH_TOKENS)


def finish_removal(store: Store) -> bool:
    """For the writer: let no table keep the words of deleted sentences. Returns whether there were any."""
    if not store.value("store/remove.unfinished"):
        return False
    with subtraction.forgetting(store):
        last = last_build(store)
        outdated = last and last.removals != _stored(store).removals
        if last and outdated and (not last.same_tables or store.value("store/remove.built_tokens")):
            _update(store, last, fresh_tokens=FRESH_AFTER_REMOVAL_TOKENS)
    return True


def _stored(store: Store) -> Stored:
    return store.rows(Stored, "store/build.stored")[0]


def _update(store: Store, last: Built | None, *, fresh_tokens: int) -> None:
    stored = _stored(store)
    settings = thresholds.effective(stored.settings, stored.tokens)
    removed = store.value("store/remove.built_tokens") if last else 0
    if last and not _can_carry_over(store, last, settings, removed):
        last = None
    # What the state will be if the neighbours and dense vectors stay.
    lagging = last and replace(last, tokens=stored.tokens, removed_tokens=last.removed_tokens + removed)
    if lagging and not _may_lag(lagging, settings, fresh_tokens):
        lagging = None
    if lagging and (lagging.version, lagging.behind, lagging.settings) == (version(), False, settings):
        return
    watch_client(store)
    mending = Mending(store)
    if last and not mending.extends(last.last_sentence, lagging=lagging is not None):
        last = lagging = None
    try:
        _build(store, stored, settings, mending, last, lagging)
    except BaseException:
        with suppress(DatabaseError):  # the next build clears up otherwise
            switch.clear(store)
        raise


def _can_carry_over(store: Store, last: Built, settings: dict[str, Any], removed: int) -> bool:
    """Whether the new counts follow from the last build's, less so many removed tokens."""
    distinct = settings["distinct_sentences"]
    if not last.same_tables or last.settings.get("distinct_sentences") != distinct:
        return False
    if removed > MOST_SUBTRACTED * last.tokens:
        return False
    return not (distinct and removed and store.value("store/remove.uncovers_repeat"))


def _may_lag(built: Built, settings: dict[str, Any], fresh_tokens: int) -> bool:
    """Whether the last build's neighbours and dense vectors can stay."""
    if {**built.settings, "spaces": None} != {**settings, "spaces": None}:
        return False
    return built.lag == 0 or (built.tokens > fresh_tokens and built.lag < GROWTH * built.similarity_tokens)


def _build(
    store: Store,
    stored: Stored,
    settings: dict[str, Any],
    mending: Mending,
    last: Built | None,
    lagging: Built | None,
) -> None:
    sizes = {"tokens": stored.tokens, "sentences": stored.sentences, "last_sentence": stored.last_sentence}
    since = last.last_sentence if last else 0
    job = Job(store, {**settings, **sizes, "since": since, "stretch": EXEMPLAR_STRETCH})
    appended = ["exemplars", "chunks"] if last else []
    if lagging:
        appended += LAGGING_TABLES
    if lagging and lagging.settings["spaces"] == settings["spaces"]:  # a new space reads every sentence
        appended.append("sentences")
    switch.begin(store, carry_over=last is not None, appended=appended)
    job.run("build/15_subtraction.open")
    steps = _steps(job, mending, last, lagging is not None)
    subtracting = last is not None and last.removals != stored.removals
    if subtracting:
        subtract = partial(subtraction.subtract, job, sentences_carried="sentences" not in appended)
        steps.insert(0, ("removed sentences", 0.5, subtract))
        steps.append(("unused relations", 0.1, partial(job.run, "build/15_subtraction.relations")))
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
            removed_tokens=lagging.removed_tokens if lagging else 0,
            settings=Jsonb(settings),
        )
        purge = partial(subtraction.purge, job, appended) if subtracting else None
        switch.finish(store, appended=appended, purge=purge)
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
    steps.append(("exemplars", 2, partial(job.run_file, "build/40_exemplars")))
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
