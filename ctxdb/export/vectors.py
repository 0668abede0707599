"""The dense vectors, commonest word first, in word2vec's two formats or as NumPy arrays."""

from typing import BinaryIO, cast

import numpy as np

from ctxdb.core.dense import Kind, vectors
from ctxdb.core.words import Known
from ctxdb.db.state import DIMENSIONS, question
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError
from ctxdb.export.request import Request
from ctxdb.export.streams import PAGE
from ctxdb.output import harmless

_NUMBERS = " %.6g" * DIMENSIONS + "\n"


@question
def write(store: Store, /, file: BinaryIO, request: Request) -> int:
    words: dict[str, Known] = {}
    for word in store.rows(Known, "queries/export.embedded_words", min_count=request.min_count):
        key = harmless("_".join(word.word.split()))
        words.setdefault(key if request.bare else f"{key}/{word.pos}", word)  # the commonest has the key
    # A build keeps a limited number of vectors, so the matrix does not grow with the corpus.
    ids, matrix = [word.id for word in words.values()], np.empty((len(words), DIMENSIONS), np.float32)
    for first in range(0, len(ids), PAGE):
        matrix[first : first + PAGE] = vectors(store, cast(Kind, request.space), ids[first : first + PAGE])
    filled = np.asarray(matrix.any(axis=1))
    if not filled.any():
        raise NotFoundError(
            f"No word of corpus {store.name!r} is common enough for a vector. "
            "Ingest more text, or lower --min-count."
        )
    words = {key: word for (key, word), kept in zip(words.items(), filled, strict=True) if kept}
    matrix = matrix if filled.all() else matrix[filled]
    if request.format == "npz":
        np.savez(
            file,
            keys=np.array(list(words)),
            words=np.array([word.word for word in words.values()]),
            pos=np.array([word.pos for word in words.values()]),
            counts=np.array([word.count for word in words.values()], np.int64),
            vectors=matrix,
        )
        return len(words)
    file.write(f"{len(words)} {DIMENSIONS}\n".encode())
    for key, row in zip(words, matrix, strict=True):
        if request.format == "bin":
            file.write(key.encode() + b" " + row.astype("<f4").tobytes() + b"\n")
        else:
            file.write((key + _NUMBERS % tuple(row.tolist())).encode())
    return len(words)
