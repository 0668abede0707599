"""Spreadsheets. Each sheet that holds text is a table."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

from ctxdb.read import fields
from ctxdb.read.cleaning import storable
from ctxdb.read.containers import whole_file
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.kinds import suffix_of
from ctxdb.read.origin import Origin
from ctxdb.read.records import look_ahead
from ctxdb.read.table import Cells, is_names, read_table

Sheet = tuple[str, Iterable[Sequence[Any]]]


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    streamed = stream.peek(2).startswith(b"PK") and suffix_of(origin.name) not in (".ods", ".xlsb")
    with whole_file(stream) as file:
        sheets = [(name, *_sampled(rows)) for name, rows in (_xlsx(file) if streamed else _others(file))]
        chosen = [
            sheet for sheet in sheets if options.fields_only or _holds_text(sheet[1], options)
        ] or sheets
        for name, _, rows in chosen:
            shown = origin.name if len(chosen) == 1 else f"{origin.name}/{name}"
            sheet = replace(origin, name=shown, metadata=origin.metadata | {"sheet": name})
            for item in read_table(rows, sheet, options):
                if isinstance(item, Problem):
                    yield item._replace(message=f"sheet {name!r}: {item.message}")
                else:  # ids recur from sheet to sheet
                    yield replace(item, record=item.record and f"{name}/{item.record}")


def _sampled(rows: Iterable[Sequence[Any]]) -> tuple[list[Cells], Iterator[Cells | Problem]]:
    """The rows that are not empty, padded to one width, as a sheet shows them."""
    numbered = (
        (line, row) for line, row in enumerate(rows, 1) if any(cell not in (None, "") for cell in row)
    )
    sample, again = look_ahead(numbered, lambda row: row[1])
    width = max((len(row) for _, row in sample), default=0)
    return sample, (
        row if isinstance(row, Problem) else (row[0], [*row[1], *[None] * (width - len(row[1]))])
        for row in again
    )


def _holds_text(sample: list[Cells], options: ReadOptions) -> bool:
    """Workbooks also have sheets of figures, and sheets that hold only a remark."""
    rows = [[cell for cell in row if isinstance(cell, str)] for _, row in sample]
    if any(fields.matching(options.text_field or "text", row) for row in rows):
        return True
    return options.text_field is None and sum(any(row) and not is_names(row) for row in rows) > 1


def _xlsx(file: IO[bytes]) -> Iterator[Sheet]:
    """openpyxl streams a sheet, however far off a stray cell lies."""
    import warnings

    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no text
        workbook: Any = load_workbook(file, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # other programs write wrong ones
        rows = sheet.iter_rows(values_only=True)
        yield (
            storable(sheet.title),
            ([unescape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows),
        )


def _others(file: IO[bytes]) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook

    workbook = CalamineWorkbook.from_filelike(file)
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        yield storable(name), sheet.to_python(skip_empty_area=False)
