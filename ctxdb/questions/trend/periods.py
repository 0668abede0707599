"""Cutting a field's numbers or dates into periods of one length."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from itertools import count
from typing import NamedTuple

import numpy as np

from ctxdb.arrays import Ints
from ctxdb.core.groups import Value
from ctxdb.db.fields import Field, ambiguity, number_of
from ctxdb.errors import UsageError

USUAL_PERIODS = 300  # the most that a step which is not given makes
MOST_PERIODS = 20_000
FEW_YEARS = 3  # fewer go by months, and fewer months by days
UNITS = ("year", "month", "day")
MOST_DAYS = {"year": 366, "month": 31, "day": 1}  # a date that covers more does not fit in one


class Periods(NamedTuple):
    bounds: list[Value]  # where each starts, and then where the last ends
    of_values: Ints  # each value's period; -1 for one that is no number or date


def periods_of(field: Field, step: str | None) -> Periods:
    """A step is a number, which for dates is of years, or one of UNITS."""
    step = step.strip().lower().removesuffix("s") if step else None
    length = Decimal(10) if step == "decade" else number_of(step or "")
    if step and step not in UNITS and (length is None or length <= 0):
        raise UsageError(f"--step cannot be {step!r}; give a number above 0, or year, month or day.")
    numbers = [number for number in field.numbers if number is not None]
    if numbers and 2 * len(numbers) >= len(field.values) and step not in UNITS and not _has_dates(field):
        length = length or _round_step(numbers)
        return _cut(field.numbers, length, _plain)
    if 2 * sum(map(bool, field.dates)) < max(len(field.values), 1):
        wanted = "dates" if step in UNITS else "numbers or dates"
        raise UsageError(
            f"A trend needs {wanted}, which the field {field.name!r} lacks: {field.described()}."
        )
    if length and length % 1:
        raise UsageError(f"--step cannot be {step}: dates go by whole years, or by month or day.")
    unit = "year" if length else step or _usual_unit(field)
    places = _places(field, unit)
    years = length or (_round_step([place for place in places if place is not None]) if not step else 1)
    return _cut(places, Decimal(years if unit == "year" else 1), lambda place: _date(int(place), unit))


def _has_dates(field: Field) -> bool:
    """Beside a date that is no number, 2019 is a date too."""
    if field.type != "mixed":
        return field.type == "date"
    return any(dates and number is None for dates, number in zip(field.dates, field.numbers, strict=True))


def _cut(places: Sequence[Decimal | None], length: Decimal, named: Callable[[Decimal], Value]) -> Periods:
    steps = [None if place is None else math.floor(place / length) for place in places]
    known = [step for step in steps if step is not None]
    first, size = min(known), max(known) - min(known) + 1
    if size > MOST_PERIODS:
        raise UsageError(
            f"That makes {size:,} periods, and {MOST_PERIODS:,} is the most. Give a longer --step."
        )
    bounds = [named((first + n) * length) for n in range(size + 1)]
    return Periods(bounds, np.array([-1 if step is None else step - first for step in steps], np.int64))


def _round_step(numbers: Sequence[Decimal]) -> Decimal:
    """1, 2 or 5 times a power of ten; below 1 only for numbers that are fractions."""
    span, whole = max(numbers) - min(numbers), all(number == int(number) for number in numbers)
    most, least = (USUAL_PERIODS, 0) if whole or not span else (USUAL_PERIODS // 10, span.adjusted() - 2)
    steps = (Decimal(digit).scaleb(power) for power in count(least) for digit in (1, 2, 5))
    return next(step for step in steps if span < most * step)


def _plain(number: Decimal) -> Value:
    return int(number) if number == int(number) else float(number)


def _usual_unit(field: Field) -> str:
    periods = [readings[0] for readings in field.dates if readings]
    longest = max((period.end - period.start).days for period in periods)
    days = (max(periods).start - min(periods).start).days
    if longest <= 1 and days < 31 * FEW_YEARS:
        return "day"
    return "month" if longest <= 31 and days < 366 * FEW_YEARS else "year"


def _places(field: Field, unit: str) -> list[Decimal | None]:
    """Each date as a number of years, months or days. An ambiguous one will do if its readings agree."""
    places: list[Decimal | None] = []
    for value, readings in zip(field.values, field.dates, strict=True):
        if any((period.end - period.start).days > MOST_DAYS[unit] for period in readings):
            raise UsageError(f"The {field.name} {value!r} has no {unit}. Give a longer --step.")
        found = {
            {"year": day.year, "month": 12 * day.year + day.month - 1, "day": day.toordinal()}[unit]
            for day, _ in readings
        }
        if len(found) > 1:
            raise UsageError(
                f"The field {field.name!r} cannot be cut into {unit}s: {ambiguity(value, readings)}."
            )
        places.append(Decimal(found.pop()) if found else None)
    return places


def _date(place: int, unit: str) -> Value:
    if unit == "day":
        return date.fromordinal(min(place, date.max.toordinal())).isoformat()
    return place if unit == "year" else f"{place // 12:04}-{place % 12 + 1:02}"
