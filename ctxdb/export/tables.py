"""Triples and the thesaurus as TSV, CSV, JSON or JSON Lines."""

import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any, BinaryIO

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.export.request import Request
from ctxdb.export.streams import pages
from ctxdb.output import cell, to_json

FORMATS = ("tsv", "csv", "json", "jsonl")
TRIPLES = ("word", "pos", "relation", "context", "context_pos", "count", "pmi")
THESAURUS = ("word", "pos", "neighbour", "neighbour_pos", "similarity", "source")

Page = Sequence[Sequence[Any]]


@question
def write_triples(store: Store, /, file: BinaryIO, request: Request) -> int:
    with closing(pages(store, "queries/export.triples", min_count=request.min_count)) as rows:
        return _write(file, request.format, TRIPLES, rows)


@question
def write_thesaurus(store: Store, /, file: BinaryIO, request: Request) -> int:
    with closing(
        pages(store, "queries/export.thesaurus", min_count=request.min_count, top=request.top)
    ) as rows:
        return _write(file, request.format, THESAURUS, rows)


def _write(file: BinaryIO, format: str, columns: Sequence[str], rows: Iterable[Page]) -> int:
    if format in ("json", "jsonl"):
        return _write_json(file, columns, rows, array=format == "json")
    as_text = lru_cache(maxsize=2**16)(cell)  # the same few words recur in millions of rows

    def write(page: Page) -> int:
        text = io.StringIO()
        writer = csv.writer(text, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        writer.writerows([as_text(value) if type(value) is str else value for value in row] for row in page)
        file.write(text.getvalue().encode())
        return len(page)

    write([columns])
    return sum(map(write, rows))


def _write_json(file: BinaryIO, columns: Sequence[str], rows: Iterable[Page], *, array: bool) -> int:
    count, between = 0, ",\n" if array else "\n"
    file.write(b"[" * array)
    for page in rows:
        lines = between.join(to_json(dict(zip(columns, row, strict=True))) for row in page)
        file.write((between * bool(count) + lines).encode())
        count += len(page)
    file.write(b"]\n" if array else b"\n" * bool(count))
    return count
