"""WordNet's entries, senses and links for the corpus's words, as tables that SQL can join."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ctxdb import lexicon
from ctxdb.arrays import unit
from ctxdb.build.embeddings import Dense, Floats
from ctxdb.build.job import Job
from ctxdb.db.arrays import pack, pack_rows
from ctxdb.errors import DownloadError
from ctxdb.language.english.lexicon import english_words
from ctxdb.lexicon.glosses import Glosses
from ctxdb.lexicon.graph import KINDS, sense_links, side_by_side, stand_ins, strongest, wordnet_graph
from ctxdb.notes import note

FILE = "build/60_wordnet"
MOST_WORDS = 200_000
ENGLISH = 0.6  # WordNet has at least this share of an English corpus's content words
EVERYDAY = 400  # a count in the spelling dictionary; its rarest words have 50
SENSES_AT_ONCE = 10_000


def link_wordnet(job: Job, dense: Dense) -> None:
    """For another language, or where WordNet cannot be had, the tables stay empty."""
    try:
        wordnet = lexicon.load()
    except DownloadError as error:
        note(f"{error}\nBuilding without WordNet; `ctxdb build --full` tries again.")
        return
    words = job.store.binary(f"{FILE}.words", most=MOST_WORDS)
    found = {entry: row for row in words if (entry := wordnet.entry(*row[:2])) is not None}
    if sum(row[2] for row in found.values()) <= ENGLISH * sum(row[2] for row in words):
        return
    ids = {(word, pos): word_id for word, pos, _, word_id in words}
    irregular = [
        (form, ids[lemma, pos])
        for (form, pos), lemmas in wordnet.exceptions.items()
        for lemma in lemmas
        if (lemma, pos) in ids
    ]
    job.store.run(
        f"{FILE}.irregular_forms", forms=[form for form, _ in irregular], ids=[i for _, i in irregular]
    )

    graph, spellings = wordnet_graph(), job.store.binary(f"{FILE}.spellings")
    glosses = Glosses(wordnet, spellings, dense.words, dense.topic, job.values["tokens"])
    word_ids = np.zeros(graph.members.shape[1], np.int32)
    word_ids[list(found)] = [row[3] for row in found.values()]
    own = word_ids > 0
    senses = np.flatnonzero(own[wordnet.sense_entries])
    synsets = np.unique(wordnet.sense_synsets[senses])
    linked = np.unique(graph.members[np.union1d(synsets, graph.related[synsets].indices)].indices)
    entries = np.array([entry for entry in linked.tolist() if own[entry] or _is_plain(wordnet, entry)])

    used = np.unique(graph.members.T.tocsr()[entries].indices)
    vectors = glosses.definitions(used)
    _copy_entries(job, entries, unit(graph.members[used][:, entries].T @ vectors))

    kept = sparse.diags_array(np.isin(np.arange(len(own)), entries).astype(np.float32))
    members, mentions = graph.members @ kept, glosses.mentions(used) @ kept
    glossed = strongest((mentions.T @ members).tocsr(), KINDS["glossed"])
    for first in range(0, len(senses), SENSES_AT_ONCE):
        part = senses[first : first + SENSES_AT_ONCE]
        synsets, owners = wordnet.sense_synsets[part], wordnet.sense_entries[part]
        links = sense_links(synsets, members, mentions[synsets], glossed[owners])
        standing, joined = stand_ins(links, own), side_by_side(links)
        (kinds, others), lengths = np.divmod(joined.indices, len(own)), np.diff(joined.indptr)
        mentioned = glosses.words(synsets)
        columns = (
            owners.tolist(),
            graph.prior[part].tolist(),
            pack_rows(vectors[np.searchsorted(used, synsets)]),
            pack(others, lengths, "int4"),
            pack(kinds, lengths, "int2"),
            pack(joined.data, lengths, "float4"),
            pack(word_ids[standing.indices], np.diff(standing.indptr), "int4"),
            pack(standing.data, np.diff(standing.indptr), "float4"),
            pack(mentioned.indices, np.diff(mentioned.indptr), "int4"),
        )
        job.store.copy(f"{FILE}.copy_senses", ("int4", "float4", *["bytea"] * 7), zip(*columns, strict=True))


def _copy_entries(job: Job, entries: NDArray[np.intp], definitions: Floats) -> None:
    wordnet, frequencies = lexicon.load(), english_words()
    starts = wordnet.entry_starts
    counts = np.add.reduceat(wordnet.sense_counts, starts[:-1])

    def row(entry: int, definition: bytes) -> tuple[Any, ...]:
        word, pos = wordnet.word_of(starts[entry])
        everyday = counts[entry] > 0 or frequencies.get(word, 0) >= EVERYDAY
        return (
            entry,
            word,
            pos,
            int(starts[entry + 1] - starts[entry]),
            int(counts[entry]),
            bool(everyday),
            definition,
        )

    types = ("int4", "text", "text", "int4", "int4", "bool", "bytea")
    job.store.copy(f"{FILE}.copy_entries", types, map(row, entries.tolist(), pack_rows(definitions)))


def _is_plain(wordnet: lexicon.Lexicon, entry: int) -> bool:
    """One word, or a verb with its particle; no name, no abbreviation."""
    sense = int(wordnet.entry_starts[entry])
    word, pos = wordnet.word_of(sense)
    shaped = word.replace("-", "").replace(" ", "", pos == "v").isalpha() and len(word) > 2
    return shaped and word in wordnet.synset(int(wordnet.sense_synsets[sense])).lemmas
