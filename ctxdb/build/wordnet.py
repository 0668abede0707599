"""WordNet's entries, senses and links for the corpus's words, as tables that SQL can join."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ctxdb import lexicon
from ctxdb.arrays import unit
from ctxdb.build.embeddings import Dense, Floats
from ctxdb.build.glosses import Glosses, ones
from ctxdb.build.job import Job
from ctxdb.db.arrays import pack, pack_rows
from ctxdb.errors import DownloadError
from ctxdb.language.english.lexicon import english_words
from ctxdb.notes import note

FILE = "build/60_wordnet"
MOST_WORDS = 200_000
ENGLISH = 0.6  # WordNet has at least this share of an English corpus's content words
# The kinds of link, by their number in the table, and how many of each a sense keeps.
KINDS = {"synonym": 50, "related": 150, "near": 60, "gloss": 30, "glossed": 30, "antonym": 40}
RELATED = ("hypernym", "hyponym", "similar_to", "also_see", "verb_group")
STAND_INS = 20
EVERYDAY = 400  # a count in the spelling dictionary; its rarest words have 50
SENSES_AT_ONCE = 10_000


class Graph(NamedTuple):
    """All of WordNet. `related`, `near` and `antonym` are synsets by synsets."""

    prior: NDArray[np.float32]  # p(sense | entry)
    members: sparse.csr_array  # synsets by entries: that prior
    related: sparse.csr_array  # one link away
    near: sparse.csr_array  # one step of a random walk over more kinds of link
    antonym: (
        sparse.csr_array
    )  # also between the satellites of opposite adjectives, and kinds of opposite verbs


@cache
def _graph() -> Graph:
    wordnet = lexicon.load()
    size, starts, owners = wordnet.synset_count, wordnet.entry_starts, wordnet.sense_entries

    def joined(*kinds: str) -> sparse.csr_array:
        links = (wordnet.links(kind) for kind in kinds)
        ends = [
            wordnet.sense_synsets[e] if k in lexicon.SENSE_LINKS else e
            for k, e in zip(kinds, links, strict=True)
        ]
        sources, targets = np.hstack(ends)
        matrix = ones(sources, targets, (size, size))
        return (matrix + matrix.T).sign().tocsr()

    counts = wordnet.sense_counts + (np.arange(len(owners)) - starts[owners] + 1.0) ** -0.5
    prior = (counts / np.add.reduceat(counts, starts[:-1])[owners]).astype(np.float32)
    members = sparse.csr_array((prior, (wordnet.sense_synsets, owners)), (size, len(starts) - 1))
    walk = joined(*RELATED, "entailment", "cause", "attribute", "derivation", "pertainym")
    damping = sparse.diags_array(np.maximum(walk.sum(axis=1), 1) ** -0.5)
    verbs = np.zeros(size, np.float32)
    verbs[wordnet.sense_synsets[np.array([pos == "v" for _, pos in wordnet.entries()])[owners]]] = 1
    below, above = wordnet.links("hypernym")
    kinds_of = sparse.diags_array(verbs) @ ones(below, above, (size, size))
    cluster = joined("similar_to") + kinds_of + sparse.eye_array(size, dtype=np.float32)
    antonym = (cluster @ joined("antonym") @ cluster.T).sign()
    return Graph(prior, members, joined(*RELATED), (damping @ walk @ damping).tocsr(), antonym.tocsr())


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

    graph, glosses = _graph(), Glosses(job, wordnet, dense)
    word_ids = np.zeros(graph.members.shape[1], np.int32)
    word_ids[list(found)] = [row[3] for row in found.values()]
    own = word_ids > 0
    senses = np.flatnonzero(own[wordnet.sense_entries])
    synsets = np.unique(wordnet.sense_synsets[senses])
    linked = np.unique(graph.members[np.union1d(synsets, graph.related[synsets].indices)].indices)
    entries = np.array([entry for entry in linked.tolist() if own[entry] or _is_plain(wordnet, entry)])

    # A sense is its own gloss and, as much again, those of the synsets one link away.
    used = np.unique(graph.members.T.tocsr()[entries].indices)
    around = np.union1d(used, graph.related[used].indices)
    vectors = glosses.vectors(around)
    vectors = unit(vectors[np.searchsorted(around, used)] + unit(graph.related[used][:, around] @ vectors))

    _copy_entries(job, entries, unit(graph.members[used][:, entries].T @ vectors))

    kept = sparse.diags_array(np.isin(np.arange(len(own)), entries).astype(np.float32))
    members, mentions = graph.members @ kept, glosses.mentions(used) @ kept
    glossed = _strongest((mentions.T @ members).tocsr(), KINDS["glossed"])
    for first in range(0, len(senses), SENSES_AT_ONCE):
        part = senses[first : first + SENSES_AT_ONCE]
        synsets, owners = wordnet.sense_synsets[part], wordnet.sense_entries[part]
        near = graph.near[synsets]
        links = {
            "synonym": members[synsets],
            "related": graph.related[synsets] @ members,
            "near": (near + near @ graph.near) @ members,
            "gloss": mentions[synsets],
            "glossed": glossed[owners],
            "antonym": graph.antonym[synsets] @ members,
        }
        in_corpus = sparse.diags_array(own.astype(np.float32))
        standing = _strongest(((4 * links["synonym"] + links["related"]) @ in_corpus).tocsr(), STAND_INS)
        joined = sparse.hstack([_strongest(links[kind].tocsr(), most) for kind, most in KINDS.items()], "csr")
        (kinds, others), lengths = np.divmod(joined.indices, len(own)), np.diff(joined.indptr)
        columns = (
            owners.tolist(),
            graph.prior[part].tolist(),
            pack_rows(vectors[np.searchsorted(used, synsets)]),
            pack(others, lengths, "int4"),
            pack(kinds, lengths, "int2"),
            pack(joined.data, lengths, "float4"),
            pack(word_ids[standing.indices], np.diff(standing.indptr), "int4"),
            pack(np.sqrt(standing.data), np.diff(standing.indptr), "float4"),
            glosses.words(synsets),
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


def _strongest(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """Only each row's largest values."""
    for row in np.flatnonzero(np.diff(matrix.indptr) > most).tolist():
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(-values, most)[most:]] = 0
    matrix.eliminate_zeros()
    return matrix
