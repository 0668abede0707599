"""A field of the documents: its distinct values, the documents that have each, and their type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ctxdb.db.dates import Calendar, Period, Readings, day_of
from ctxdb.db.store import Store
from ctxdb.errors import UsageError

OWN_FIELDS = ("id", "name", "source")
_NUMBER = re.compile(r"\s*[-+]?(?:[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?\s*")

Type = Literal["number", "date", "text", "mixed"]
Ids = NDArray[np.int64]


def number_of(text: str) -> Decimal | None:
    """Only a plain number is one: 1,200 means different things in different countries."""
    return Decimal(text) if _NUMBER.fullmatch(text) else None


@dataclass(frozen=True, eq=False)
class Field:
    """Each element of a list is a value. Types are judged once for each value, whatever the file's format."""

    name: str
    values: Sequence[str]  # as they were written
    stored_as_number: Sequence[bool]
    sizes: Ids  # how many documents have each
    documents: Ids  # those of the first value, then those of the second, and so on

    def documents_with(self, chosen: ArrayLike) -> Ids:
        """Those that have any of the values that this mask chooses; one may recur."""
        return self.documents[np.repeat(np.asarray(chosen, bool), self.sizes)]

    def within(self, documents: Ids | None = None) -> "Field":
        """The field as those documents have it, without blank values."""
        kept = np.repeat(np.array([bool(value.strip()) for value in self.values], bool), self.sizes)
        if documents is not None:
            kept &= np.isin(self.documents, documents)
        if kept.all():
            return self
        sizes = np.add.reduceat(kept.astype(np.int64), np.cumsum(self.sizes) - self.sizes)
        left = sizes > 0
        values, as_number = list(compress(self.values, left)), list(compress(self.stored_as_number, left))
        return Field(self.name, values, as_number, sizes[left], self.documents[kept])

    @cached_property
    def numbers(self) -> list[Decimal | None]:
        return list(map(number_of, self.values))

    @cached_property
    def _days(self) -> list[str]:
        # 2019 is a year, and 20190131 a day, only if every number of the field is a date.
        plain = Calendar()
        numbers = (value for value, n in zip(self.values, self.numbers, strict=True) if n is not None)
        dated = all(map(plain.readings, numbers))
        return [
            day_of(value) if dated or number is None else ""
            for value, number in zip(self.values, self.numbers, strict=True)
        ]

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self._days)

    @cached_property
    def dates(self) -> list[Readings]:
        """Each value's readings as a year, a month or a day."""
        readings = {day: self.calendar.readings(day) for day in set(self._days)}
        return [readings[day] for day in self._days]

    @cached_property
    def type(self) -> Type:
        """Years alone are numbers. Blank values count for nothing."""
        filled = self.within()
        numeric = [number is not None for number in filled.numbers]
        if not numeric:
            return "text"
        if all(numeric) and any(len(value) != len("20190131") for value in filled.values):
            return "number"
        if all(filled.dates):
            return "date"
        return "number" if all(numeric) else "mixed" if any(numeric) or any(filled.dates) else "text"

    def periods(self) -> list[Period]:
        """Each value's year, month or day. Refuses a field in which one is no date, or is ambiguous."""
        for value, readings in zip(self.values, self.dates, strict=True):
            if len(readings) != 1:
                cause = ambiguity(value, readings) if readings else self.described()
                raise UsageError(f"The field {self.name!r} cannot be read as dates: {cause}.")
        return [readings[0] for readings in self.dates]

    def described(self) -> str:
        """What it holds, with an example of each kind, for a message."""
        examples: dict[str, str] = {}
        for value, number, readings in zip(self.values, self.numbers, self.dates, strict=True):
            examples.setdefault("numbers" if number is not None else "dates" if readings else "text", value)
        kinds = " and ".join(f"{kind} (such as {value[:60]!r})" for kind, value in sorted(examples.items()))
        return f"it {'mixes' if len(examples) > 1 else 'holds'} {kinds}"


def ambiguity(text: str, readings: Readings) -> str:
    days = " or ".join(period.start.date().isoformat() for period in readings)
    return f"the date {text!r} is ambiguous, as it may be {days}"


def field_names(store: Store) -> list[str]:
    """The commonest first."""
    return store.column("store/where.fields")


def field_of(store: Store, name: str, *, copies: bool = False, only: list[str] | None = None) -> Field:
    """The field of that name, in any case; or `only` those of its values.

    With `copies`, also of the documents that `where.copied` lists.
    """
    if name not in OWN_FIELDS and not store.value("store/where.has_field", field=name):
        names = [*field_names(store), *OWN_FIELDS]
        if not (same := [other for other in names if other.lower() == name.lower()]):
            shown = ", ".join(dict.fromkeys([*names[:30], *OWN_FIELDS]))
            raise UsageError(f"No document has a field {name!r}. There are: {shown}.")
        name = same[0]
    rows = store.binary("store/where.values", field=name, only=only)
    if copies:
        rows += store.binary("store/where.copied_values", field=name)
    values, as_number, ids = ([row[column] for row in rows] for column in range(3))
    sizes = np.fromiter(map(len, ids), np.int64, len(ids)) // 8
    return Field(name, values, as_number, sizes, np.frombuffer(b"".join(ids), ">i8").astype(np.int64))
