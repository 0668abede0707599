"""A chunk: a stretch of sentences as flat arrays of ids, packed into a row of `built_chunks`."""

import hashlib
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.db.store import Store

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# The columns in the table's order, with their elements' types in PostgreSQL.
OF_SENTENCES = {"sentence_ids": "int8", "document_ids": "int8", "lengths": "int4", "grades": "int2"}
OF_TOKENS = {"lexemes": "int4", "words": "int4", "heads": "int2", "relations": "int4", "labels": "int2"}
COLUMNS = OF_SENTENCES | OF_TOKENS

Chunk = dict[str, NDArray[Any]]


def element_type(column: str) -> np.dtype[Any]:
    return np.dtype(f"<i{COLUMNS[column].removeprefix('int')}")


def packed(chunk: Chunk) -> dict[str, bytes]:
    """All first bytes, then all second bytes and so on, compressed: an id's high bytes are mostly zero."""
    row = {}
    for column in COLUMNS:
        values = np.ascontiguousarray(chunk[column], element_type(column))
        row[column] = zstd.compress(values.view(np.uint8).reshape(-1, values.itemsize).T.tobytes(), 1)
    return {**row, "digest": hashlib.sha256(b"".join(row.values())).digest()}


def unpacked(column: str, data: bytes) -> NDArray[Any]:
    element = element_type(column)
    planes = np.frombuffer(zstd.decompress(data), np.uint8).reshape(element.itemsize, -1)
    return np.stack(list(planes), axis=1).view(element).ravel()


def sentences_of_chunks(store: Store) -> dict[int, Chunk]:
    """Each chunk's columns that have a value for each sentence, under the chunk's key."""
    return {
        first: {column: unpacked(column, data) for column, data in zip(OF_SENTENCES, row, strict=True)}
        for first, *row in store.binary("store/chunks.sentences")
    }


def stored_documents(store: Store) -> NDArray[np.int64]:
    return np.frombuffer(store.binary("store/chunks.documents")[0][0], ">i8").astype(np.int64)


def purge_chunks(store: Store) -> None:
    """Rewrite the chunks that hold a removed document. For the corpus's writer, within a transaction."""
    stored = stored_documents(store)
    for first, sentences in sentences_of_chunks(store).items():
        kept = np.isin(sentences["document_ids"], stored)
        if kept.all():
            continue
        chunk = {column: values[kept] for column, values in sentences.items()}
        kept_tokens = np.repeat(kept, sentences["lengths"])
        row = store.binary("store/chunks.tokens", first_sentence=first)[0]
        for column, data in zip(OF_TOKENS, row, strict=True):
            chunk[column] = unpacked(column, data)[kept_tokens]
        store.run("store/chunks.rewrite", first_sentence=first, **packed(chunk))
    store.run("store/chunks.purged")
