"""`--where`: documents chosen by a value or a range of their metadata."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ctxdb.db.comparison import beyond, equal, folded
from ctxdb.db.dates import is_date
from ctxdb.db.fields import OWN_FIELDS, Field, Ids, field_of, number_of
from ctxdb.db.schema import present
from ctxdb.db.store import Store
from ctxdb.errors import NotFoundError, UsageError
from ctxdb.notes import note

# "year=2020", "year=2019..2021", "year>=2020", "author!=Eliot", or several of those.
# In a mapping, a tuple is a range and a list a choice: {"year": (2019, None), "author": ["Eliot", "Woolf"]}.
Where = str | Sequence[str] | Mapping[str, Any] | None

_CONDITION = re.compile(r"(.+?)\s*(>=|<=|!=|==?|<|>)\s*(.*)", re.DOTALL)
_RANGE = re.compile(r"([^./]*(?:\.\d+)?)\.\.([^./]*(?:\.\d+)?)")
PLACE_FIELDS = ("file", "folder")  # they change when a file moves
NEAREST = 5
SLIP = 80  # of 100: a value that is this like a stored one is taken for a slip of the keyboard

Condition = tuple[str, str, list[str]]  # a field, an operator, and values of which one must fit


class Places(NamedTuple):
    """Documents under their own file, and under its copies."""

    documents: list[int]
    copied: list[tuple[int, int]]  # a document and a copy


def documents_where(store: Store, where: Where) -> list[int] | None:
    """The ids of the documents that meet every condition; None when there is no condition."""
    places = places_where(store, where)
    if places and places.copied:
        return sorted({*places.documents, *(document for document, _ in places.copied)})
    return places.documents if places else None


def places_where(store: Store, where: Where, *, strict: bool = False) -> Places | None:
    """`strict` refuses every `!=` that leaves nothing out, and not only one that looks like a slip."""
    # Values come before ranges, which then need to hold only for the documents that are left.
    conditions = sorted(_conditions(where), key=lambda condition: condition[1] not in ("=", "!="))
    if not conditions:
        return None
    by_place = strict or any(name.lower() in (*OWN_FIELDS, *PLACE_FIELDS) for name, _, _ in conditions)
    # Format 0001 knows no copies, and is read as it is.
    copied = store.binary("store/where.copied") if by_place and present(store, ["stored_copied"]) else []
    everything = np.frombuffer(store.binary("store/where.documents")[0][0], ">i8").astype(np.int64)
    chosen = valued = np.concatenate([everything, -1 - np.arange(len(copied))])

    @cache
    def whole(name: str) -> Field:
        return field_of(store, name, copies=bool(copied))

    @cache
    def left(name: str) -> Field:
        return whole(name).within(valued)

    for name, operator, values in conditions:
        if operator in ("=", "!="):
            # Values that are stored as they are given need no look at the others, which may be millions.
            plain = not (
                copied or name.lower() == "folder" or any(map(is_date, values)) or "\0" in "".join(values)
            )
            field = field_of(store, name, only=values) if plain else None
            if field is None or len(field.values) < len(set(values)):
                field = whole(name)
            found = _with_value(store, field, operator, values, strict)
            chosen = valued = chosen[np.isin(chosen, found, invert=operator == "!=")]
        else:
            found = left(name).documents_with(beyond(left(name), operator, values[0]))
            chosen = chosen[np.isin(chosen, found)]
    return Places(np.sort(chosen[chosen >= 0]).tolist(), [copied[-1 - row] for row in chosen[chosen < 0]])


def _with_value(store: Store, field: Field, operator: str, values: list[str], strict: bool) -> Ids:
    found = {value: field.documents_with(equal(field, value)) for value in values}
    documents = np.concatenate(list(found.values()))
    if unknown := [value for value, ids in found.items() if not len(ids)]:
        nearest, slip = _nearest(field, unknown[0])
        message = f"No document of corpus {store.name!r} meets {field.name}={unknown[0]}"
        message += "." if operator == "=" else ", so != would leave nothing out."
        if nearest:
            message += f" The nearest values are {', '.join(repr(value[:60]) for value in nearest)}."
        if not len(documents) and (operator == "=" or slip or strict):
            raise NotFoundError(message)
        note(message)
    return documents


def _nearest(field: Field, given: str) -> tuple[list[str], bool]:
    """The values most like one that the field lacks, and whether that looks like a slip for the first."""
    from rapidfuzz import fuzz, process

    if (number := number_of(given)) is not None and field.type == "number":
        distances = [np.inf if own is None else float(abs(own - number)) for own in field.numbers]
        return [field.values[place] for place in np.argsort(distances, kind="stable")[:NEAREST]], False
    found = process.extract(given, field.values, scorer=fuzz.ratio, processor=folded, limit=NEAREST)
    slip = bool(found) and found[0][1] >= SLIP and not re.search(r"\d", given)
    return list(dict.fromkeys(value for value, _, _ in found)), slip


def fields_in(where: Where) -> list[str]:
    """The fields that the conditions name, as they were typed."""
    return list(dict.fromkeys(field for field, _, _ in _conditions(where)))


def _conditions(where: Where) -> Iterator[Condition]:
    if isinstance(where, Mapping):
        for field, value in where.items():
            yield from _from_value(field, value)
    else:
        for text in [where] if isinstance(where, str) else where or ():
            yield from _from_text(text)


def _from_value(field: str, value: Any) -> list[Condition]:
    def spelled(part: Any) -> str:
        return part.isoformat().removesuffix("T00:00:00") if isinstance(part, date) else str(part)

    if isinstance(value, tuple):
        if len(value) == 2 and value != (None, None):
            return _between(field, *("" if end is None else spelled(end) for end in value))
    elif values := [
        spelled(v) for v in (value if isinstance(value, list | set) else [value]) if v is not None
    ]:
        return [(field, "=", values)]
    raise UsageError(f"where: {field!r} cannot be {value!r}. Give a value, a list of values, or (low, high).")


def _from_text(text: str) -> list[Condition]:
    match = _CONDITION.fullmatch(text.strip())
    # An empty bound, as from a shell variable that is not set, would let every document through.
    if not match or (not match[3] and match[2][0] in "<>"):
        raise UsageError(
            f"--where {text!r} is no condition. Write FIELD=VALUE, FIELD>=VALUE or FIELD=LOW..HIGH."
        )
    field, operator, value = match[1], match[2].replace("==", "="), match[3]
    if operator == "=" and value != ".." and ".." in value:
        ends = [end.strip() for end in value.rsplit("..", 1)]
        if _RANGE.fullmatch(value) or ("..." not in value and all(is_date(end) for end in ends if end)):
            return _between(field, *ends)
    return [(field, operator, [value])]


def _between(field: str, low: str, high: str) -> list[Condition]:
    return [(field, operator, [end]) for operator, end in ((">=", low), ("<=", high)) if end]
