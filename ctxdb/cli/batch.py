"""`--batch`: a line of JSON in, a line of JSON out."""

import inspect
import io
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from ctxdb.errors import CtxdbError, InputError, UsageError
from ctxdb.notes import collect_notes, note
from ctxdb.output import rows_to_json, to_json
from ctxdb.read.decoding import NotTextError, buffered, lines
from ctxdb.rows import Rows

Arguments = dict[str, Any]
REMEMBERED_NOTES = 1000
FORM = 'one object on each line, such as {"word": "charge", "obj": "tax"}, and nothing else'


def answer_lines(
    path: Path,
    parameters: Sequence[inspect.Parameter],
    defaults: Arguments,
    answer: Callable[[Arguments], Rows[Any]],
) -> bool:
    """Returns whether every line had an answer."""
    kinds = {parameter.name: get_args(parameter.annotation)[0] for parameter in parameters}
    checks = {parameter.name: _check(parameter) for parameter in parameters}
    said: set[str] = set()
    all_well = True
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        with collect_notes() as notes:
            try:
                result = rows_to_json(answer(defaults | _arguments(line, kinds, checks)))
            except CtxdbError as error:
                result, all_well = to_json({"error": str(error)}), False
        print(result, flush=True)
        for message in notes:
            if message not in said:
                note(f"Line {number}: {message}")
            if len(said) < REMEMBERED_NOTES:
                said.add(message)
    return all_well


def _lines(path: Path) -> Iterator[str]:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as binary:
            if binary.seekable():
                yield from lines(buffered(binary), None)
            else:  # telling a pipe's encoding would read ahead, while its writer may be waiting for an answer
                yield from io.TextIOWrapper(binary, "utf-8-sig", "surrogateescape")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except NotTextError:
        raise InputError(f"{path} is not text. A batch is JSON Lines: {FORM}.") from None


def _check(parameter: inspect.Parameter) -> TypeAdapter[Any]:
    """The type and the bounds that the command line has."""
    kind, option = get_args(parameter.annotation)[:2]
    bounded = Annotated[kind | None, Field(ge=option.min, le=option.max)]  # type: ignore[valid-type]
    return TypeAdapter(bounded, config=ConfigDict(coerce_numbers_to_str=True))


def _arguments(line: str, kinds: Arguments, checks: dict[str, TypeAdapter[Any]]) -> Arguments:
    try:
        given = json.loads(line.encode())
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"The line {line.strip()[:60]!a} is not JSON in UTF-8 ({error}). Give {FORM}."
        ) from None
    if not isinstance(given, dict):
        raise UsageError(f"The line is no JSON object. Give {FORM}.")
    arguments = {}
    for key, value in given.items():
        name = key.strip().lower().replace("-", "_")
        negated = name.startswith("no_") and name not in kinds and kinds.get(name[3:]) is bool
        name = name[3:] if negated else name
        if name not in kinds:
            raise UsageError(f"There is no key {key!r}; there are {', '.join(kinds)}.")
        if value is None:
            continue
        if list[str] in get_args(kinds[name]) and not isinstance(value, list):
            value = [value]
        try:
            # Candidates are one option with commas on the command line, and a list here.
            listed = name == "candidates" and isinstance(value, list)
            value = (
                [checks[name].validate_python(each) or "" for each in value]
                if listed
                else checks[name].validate_python(value)
            )
        except ValidationError as error:
            raise UsageError(f"{key!r} cannot be {to_json(value)}. {error.errors()[0]['msg']}.") from None
        arguments[name] = not value if negated else value
    return arguments
