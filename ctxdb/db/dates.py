"""Dates as people write them. Nothing is guessed: a text such as 03/04/2020 has several readings."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTHS = {name[:length]: number for number, name in enumerate(_MONTHS, 1) for length in (3, 4, len(name))}
_FILLERS = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|of|the|at)\b|(?<=\d)(?:st|nd|rd|th)\b"
)
_SEPARATORS = re.compile(r"[\s,./年月日-]+")
_PART = re.compile(r"[0-9]+|[a-z]+|.")
_CLOCK = re.compile(
    r"T?(?<![\d:])(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?(?: ?([AaPp])\.?[Mm]\b\.?)?"
    r"(?: ?(Z|UTC?|GMT)\b)?(?: ?([+-]\d\d):?(\d\d)?)?(?: \(?[A-Z]{1,3}T\b\)?| \(UTC\))?"
)
LONGEST = 60  # characters; "Wednesday, the 30th of September 2020 at 10:30:15 PM +01:00" fits
CENTURIES = (1900, 2000)  # that a year of two digits may lie in
INSTANT = timedelta(microseconds=1)


class Period(NamedTuple):
    """A year, a month, a day or a time."""

    start: datetime
    end: datetime  # not included


Readings = tuple[Period, ...]  # none for what is no date, several for an ambiguous one


def day_of(text: str) -> str:
    """The text without its time of day. Many values share one, which is then read only once."""
    if text[4:14:3] in ("--T:", "-- :") and text[-1] in "0123456789Z":  # a shortcut for ISO's form
        return text[:10]
    return _CLOCK.sub("", text, 1) if ":" in text and len(text) <= LONGEST else text


def at_clock(day: Period, text: str) -> Period:
    """The day narrowed to the text's time, if it has one: to the whole minute or second that it names."""
    if not (match := _CLOCK.search(text)):
        return day
    hour, minute, second, half, utc, zone_hours, zone_minutes = match.groups()
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    start = day.start + timedelta(hours=hours, minutes=int(minute), seconds=float(second or 0))
    if utc or zone_hours:
        zone = zone_hours or "+00"
        with suppress(ValueError):  # an offset of more than a day
            offset = timedelta(hours=int(zone), minutes=int(zone[0] + (zone_minutes or "0")))
            start = start.replace(tzinfo=timezone(offset))
    length = INSTANT if "." in (second or "") else timedelta(seconds=1 if second else 60)
    return Period(start, start + length)


class Calendar:
    """How one field writes its dates: once it holds 31/01/2019, its 03/04/2020 is in April."""

    def __init__(self, days: Iterable[str] = ()) -> None:
        self._known = {day: _by_order(day) for day in set(days)}
        self._orders: dict[str, set[str]] = {}  # empty where the values contradict each other
        for day, found in self._known.items():
            if found:
                self._orders.setdefault(_shape(day), set(found)).intersection_update(found)

    def readings(self, day: str) -> Readings:
        found = self._known[day] if day in self._known else _by_order(day)
        if not found:
            return ()
        orders = self._orders.get(_shape(day), set()) & set(found) or found
        return tuple(sorted({period for order in orders for period in found[order]}))


def is_date(text: str) -> bool:
    return bool(_by_order(day_of(text)))


def _shape(day: str) -> str:
    """Those who write 31.01.2019 say nothing about those who write 03/04/2020, or 2020/04/03."""
    return re.sub(r"[0-9]{1,2}", "9", day.strip(" ,"))


def _by_order(day: str) -> dict[str, list[Period]]:
    """What the text means in each order of year, month and day in which it is a date."""
    if len(day) > LONGEST or not re.search(r"[0-9]{2}", day):
        return {}
    text = day.strip().lower()
    if compact := re.fullmatch(r"((?:1[0-9]|2[01])[0-9]{2})([0-9]{2})([0-9]{2})", text):
        parts = list(compact.groups())
    elif re.fullmatch(r"-.*|[0-9]*[.,][0-9]*", text):  # a number
        return {}
    else:
        words = _SEPARATORS.split(_FILLERS.sub(" ", text))
        parts = [part for word in words for part in _PART.findall(word)]
    orders = {1: ["y"], 2: ["ym", "my"], 3: ["ymd", "dmy", "mdy"]}.get(len(parts), [])
    found = {order: _periods(**dict(zip(order, parts, strict=True))) for order in orders}
    return {order: periods for order, periods in found.items() if periods}


def _periods(y: str, m: str = "", d: str = "") -> list[Period]:
    if not (y.isdecimal() and (len(y) == 4 or (len(y) == 2 and d)) and len(d) <= 2):
        return []
    periods = []
    for year in [int(y)] if len(y) == 4 else [century + int(y) for century in CENTURIES]:
        with suppress(ValueError, OverflowError):
            month = int(m) if 0 < len(m) <= 2 else MONTHS.get(m, 0) if m else 1
            start = datetime(year, month, int(d or 1))
            if d:
                periods.append(Period(start, start + timedelta(days=1)))
            elif m:
                periods.append(Period(start, datetime(year + month // 12, month % 12 + 1, 1)))
            else:
                periods.append(Period(start, datetime(year + 1, 1, 1)))
    return periods
