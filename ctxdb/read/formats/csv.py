"""Tables with commas, semicolons, tabs or bars between their cells."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from ctxdb.read import limits
from ctxdb.read.decoding import flaw, lines, opening
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin
from ctxdb.read.table import Cells, is_names, read_table

_DECLARED = re.compile(r'"?sep=([^\w\s"]|\t)"?\s*?\n')  # Excel's first line
_FENCE = re.compile(r"```\w*\s*?$", re.MULTILINE)  # around a table that was copied from Markdown
_NO_SEPARATOR = "\x1f"  # for a file of one column, where commas belong to the text
_SAMPLE = 200


def read(
    stream: io.BufferedReader, origin: Origin, options: ReadOptions, *, separators: str = ",;\t|"
) -> Iterator[Document | Problem]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD))
    start = opening(stream, options.encoding)
    numbered: Iterator[tuple[int, str]] = enumerate(lines(stream, options.encoding), 1)
    if _FENCE.match(start):
        numbered = (item for item in numbered if not _FENCE.match(item[1]))
    if declared := _DECLARED.match(start):
        separator = declared[1]
        next(numbered)
    else:
        separator = _separator(start, separators, origin)
    return read_table(_rows(numbered, separator, origin), origin, options, separator=separator)


def _separator(start: str, separators: str, origin: Origin) -> str:
    """The one that gives most rows the same number of cells. csv.Sniffer is misled by prose."""

    def fit(separator: str) -> tuple[bool, float]:
        rows = list(islice(_rows(enumerate(io.StringIO(start, None), 1), separator, origin), _SAMPLE))
        table = [row[1] for row in rows if not isinstance(row, Problem) and row[1]]
        widths = Counter(len(cells) for cells in table if len(cells) > 1)
        if not widths:
            return False, 0
        width, count = widths.most_common(1)[0]
        first = next(cells for cells in table if len(cells) > 1)
        # Prose has a space after its commas and semicolons; a separator seldom has.
        tight = sum(any(not cell.startswith(" ") for cell in cells[1:]) for cells in table)
        headed = is_names(first) and (len(first) == width or first is table[0])
        plain = (headed and (first is table[0] or 2 * count > len(rows))) or 2 * tight > len(rows)
        return plain, count / len(rows) + headed

    fits = {separator: fit(separator) for separator in separators}
    best = max(separators, key=fits.__getitem__)
    return best if fits[best][0] else _NO_SEPARATOR


def _rows(numbered: Iterator[tuple[int, str]], separator: str, origin: Origin) -> Iterator[Cells | Problem]:
    """A quote that is never closed costs its own line: the lines that it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while item := (again.popleft() if again else next(numbered, None)):
            taken.append(item)
            yield item[1]

    failed_at = width = 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                if _are_rows(taken, cells, separator, width):
                    yield from (_loosely_quoted(line, number, separator, origin) for number, line in taken)
                elif message := flaw("".join(line for _, line in taken)):
                    yield origin.problem(message, taken[0][0])
                else:
                    width = max(width, len(cells))
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            # Lines that fail together a second time are taken one by one, which keeps the time linear.
            singly = len(taken) if taken[-1][0] == failed_at else 1
            failed_at = taken[-1][0]
            again.extendleft(reversed(taken[singly:]))
            for number, line in taken[:singly]:
                yield _loosely_quoted(line, number, separator, origin)
            taken.clear()


def _are_rows(taken: list[tuple[int, str]], cells: list[str], separator: str, width: int) -> bool:
    """Whether two lone quotes only happen to pair up, as each line is a whole row without them."""
    if len(taken) == 1:
        return separator == "\t" and len(cells) < width == taken[0][1].count("\t") + 1
    rows = [line.split(separator) for _, line in taken if line.strip()]
    if separator == "\t":
        first, last = rows[0], rows[-1]
        alike = first[0].isdigit() == last[0].isdigit() and bool(first[0]) == bool(last[0])  # no mere indent
        return alike and 1 < (width or len(cells)) <= min(len(first), len(last))
    # The lines of a quoted text have commas of their own, so the rows must be numbered too.
    return all(len(row) >= max(width, 2) and row[0].isdigit() and row[1][:1] != " " for row in rows)


def _loosely_quoted(line: str, number: int, separator: str, origin: Origin) -> Cells | Problem:
    if message := flaw(line):
        return origin.problem(message, number)
    if separator in ("\t", _NO_SEPARATOR):  # such files often use no quoting at all
        return number, line.rstrip("\n").split(separator)
    if line.count('"') % 2 == 0:
        return number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return origin.problem(
        'a double quote is never closed. Close it, and write one inside a text as "".', number
    )
