"""Rows as JSON, CSV and TSV, in which a user's text stays text."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, TextIO

from ctxdb.rows import as_dict

# What a terminal would act on: control characters, and the marks that reorder a line.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@]")


def harmless(text: str) -> str:
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def plain(value: Any) -> Any:
    """A value in the types that JSON has."""
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    return value if value is None or isinstance(value, str | int) else str(value)


def to_json(value: Any) -> str:
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(plain(value), ensure_ascii=False))


def rows_to_json(rows: Iterable[Any]) -> str:
    return to_json([as_dict(row) for row in rows])


def cell(value: Any) -> Any:
    """A spreadsheet reads what follows an apostrophe as text, never as a formula."""
    value = plain(value)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = " | ".join(value)
    elif isinstance(value, list | dict | bool):
        value = to_json(value)
    if isinstance(value, str):
        return ("'" if _FORMULA.match(value) else "") + harmless(value)
    return value


def write_delimited(
    file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[Any]], delimiter: str = ","
) -> None:
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    if columns:
        writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)
