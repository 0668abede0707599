"""Each common word's nearest words by dense vectors."""

import numpy as np

from ctxdb.build.embeddings import Dense
from ctxdb.build.job import Job
from ctxdb.db.arrays import pack
from ctxdb.db.state import SYNTAX_SHARE

FILE = "build/70_thesaurus"
NEAREST = 100
ROWS_AT_ONCE = 1000


def list_nearest(job: Job, dense: Dense) -> None:
    least = 1 if job.values["tokens"] < 1000 else 5
    facts = {word: (pos, plain) for word, pos, plain in job.store.binary(f"{FILE}.words", least=least)}
    letters = np.array([facts[word][0] for word in dense.words.tolist()])
    plain = np.array([facts[word][1] for word in dense.words.tolist()], bool)
    joined = np.hstack([SYNTAX_SHARE**0.5 * dense.syntax, (1 - SYNTAX_SHARE) ** 0.5 * dense.topic])
    for pos in np.unique(letters):
        rows, columns = np.flatnonzero(letters == pos), np.flatnonzero((letters == pos) & plain)
        listed, size = joined[columns].T, min(NEAREST, len(columns))
        for first in range(0, len(rows), ROWS_AT_ONCE):
            block = rows[first : first + ROWS_AT_ONCE]
            distances = -(joined[block] @ listed)
            distances[block[:, None] == columns] = 0
            nearest = np.argpartition(distances, size - 1)[:, :size] if size else distances.astype(np.intp)
            nearest = np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(), 1)
            cosines = -np.take_along_axis(distances, nearest, 1)
            kept = cosines > 1e-3
            lists = (
                pack(dense.words[columns[nearest[kept]]], kept.sum(axis=1), "int4"),
                pack(cosines[kept], kept.sum(axis=1), "float4"),
            )
            found = zip(dense.words[block].tolist(), plain[block].tolist(), *lists, strict=True)
            job.store.copy(f"{FILE}.copy", ("int4", "bool", "bytea", "bytea"), found)
