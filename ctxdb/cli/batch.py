"""`--batch`: a line of JSON in, a line of JSON out."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from ctxdb.corpus import Corpus
from ctxdb.errors import CtxdbError, InputError, UsageError
from ctxdb.notes import collect_notes, note
from ctxdb.output import rows_to_json, to_json
from ctxdb.parameters import Command, Parameter
from ctxdb.read.decoding import NotTextError, buffered, lines
from ctxdb.wording import addressing

Arguments = dict[str, Any]
REMEMBERED_NOTES = 1000
FORM = 'one object on each line, such as {"word": "charge", "obj": "tax"}, and nothing else'


def answer_lines(path: str, corpus: Corpus, command: Command, defaults: Arguments) -> bool:
    """Returns whether every line had an answer."""
    readers = {name: _reader(parameter) for name, parameter in command.parameters.items()}
    answer = getattr(corpus, command.name)
    said: set[str] = set()
    all_well = True
    for number, line in enumerate(_lines(Path(path)), 1):
        if not line.strip():
            continue
        with collect_notes() as notes, addressing("json"):
            try:
                result = rows_to_json(answer(**defaults | _arguments(line, command.parameters, readers)))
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


def _reader(parameter: Parameter) -> TypeAdapter[Any]:
    """It gives a value its type; the command itself checks choices and bounds."""
    kind: Any = parameter.kind
    return TypeAdapter(
        kind | list[kind] if parameter.listed else kind, config=ConfigDict(coerce_numbers_to_str=True)
    )


def _arguments(
    line: str, parameters: dict[str, Parameter], readers: dict[str, TypeAdapter[Any]]
) -> Arguments:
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
        negated = name.startswith("no_") and name[3:] in parameters and parameters[name[3:]].kind is bool
        name = name[3:] if negated else name
        if name not in parameters:
            raise UsageError(f"There is no key {key!r}; there are {', '.join(parameters)}.")
        if value is None:
            continue
        try:
            value = readers[name].validate_python(value)
        except ValidationError as error:
            raise UsageError(f"{key!r} cannot be {to_json(value)}. {error.errors()[0]['msg']}.") from None
        arguments[name] = not value if negated else value
    return arguments
