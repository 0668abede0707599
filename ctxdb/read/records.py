"""Records (JSON objects, rows of a table or of a query) to documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ctxdb.errors import InputError
from ctxdb.notes import note
from ctxdb.read import fields
from ctxdb.read.cleaning import storable
from ctxdb.read.document import Document, Problem, ReadOptions, TableRow
from ctxdb.read.markup import plain_paragraphs
from ctxdb.read.metadata import jsonable
from ctxdb.read.origin import Origin, with_paragraphs

T = TypeVar("T")
Row = tuple[int, Mapping[str, Any]]  # a record and its line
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
    first, rows = look_ahead(_flattened(rows, origin), lambda row: row[1].values())
    sample = [row[1] for row in first]
    layout, empty = None, 0
    for row in rows:
        if isinstance(row, Problem):
            yield row
            continue
        line, record = row
        if options.fields_only:
            yield TableRow(
                origin.source, None, origin.name, line, _typed(record, typing), cells=jsonable(record)
            )
            continue
        if layout is None:
            try:
                text_field = fields.choose_text(sample or [record], options.text_field)
                id_field = fields.choose_id(sample or [record], options.id_field)
            except InputError as error:
                yield origin.problem(str(error))
                return
            layout = _Layout(origin, text_field, id_field, typing)
        try:
            found = layout.documents(dict(record), line)
        except InputError as error:
            found = [origin.problem(str(error), line)]
        empty += not found
        yield from found
    if layout and empty:
        note(f"{origin.name}: {layout.text_field!r} is empty in {empty:,} of the records; they are left out.")


def look_ahead(
    items: Iterable[T | Problem], values: Callable[[T], Iterable[Any]]
) -> tuple[list[T], Iterator[T | Problem]]:
    """A sample from the start, and all the items. An error in reading is raised when its turn comes."""
    items = iter(items)
    first: list[T | Problem] = []
    failure, size = None, 0
    try:
        for item in items:
            first.append(item)
            if not isinstance(item, Problem):
                size += sum(len(value) for value in values(item) if isinstance(value, str))
            if len(first) >= _SAMPLE_RECORDS or size >= _SAMPLE_CHARACTERS:
                break
    except Exception as error:
        failure = error

    def again() -> Iterator[T | Problem]:
        yield from first
        if failure:
            raise failure
        yield from items

    return [item for item in first if not isinstance(item, Problem)], again()


def _flattened(rows: Iterable[Row | Problem], origin: Origin) -> Iterator[Row | Problem]:
    for row in rows:
        try:
            yield row if isinstance(row, Problem) else (row[0], fields.flatten(row[1]))
        except RecursionError:
            assert not isinstance(row, Problem)
            yield origin.problem("its fields are nested too deep. Flatten them.", row[0])


def _typed(record: Mapping[str, Any], typing: Typing | None) -> dict[str, Any]:
    typed = {name: typing(name, value) for name, value in record.items()} if typing else record
    return dict(jsonable(typed))


@dataclass(frozen=True)
class _Layout:
    origin: Origin
    text_field: str
    id_field: str | None
    typing: Typing | None

    def documents(self, record: dict[str, Any], line: int) -> list[Document | Problem]:
        key = self._id(record)
        found = plain_paragraphs(self._text(record))
        metadata = {name: value for name, value in _typed(record, self.typing).items() if value is not None}
        name = self.origin.record_name(key or str(line))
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
