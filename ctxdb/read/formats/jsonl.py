"""JSON Lines: a record on each line."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from ctxdb.read.decoding import flaw, lines
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin
from ctxdb.read.records import Row, read_rows

_DECODER = json.JSONDecoder(strict=False)  # tabs are often left unescaped


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    return read_rows(rows(lines(stream, options.encoding), origin), origin, options)


def rows(text: Iterable[str], origin: Origin) -> Iterator[Row | Problem]:
    for number, line in enumerate(text, 1):
        if message := flaw(line):
            yield origin.problem(message, number)
        elif line.strip():
            try:
                yield as_row(_DECODER.decode(line), number, origin)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too large or too deep").removesuffix(" at")
                yield origin.problem(f"it is not JSON ({cause}); it may be cut short. Mend the line.", number)


def as_row(value: Any, line: int | None, origin: Origin) -> Row | Problem:
    if isinstance(value, dict):
        return line, value
    if isinstance(value, str):
        return line, {"text": value}
    return origin.problem(f'{json.dumps(value)[:40]} is not a record. Write it as {{"text": "..."}}.', line)
