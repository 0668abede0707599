"""A table that says something about documents and holds no text of its own: a file, or a Python object."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ctxdb.errors import InputError, UsageError
from ctxdb.read.document import Document, Ignored, Problem, ReadOptions, TableRow
from ctxdb.read.fields import KEY
from ctxdb.read.files import InputFile, find_files
from ctxdb.read.kinds import KIND_OF_SUFFIX, suffix_of
from ctxdb.read.origin import Origin
from ctxdb.read.reading import read_file
from ctxdb.read.records import read_rows

_KINDS = ("csv", "tsv", "excel", "json", "jsonl")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[TableRow]

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.cells))


@dataclass(frozen=True)
class MetadataTable:
    name: str
    sheets: list[Sheet]  # only a workbook has several
    file: InputFile | None = None


def read_metadata(given: Any, encoding: str | None) -> list[MetadataTable]:
    """One table, or a list of paths."""
    paths = isinstance(given, list | tuple) and all(isinstance(each, str | os.PathLike) for each in given)
    return [_table(each, encoding) for each in (given if paths else [given])]


def _table(given: Any, encoding: str | None) -> MetadataTable:
    """All of it, or an error: half a table would leave documents without fields unnoticed."""
    options = ReadOptions(encoding=encoding, fields_only=True)
    if not isinstance(given, str | os.PathLike):
        name = "the metadata"
        return MetadataTable(
            name, _sheets(name, read_rows(enumerate(_records(given), 1), Origin(name, name), options))
        )
    if Path(given).expanduser().is_dir():
        raise InputError(f"--metadata takes a table, and {os.fspath(given)!r} is a folder.")
    (file,) = find_files([given])
    if not isinstance(file, InputFile):
        raise InputError(f"The metadata cannot be read. {file}")
    kind = KIND_OF_SUFFIX.get(suffix_of(file.name), "text")
    if kind not in (*_KINDS, "text"):
        raise InputError(f"{file.name} is no table. Save it as CSV, TSV, Excel, JSON or JSON Lines.")
    # A spreadsheet saves "tab-delimited text" as .txt, and a pipe has no suffix.
    options = ReadOptions(encoding=encoding, kind="tsv" if kind == "text" else kind, fields_only=True)
    return MetadataTable(file.name, _sheets(file.name, read_file(file, options)), file)


def _sheets(name: str, items: Iterable[Document | Problem | Ignored]) -> list[Sheet]:
    rows: defaultdict[str, list[TableRow]] = defaultdict(list)
    for item in items:
        if isinstance(item, Problem):
            raise InputError(f"The metadata cannot be read, so nothing was stored. {item}")
        if isinstance(item, TableRow):
            rows[item.name].append(item)
    if not rows:
        raise InputError(f"There are no rows in {name}. It needs a header, and a row for each document.")
    if not (sheets := [sheet for each in rows.items() if len((sheet := Sheet(*each)).columns) > 1]):
        raise InputError(
            f"There is only one column in {name}. It needs one of file names or ids, and one for each field, "
            "with commas, semicolons or tabs between them."
        )
    return sheets


def _records(given: Any) -> list[Mapping[str, Any]]:
    if hasattr(given, "to_frame"):
        given = given.to_frame()
    if hasattr(given, "itertuples"):
        index = given.index
        counts_rows = index.names == [None] and index.dtype.kind == "i"
        if not counts_rows:
            given = given.reset_index(drop=set(index.names) <= set(given.columns))
        given = given.astype(object).where(given.notna(), None).to_dict("records")
    elif isinstance(given, Mapping):
        given = [{KEY: key, **row} if isinstance(row, Mapping) else row for key, row in given.items()]
    records = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(record, Mapping) for record in records):
        raise UsageError(
            "--metadata takes a path, a pandas table, a list of records, or a mapping such as "
            '{"a.txt": {"year": 1999}}.'
        )
    return records
