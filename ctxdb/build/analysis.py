"""Stored parses to the words and edges that the SQL counts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ctxdb.build.grades import grades
from ctxdb.build.job import Job
from ctxdb.build.lemmas import Mending
from ctxdb.db.arrays import pack, unpack
from ctxdb.db.interning import Interner
from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.parse.edges import analyse
from ctxdb.parse.lemmas import mended
from ctxdb.parse.parsed import Lexeme
from ctxdb.parse.relations import UNCOUNTED, inverse_of
from ctxdb.parse.words import MAX_WORD, Word, fold

FILE = "build/10_words"
STRETCH_TOKENS = 3_000_000
MANY_REPEATS = 0.1


def analyse_sentences(job: Job, mending: Mending) -> None:
    store = job.store
    mending.write()
    job.run(f"{FILE}.open")
    repeats, total = store.value(f"{FILE}.repeats"), job.values["sentences"]
    if repeats > MANY_REPEATS * total and not job.values["distinct_sentences"]:
        note(
            f"{repeats:,} of {total:,} sentences ({repeats / total:.0%}) are repeated, as signatures and "
            "boilerplate are. `ctxdb build --distinct-sentences` counts each once."
        )
    labels = ["", *store.column(f"{FILE}.labels")]
    words = Interner(store, f"{FILE}.intern_words", Word._fields)
    relations = Interner(store, f"{FILE}.intern_relations", ["name", "inverse"])
    with store.preferring_indexes():
        for ids, repeated, given, stored_ids, stretch in _stretches(job):
            lengths, lexemes, lexeme_ids, heads, label_ids = stretch
            mends = [mending.mends.get(stored_id) for stored_id in stored_ids]
            lexemes, lexeme_ids = mended(lexemes, mends, labels, lengths, lexeme_ids, label_ids, given)
            analysis = analyse(lexemes, labels, lengths, lexeme_ids, heads, label_ids)
            used = np.flatnonzero(np.bincount(analysis.word_ids + 1)[1:])
            word_ids = np.zeros(len(analysis.words) + 1, np.int32)  # the last is for punctuation
            word_ids[used] = words.ids([analysis.words[index] for index in used.tolist()])
            word_ids = word_ids[analysis.word_ids]
            named = [(name, "" if name in UNCOUNTED else inverse_of(name)) for name in analysis.relations]
            columns = (
                ids,
                (~repeated).tolist(),
                grades(lexemes, lengths, lexeme_ids, analysis).tolist(),
                pack(word_ids, lengths, "int4"),
                pack(analysis.heads, lengths, "int2"),
                pack(relations.ids(named)[analysis.relation_ids], lengths, "int4"),
            )
            types = ("int8", "bool", "int2", "bytea", "bytea", "bytea")
            store.copy(f"{FILE}.copy_sentences", types, zip(*columns, strict=True))

            counted = word_ids > 0
            pairs = lexeme_ids[counted].astype(np.int64) << 32 | word_ids[counted]
            once = np.repeat(~repeated, lengths)[counted]
            # A word seen only in repeats still needs its row, with nothing added.
            found, counts = np.unique(pairs[once], return_counts=True)
            uses = dict.fromkeys(np.unique(pairs[~once]).tolist(), 0)
            uses.update(zip(found.tolist(), counts.tolist(), strict=True))
            forms = ((fold(lexemes[p >> 32].form)[:MAX_WORD], p & 0xFFFFFFFF, n) for p, n in uses.items())
            store.copy(f"{FILE}.copy_forms", ("text", "int4", "int8"), forms)
    job.run(f"{FILE}.count")


def _stretches(job: Job) -> Iterator[tuple[Any, ...]]:
    """The server reads the next stretch while this one is analysed."""
    with job.store.clone() as reader, ThreadPoolExecutor(1) as pool:
        ahead = None
        for first, last in reader.binary(f"{FILE}.stretches", size=STRETCH_TOKENS, since=job.values["since"]):
            ready, ahead = ahead, pool.submit(_read, reader, first, last, job.values["distinct_sentences"])
            if ready:
                yield ready.result()
        if ahead:
            yield ahead.result()


def _read(store: Store, first: int, last: int, distinct: bool) -> tuple[Any, ...]:
    ids, repeated, given, lengths, stored, heads, labels = store.binary(
        f"{FILE}.read", first=first, last=last, distinct_sentences=distinct
    )[0]
    stored = unpack(stored, "int4")
    seen = np.bincount(stored) > 0
    stored_ids = np.flatnonzero(seen).tolist()
    lexemes = list(map(Lexeme._make, store.binary(f"{FILE}.lexemes", ids=stored_ids)))
    lexeme_ids = (np.cumsum(seen, dtype=np.int32) - 1)[stored]
    arrays = (lexeme_ids, unpack(heads, "int2"), unpack(labels, "int2"))
    return (
        ids,
        np.array(repeated),
        np.array(given),
        stored_ids,
        (np.array(lengths, np.int32), lexemes, *arrays),
    )
