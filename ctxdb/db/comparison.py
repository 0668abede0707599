"""Which values of a field equal a given one, or lie beyond it. What they cannot bear is refused."""

import operator
import re
import unicodedata
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from string import digits
from typing import Any

from ctxdb.db.dates import INSTANT, MONTHS, Period, Readings, at_clock, day_of, is_date
from ctxdb.db.fields import Field, ambiguity, number_of
from ctxdb.errors import UsageError

ZONES_APART = timedelta(days=2)  # between days further apart, no time and no zone changes the order
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def folded(text: str) -> str:
    return unicodedata.normalize("NFD", text.strip().casefold())


def equal(field: Field, given: str) -> list[bool]:
    """Case counts only where it tells values apart. A folder holds its folders, and a year its days."""
    found = _spelled(field, given, str)
    if (number := number_of(given)) is not None and not re.match(r"-?0\d", given):  # 007 is a code
        pairs = zip(found, field.stored_as_number, field.numbers, strict=True)
        found = [same or (as_number and own == number) for same, as_number, own in pairs]
    if is_date(given) and _means_a_date(field, given, spelled=any(found)):
        year = str(field.calendar.readings(day_of(given))[0].start.year)
        for value, readings in zip(field.values, field.dates, strict=True):
            if not readings and re.search(rf"(?<!\d){year}(?!\d)", value):
                raise _refusal(field, "=", given, f"{value[:60]!r} may be such a date, but cannot be read")
        found = list(map(operator.or_, found, _dated(field, "=", given)))
    return found if any(found) else _spelled(field, given, folded)


def _spelled(field: Field, given: str, spelling: Callable[[str], str]) -> list[bool]:
    given = spelling(given)
    if field.name == "folder":
        return [f"{spelling(value)}/".startswith(f"{given.rstrip('/')}/") for value in field.values]
    return [spelling(value) == given for value in field.values]


def _means_a_date(field: Field, given: str, *, spelled: bool) -> bool:
    """Not the title 1984, and not an ambiguous date that is given just as it is stored."""
    if not spelled:
        return any(field.dates)
    return 2 * sum(map(bool, field.dates)) > len(field.values) and (
        len(field.calendar.readings(day_of(given))) == 1
    )


def beyond(field: Field, sign: str, bound: str) -> list[bool]:
    """For a field without blank values. `sign` is <, <=, > or >=."""
    holds, number = _ORDERS[sign], number_of(bound)
    if not field.values:
        return []
    if field.type != "number" or number is None:
        if is_date(bound) and all(field.dates):
            return _dated(field, sign, bound)
        if field.type == "text" and (found := _alphabetical(field, holds, bound)) is not None:
            return found
    if number is not None and None not in field.numbers:
        return [holds(own, number) for own in field.numbers]
    if field.type == "mixed":
        advice = f"Leave the odd values out with another condition, such as '{field.name}!=VALUE'"
    elif field.type == "text":
        advice = "Only plain numbers, such as 1200.5, and dates, such as 2019-01-31, have an order of size"
    else:
        advice = f"Give {'a date, such as 2019-01-31' if field.type == 'date' else 'a plain number'}"
    raise _refusal(field, sign, bound, f"{field.described()}. {advice}")


def _alphabetical(field: Field, holds: Callable[[Any, Any], bool], bound: str) -> list[bool] | None:
    """None where the alphabet would mislead: for $35, for Spring 2020, and for doc20 beside doc100."""
    start, values = folded(bound), list(map(folded, field.values))
    found = [holds(value[: len(start)], start) for value in values]  # so Miller is not past M
    if not re.search(r"\d", start):
        return None if all(value in MONTHS for value in values) else found
    if re.match(r"\d{4}-\d\d", start):  # names that open with a date
        return found if all(re.match(r"\d{4}-\d\d", value) for value in values) else None
    year = re.search(r"\s(?=(1[5-9]|20)\d\d\b)", start)
    if re.match(r"[^\w/]*\d", start) or (year and not all(v.startswith(start[: year.end()]) for v in values)):
        return None
    # The first digits of numbers of one width stand for all those numbers, as a letter does for names.
    stem = start.rstrip(digits)
    rests = (value[len(stem) :].replace(",", "") for value in values if value.startswith(stem))
    widths = {len(rest) - len(rest.lstrip(digits)) for rest in rests}
    if len(widths) == 1 and stem != start and any(value.startswith(start) for value in values):
        return found
    size = _by_size(start)
    return found if found == [holds(_by_size(value)[: len(size)], size) for value in values] else None


def _by_size(text: str) -> str:
    """The text with its numbers padded to one width, so that 20 comes before 100."""
    return re.sub(r"\d{1,3}(?:,\d{3})+|\d+", lambda number: number[0].replace(",", "").zfill(30), text)


def _dated(field: Field, sign: str, bound: str) -> list[bool]:
    """An ambiguous date is compared in all its readings, and refused if they disagree."""
    days = field.calendar.readings(day_of(bound))
    bounds = [at_clock(day, bound) for day in days]
    timed = bounds != list(days)

    @cache
    def answers(readings: Readings) -> set[bool | None]:
        return {_lies(period, sign, limit) for period in readings for limit in bounds} or {False}

    @cache
    def needs_clock(readings: Readings) -> bool:
        return timed and any(abs(own.start - day.start) <= ZONES_APART for own in readings for day in days)

    found = []
    for value, readings in zip(field.values, field.dates, strict=True):
        moments = tuple(_moment(day, value) for day in readings) if needs_clock(readings) else readings
        possible = answers(moments)
        if None in possible:
            raise _refusal(field, sign, bound, f"{value!r} lies on both sides of it. Give a coarser date")
        if len(possible) > 1 and len(readings) > 1:
            advice = "Choose such documents by their exact values, or store the dates as YYYY-MM-DD"
            raise _refusal(field, sign, bound, f"{ambiguity(value, readings)}. {advice}")
        if len(possible) > 1:
            raise _refusal(field, sign, bound, f"{ambiguity(bound, days)}. Write it as one of those")
        found.append(True in possible)
    return found


def _moment(day: Period, value: str) -> Period:
    """A value's time is a point, where a bound's stands for its whole minute or second."""
    period = at_clock(day, value)
    return day if period is day else Period(period.start, period.start + INSTANT)


def _lies(period: Period, sign: str, bound: Period) -> bool | None:
    """None if a part of the period does and a part does not. Time zones count only if both have one."""
    if bool(period.start.tzinfo) != bool(bound.start.tzinfo):
        period, bound = (Period(*(end.replace(tzinfo=None) for end in each)) for each in (period, bound))
    if sign == "=":
        return bound.start <= period.start and period.end <= bound.end
    edge = bound.start if sign in ("<", ">=") else bound.end
    if period.start < edge < period.end:
        return None
    return (period.end <= edge) == sign.startswith("<")


def _refusal(field: Field, sign: str, given: str, cause: str) -> UsageError:
    return UsageError(f"The field {field.name!r} cannot be compared with {sign}{given}: {cause}.")
