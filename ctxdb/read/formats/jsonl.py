"""JSON Lines: a record on each line."""

import io
import re
from collections.abc import Iterable, Iterator

from ctxdb.read.decoding import flaw, lines, opening
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.formats import json
from ctxdb.read.origin import Origin
from ctxdb.read.records import Row, read_rows

_PLAIN_JSON = re.compile(r"\s*(?:\[\s*\{|\{[ \t\r]*\n)")


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    if _PLAIN_JSON.match(opening(stream, options.encoding)):
        return json.read(stream, origin, options)
    return read_rows(_rows(lines(stream, options.encoding), origin), origin, options)


def _rows(text: Iterable[str], origin: Origin) -> Iterator[Row | Problem]:
    for number, line in enumerate(text, 1):
        if message := flaw(line):
            yield origin.problem(message, number)
        elif (line := line.strip().removesuffix(",")) and not json.ASIDE.match(line):
            try:
                value = json.DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield origin.problem(json.explain(error), number)
            else:
                yield json.as_row(value, number, origin)
