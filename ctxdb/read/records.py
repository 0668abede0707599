"""Records (JSON objects, rows of a table or of a query) to documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ctxdb.errors import InputError
from ctxdb.read import fields
from ctxdb.read.cleaning import paragraphs, storable
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.metadata import jsonable
from ctxdb.read.origin import Origin, with_paragraphs

Row = tuple[int | None, Mapping[str, Any]]  # a record and its line
Typing = Callable[[str, Any], Any]  # a field's name and value to the value that is stored
_SAMPLE_RECORDS = 1000
_SAMPLE_CHARACTERS = 2_000_000


def read_records(
    records: Iterable[Mapping[str, Any]], source: str, options: ReadOptions
) -> Iterator[Document | Problem]:
    """A document for each record that has text; its place among the records stands for a line."""
    source = storable(source)
    origin = Origin(source, source if len(source) <= 40 else "query")
    return read_rows(enumerate(records, 1), origin, options)


def read_rows(
    rows: Iterable[Row | Problem], origin: Origin, options: ReadOptions, *, typing: Typing | None = None
) -> Iterator[Document | Problem]:
    """The same for records that know their lines. The first of them tell which field is which."""
    rows = _flattened(rows, origin)
    first = _first(rows)
    sample = [row[1] for row in first if not isinstance(row, Problem)]
    layout = None
    try:
        if sample:
            text_field = fields.choose_text(sample, options.text_field)
            layout = _Layout(origin, text_field, fields.choose_id(sample, options.id_field), typing)
    except InputError as error:
        yield origin.problem(str(error))
        return
    for number, row in enumerate(chain(first, rows), 1):
        if isinstance(row, Problem):
            yield row
            continue
        line, record = row
        try:
            if layout is None:  # only bad records came before
                text_field = fields.choose_text([record], options.text_field)
                layout = _Layout(origin, text_field, fields.choose_id([record], options.id_field), typing)
            yield from layout.documents(dict(record), line, number)
        except InputError as error:
            yield origin.problem(str(error), line)


def _flattened(rows: Iterable[Row | Problem], origin: Origin) -> Iterator[Row | Problem]:
    for row in rows:
        try:
            yield row if isinstance(row, Problem) else (row[0], fields.flatten(row[1]))
        except RecursionError:
            yield origin.problem("its fields are nested too deep. Flatten them.", row[0])


def _first(rows: Iterator[Row | Problem]) -> list[Row | Problem]:
    first, size = [], 0
    for row in rows:
        first.append(row)
        if not isinstance(row, Problem):
            size += sum(len(value) for value in row[1].values() if isinstance(value, str))
        if len(first) >= _SAMPLE_RECORDS or size >= _SAMPLE_CHARACTERS:
            break
    return first


@dataclass(frozen=True)
class _Layout:
    origin: Origin
    text_field: str
    id_field: str | None
    typing: Typing | None

    def documents(self, record: dict[str, Any], line: int | None, number: int) -> list[Document | Problem]:
        key = self._id(record)
        found = paragraphs(self._text(record))
        if self.typing:
            record = {name: self.typing(name, value) for name, value in record.items()}
        metadata = {name: value for name, value in jsonable(record).items() if value is not None}
        name = self.origin.record_name(key or str(line or number))
        return with_paragraphs(self.origin.document(key, name, line=line, metadata=metadata), found)

    def _id(self, record: dict[str, Any]) -> str | None:
        value = jsonable(record.get(self.id_field)) if self.id_field else None
        return None if value is None else str(value).strip() or None

    def _text(self, record: dict[str, Any]) -> str:
        name = fields.matching(self.text_field, list(record))
        if name is None:
            raise InputError(f"the record has no field {self.text_field!r}. Add it, or use --text-field.")
        value = record.pop(name)
        if (text := fields.as_text(value)) is not None:
            return text
        if isinstance(value, dict | list | bytes | memoryview):
            raise InputError(f"field {name!r} holds no text. Name the text's field with --text-field.")
        value = jsonable(value)
        return "" if value is None else str(value)
