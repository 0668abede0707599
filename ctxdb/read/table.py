"""Rows of cells, from a CSV file or a sheet, to documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ctxdb.read import fields
from ctxdb.read.cleaning import one_line
from ctxdb.read.columns import column_typing, decimal_marks
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin
from ctxdb.read.records import Row, look_ahead, read_rows

Cells = tuple[int, Sequence[Any]]  # a row and its line
_TITLE_ROWS = 30  # at most, above the header
_NAME_WORDS = 4  # a cell with more may be data; a survey's questions aside, a column's name is short


def read_table(
    rows: Iterable[Cells | Problem], origin: Origin, options: ReadOptions, *, separator: str | None = None
) -> Iterator[Document | Problem]:
    """Rows above the header are a title. Without a header, columns are "column 1", "column 2" and so on."""
    filled = (row for row in rows if isinstance(row, Problem) or _filled(row[1]))
    sample, rows = look_ahead(filled, lambda row: row[1])
    start, header = _header(sample, options)
    body = [cells for line, cells in sample if line >= start and not _same(cells, header)]
    names = _names(header, len(header) or Counter(map(len, body) if body else [1]).most_common(1)[0][0])
    marks = decimal_marks((cell for row in body for cell in row), separator)
    typings = {
        name: column_typing(name, [row[index] for row in body if index < len(row)], marks=marks)
        for index, name in enumerate(names)
    }

    def records() -> Iterator[Row | Problem]:
        for row in rows:
            if isinstance(row, Problem):
                yield row
                continue
            line, cells = row
            if line < start or _same(cells, header):  # joined files repeat their header
                continue
            if _filled(cells[len(names) :]):
                yield origin.problem(
                    f"the row has {len(cells)} cells where the table has {len(names)} columns. "
                    "Put double quotes around a text that holds the separator.",
                    line,
                )
            else:
                yield line, dict(zip(names, cells, strict=False))

    return read_rows(records(), origin, options, typing=lambda name, cell: typings[name](cell))


def is_names(cells: Sequence[Any]) -> bool:
    """Whether the row could be a header: it has a name, and nothing that reads as a sentence."""
    texts = [_name(cell) for cell in cells]
    return any(any(map(str.isalpha, text)) for text in texts) and not any(map(_is_sentence, texts))


def _is_sentence(text: str) -> bool:
    return len(text.split(None, _NAME_WORDS)) > _NAME_WORDS and not text.endswith(("?", ":", ")"))


def _header(sample: Sequence[Cells], options: ReadOptions) -> tuple[int, Sequence[Any]]:
    """The line at which the table starts, and its header if it has one."""
    top = sample[:_TITLE_ROWS]
    counts = sorted(_filled(cells) for _, cells in sample)
    usual = counts[len(counts) // 2] if counts else 0
    if options.fields_only:  # such a table is of no use without a header, so it is the first full row
        full = (row for row in top if _filled(row[1]) + (not _name(row[1][0])) >= max(usual, 2))
        return next(full, top[0] if top else (0, ()))
    for line, cells in top:
        if fields.matching(options.text_field or "text", [_name(cell) for cell in cells]):
            return line, cells
    for place, (line, cells) in enumerate(top):
        # A header names most columns; pandas leaves the first unnamed.
        if _filled(cells) >= min(usual, 2) and (_filled(cells) > usual / 2 or not _name(cells[0])):
            kinds = _above_figures(cells, [row for _, row in sample[place + 1 :]])
            named = "word" in kinds or (is_names(cells) and not _is_short_record(cells, kinds))
            return line, cells if named else ()
        if len(cells) == 2 and not _name(cells[0]) and is_names(cells):
            return line, cells
    return 0, ()


def _above_figures(cells: Sequence[Any], below: Sequence[Sequence[Any]]) -> set[str]:
    """What the row has above the columns of numbers or dates: a "word", a "figure", or both."""
    kinds = set()
    for index, cell in enumerate(cells):
        column = [text for row in below if index < len(row) and (text := _name(row[index]))]
        if column and _name(cell)[:1].isalnum() and all(text[0].isdigit() for text in column):
            kinds.add("word" if _name(cell)[0].isalpha() else "figure")
    return kinds


def _is_short_record(cells: Sequence[Any], above_figures: set[str]) -> bool:
    """As `Great!` and `Nice hotel,5` are, in a table without a header. `Review,2019` is a header."""
    texts = [_name(cell) for cell in cells]
    spoken = any(text.endswith("!") or (text.endswith(".") and text.count(" ") > 1) for text in texts)
    return spoken or ("figure" in above_figures and any(" " in text for text in texts))


def _names(header: Sequence[Any], width: int) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header or [None] * width, 1):
        name = _name(cell) or f"column {number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def _name(cell: Any) -> str:
    return "" if cell is None else one_line(str(cell)[:500])


def _filled(cells: Sequence[Any]) -> int:
    return sum(cell is not None and not (isinstance(cell, str) and not cell.strip()) for cell in cells)


def _same(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    return list(cells) == list(header)
