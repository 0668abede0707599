"""Values as PostgreSQL's jsonb takes them."""

import math
import re
from collections.abc import Mapping
from datetime import date, datetime, time
from decimal import Decimal
from email.utils import parsedate_to_datetime
from typing import Any

import numpy as np

from ctxdb.errors import InputError
from ctxdb.read import limits
from ctxdb.read.cleaning import one_line, storable

# No leading zeros, which mark a code, and no more digits than a float holds.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]{1,17})?")


def jsonable(value: Any, depth: int = 0) -> Any:
    """Dates become ISO strings, decimals numbers, NaN null, and whatever else JSON lacks its text."""
    if depth > limits.NESTING:
        raise InputError(
            f"its fields are nested deeper than the limit of {limits.NESTING} levels. Flatten them."
        )
    if isinstance(value, np.number | np.bool_ | np.ndarray):
        value = value.tolist()
    if isinstance(value, str):
        return storable(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float | Decimal):
        if not math.isfinite(value):
            return None
        return int(value) if value == int(value) and abs(float(value)) < 1e18 else float(value)
    if isinstance(value, Mapping):
        return {storable(str(key)): jsonable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item, depth + 1) for item in value]
    if isinstance(value, datetime) and value.tzinfo is None and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return "\\x" + value.hex()
    return storable(str(value))


def header(values: Mapping[str, str]) -> dict[str, Any]:
    """The fields of a file's header that are filled."""
    return {storable(name): line for name, value in values.items() if (line := one_line(value))}


def mail_date(text: str) -> str:
    """RFC 5322's "Mon, 1 Jan 2024 09:30:00 +0100" as an ISO string; anything else as it is."""
    try:
        return parsedate_to_datetime(text).isoformat()
    except (ValueError, OverflowError):
        return storable(text.strip())


def typed(text: str) -> str | int | float:
    """A number where the text is one and nothing is lost: 1999 and 2.5, but not 007."""
    match = _NUMBER.fullmatch(text)
    if match and not match[1]:
        return int(text)
    return float(text) if match and Decimal(repr(float(text))) == Decimal(text) else text
