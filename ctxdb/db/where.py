"""`--where`: documents chosen by a value or a range of their metadata."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from ctxdb.db.store import Store
from ctxdb.errors import UsageError

# "year=2020", "year=2019..2021", "year>=2020", "author!=Eliot", or several of those.
# In a mapping, a tuple is a range and a list a choice: {"year": (2019, None), "author": ["Eliot", "Woolf"]}.
Where = str | Sequence[str] | Mapping[str, Any] | None

OWN_FIELDS = ("id", "name", "source")
_CONDITION = re.compile(r"(.+?)\s*(>=|<=|!=|==?|<|>)\s*(.*)", re.DOTALL)
_RANGE = re.compile(r"([^./]*(?:\.\d+)?)\.\.([^./]*(?:\.\d+)?)")
_NUMBER = re.compile(r"-?[0-9]{1,100}(\.[0-9]{1,100})?")

Condition = tuple[str, str, list[str]]  # a field, an operator, and values of which one must fit


def documents_where(store: Store, where: Where) -> list[int] | None:
    """The ids of the documents that meet every condition; None when there is no condition."""
    conditions = [(_field(store, field), operator, values) for field, operator, values in _conditions(where)]
    if not conditions:
        return None
    path = " && ".join(
        f"({' || '.join(_test(field, operator, value) for value in values)})"
        for field, operator, values in conditions
    )
    own = any(field in OWN_FIELDS for field, _, _ in conditions)
    return store.column("store/where.documents", condition=path, own=own)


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
    if operator == "=" and value != ".." and (ends := _RANGE.fullmatch(value)):
        return _between(field, ends[1].strip(), ends[2].strip())
    return [(field, operator, [value])]


def _between(field: str, low: str, high: str) -> list[Condition]:
    return [(field, operator, [end]) for operator, end in ((">=", low), ("<=", high)) if end]


def _field(store: Store, field: str) -> str:
    if field in OWN_FIELDS or store.value("store/where.has_field", field=field):
        return field
    fields = store.column("store/where.fields")
    if same := [name for name in fields if name.lower() == field.lower()]:
        return same[0]
    raise UsageError(
        f"No document has a field {field!r}. There are: {', '.join([*fields[:30], *OWN_FIELDS])}."
    )


def _test(field: str, operator: str, value: str) -> str:
    """A jsonpath predicate. JSON's quoting is jsonpath's too, so the user's text stays text."""
    item, text = f"$.{json.dumps(field)}", json.dumps(value)
    number = f"{Decimal(value):f}" if _NUMBER.fullmatch(value) else None
    if operator in ("=", "!="):
        tests = [f"@ == {text}"]
        if value.lower() in (number, "true", "false"):  # 007 is a code, not the number 7
            tests.append(f"@ == {value.lower()}")
        if field == "folder":
            tests.append(
                f"@ starts with {json.dumps(value.rstrip('/') + '/')} || @ == {json.dumps(value.rstrip('/'))}"
            )
        if re.fullmatch(r"\d{4}(-\d\d){0,2}", value):  # a year, month or day holds its dates
            tests.append(f'@ like_regex "^{value}(-\\\\d\\\\d-\\\\d\\\\d|-\\\\d\\\\d|)([T ]\\\\d\\\\d:|$)"')
        return f"{'!' if operator == '!=' else ''}exists({item} ? ({' || '.join(tests)}))"
    # As text, a bound covers whatever starts with it: 2021-05-03 is not past 2021.
    as_text = {
        "<=": f"(@ <= {text} || @ starts with {text})",
        ">": f"(@ > {text} && !(@ starts with {text}))",
    }.get(operator, f"@ {operator} {text}")
    if number is None:
        return f"exists({item} ? ({as_text}))"
    is_date = r'@ like_regex "^\\d{4}-\\d\\d"'
    return f"exists({item} ? (@.double() {operator} {number} || ({is_date} && {as_text})))"
