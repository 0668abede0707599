"""`--where`: documents chosen by a value or a range of their metadata."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ctxdb.db.store import Store
from ctxdb.errors import UsageError

# "year=2020", "year=2019..2021", "year>=2020", "author!=Eliot", several of those, or {"year": (2019, 2021)}.
Where = str | Sequence[str] | Mapping[str, Any] | None

OWN_FIELDS = ("id", "name", "source")
_CONDITION = re.compile(r"(.+?)\s*(>=|<=|!=|==?|<|>)\s*(.*)", re.DOTALL)
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def documents_where(store: Store, where: Where) -> list[int] | None:
    """The ids of the documents that meet every condition; None when there is no condition."""
    conditions = [(_field(store, field), operator, value) for field, operator, value in _conditions(where)]
    if not conditions:
        return None
    path = " && ".join(f"({_test(*condition)})" for condition in conditions)
    own = any(field in OWN_FIELDS for field, _, _ in conditions)
    return store.column("store/where.documents", condition=path, own=own)


def _conditions(where: Where) -> list[tuple[str, str, str]]:
    if isinstance(where, Mapping):
        found = []
        for field, value in where.items():
            bounds = (
                zip((">=", "<="), value, strict=True) if isinstance(value, tuple | list) else [("=", value)]
            )
            found += [(field, operator, str(bound)) for operator, bound in bounds if bound is not None]
        return found
    found = []
    for text in [where] if isinstance(where, str) else where or ():
        if not (match := _CONDITION.fullmatch(text.strip())):
            raise UsageError(
                f"--where {text!r} is no condition. Write FIELD=VALUE, FIELD>=VALUE or FIELD=LOW..HIGH."
            )
        field, operator, value = match[1], match[2].replace("==", "="), match[3]
        if (
            operator == "="
            and (ends := re.fullmatch(r"([^./]*(?:\.\d+)?)\.\.([^./]*(?:\.\d+)?)", value))
            and value != ".."
        ):
            found += [
                (field, op, end.strip()) for op, end in zip((">=", "<="), ends.groups(), strict=True) if end
            ]
        else:
            found.append((field, operator, value))
    return found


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
    number = repr(float(value)) if "." in value and _NUMBER.fullmatch(value) else None
    number = number or (str(int(value)) if _NUMBER.fullmatch(value) else None)
    if operator in ("=", "!="):
        tests = [f"@ == {text}"]
        if number or value.lower() in ("true", "false"):
            tests.append(f"@ == {number or value.lower()}")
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
    return f'exists({item} ? (@.double() {operator} {number} || (@ like_regex "^\\\\d{{4}}-\\\\d\\\\d" && {as_text})))'
