"""The numbers and dates in a table's text cells, told a column at a time."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from ctxdb.notes import note
from ctxdb.read.metadata import jsonable, typed

Reading = Callable[[str], Any]  # gives None for a cell that it cannot read
_MISSING = frozenset(
    (
        "",
        "-",
        "na",
        "n/a",
        "#n/a",
        "nan",
        "null",
        "none",
        "\\n",
        "#div/0!",
        "#value!",
        "#ref!",
        "#num!",
        "#name?",
    )
)
_SHARE = 0.6  # of a column's cells that must be numbers, or dates
_LONGEST = 40  # characters of a number or a date
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[., '’]\d{3})+")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[Ee][-+]\d{1,2}")
_CODE = re.compile(r"0\d+")
_TIME = re.compile(r"(.+?),?[ T](\d{1,2}):(\d\d)(?::(\d\d))?(?: ?([AP])M)?", re.IGNORECASE)
_DATES = (
    ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y"),
    ("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%B %d, %Y", "%b %d, %Y"),
    ("%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"),
    ("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"),
)


def decimal_marks(cells: Iterable[Any], separator: str | None) -> str:
    """What may be the table's decimal mark: one cell such as 2,5 tells for all its columns."""
    short = {cell.strip() for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST}
    readable = [[mark for mark in ".," if _number(mark, cell) is not None] for cell in short]
    shown = {marks[0] for marks in readable if len(marks) == 1}
    if len(shown) == 1:
        return shown.pop()
    # Spreadsheets put commas between cells only where the decimal mark is a point.
    return "." if separator == "," and not shown else ".,"


def column_typing(name: str, sample: Sequence[Any], *, marks: str) -> Callable[[Any], Any]:
    """A function from a cell to the value to store. A column that can be read in two ways stays text."""
    cells = [cell.strip() for cell in sample if isinstance(cell, str)]
    cells = [cell for cell in dict.fromkeys(cells) if cell.lower() not in _MISSING]
    reading = _reading(name, cells, marks) if cells else partial(_number, marks[0])

    def convert(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        cell = cell.strip()
        if reading is None:
            return cell or None
        value = reading(cell)
        return value if value is not None else None if cell.lower() in _MISSING else cell

    return convert


def _reading(name: str, cells: list[str], marks: str) -> Reading | None:
    numeric = [cell for cell in cells if len(cell) <= _LONGEST and any(map(str.isdigit, cell))]
    if len(numeric) < _SHARE * len(cells) or any(map(_CODE.fullmatch, cells)):
        return None
    numbers = [partial(_number, mark) for mark in marks]
    dates = [partial(_date, formats) for formats in _DATES]
    for readings in (numbers, dates):
        results = [[reading(cell) for cell in numeric] for reading in readings]
        read = [len(result) - result.count(None) for result in results]
        if max(read) < _SHARE * len(cells):
            continue
        best = [index for index, count in enumerate(read) if count == max(read)]
        for cell, one, other in zip(numeric, results[best[0]], results[best[-1]], strict=True):
            if one != other:
                note(
                    f"Column {name!r} is stored as text, as {cell!r} could be {one} or {other}. "
                    "For ranges, write dates as 2024-01-31 and numbers as 1234.5."
                )
                return None
        return readings[best[0]]
    return None


def _number(mark: str, cell: str) -> int | float | None:
    if len(cell) > _LONGEST:
        return None
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").removeprefix("+")
    whole, found, fraction = cell.partition(mark)
    if _GROUPED.fullmatch(whole):
        whole = re.sub(r"[^-\d]", "", whole)
    elif "." in whole:
        return None
    cell = f"{whole}.{fraction}" if found else whole
    value = jsonable(float(cell)) if _EXPONENT.fullmatch(cell) else typed(cell)
    return None if isinstance(value, str) else value


def _date(formats: Sequence[str], cell: str) -> str | None:
    timed = _TIME.fullmatch(cell) if len(cell) <= _LONGEST else None
    for pattern in formats:
        try:
            moment = datetime.strptime(timed[1] if timed else cell, pattern)
            if timed:
                hour = int(timed[2]) % 12 + 12 * (timed[5] in "Pp") if timed[5] else int(timed[2])
                moment = moment.replace(hour=hour, minute=int(timed[3]), second=int(timed[4] or 0))
        except ValueError:
            continue
        return jsonable(moment)
    return None
