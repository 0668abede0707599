"""The lexemes' forms, lemmas and tags, numbered in alphabetical order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.build.job import Job
from ctxdb.collation import sort_key
from ctxdb.db.arrays import unpack
from ctxdb.db.store import Store
from ctxdb.parse.words import fold

FILE = "build/43_attributes"
FOLDED = {"word": "lc", "lemma": "lemma_lc"}  # as Sketch Engine names them


def write_attributes(job: Job) -> None:
    for name in ("word", "lemma", "upos", "tag", "feats", "deprel"):
        ids, lines = job.store.binary(f"{FILE}.read", name=name)[0]
        owners, values = unpack(ids, "int4"), [] if lines is None else lines.split("\n")
        _write(job.store, name, owners, values)
        if name in FOLDED:
            _write(job.store, FOLDED[name], owners, list(map(fold, values)))


def _write(store: Store, name: str, owners: NDArray[Any], values: list[str]) -> None:
    """The empty text is always value 0, which an unused id has too."""
    texts = sorted({"", *values})
    texts.sort(key=sort_key)
    ranks = dict(zip(texts, range(len(texts)), strict=True))
    ids = np.zeros(owners.max(initial=0) + 1, "<i4")
    ids[owners] = np.fromiter(map(ranks.__getitem__, values), np.int32, len(values))
    store.run(f"{FILE}.write", name=name, texts="\n".join([*texts, ""]).encode(), ids=ids.tobytes())
