"""JSON: an array of records, read one at a time, or an object that is a record or holds them."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from ctxdb.read import fields, limits
from ctxdb.read.decoding import HEAD, flaw, open_text
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin, too_long
from ctxdb.read.records import Row, read_rows

DECODER = json.JSONDecoder(strict=False)  # tabs are often left unescaped
ASIDE = re.compile(r"(?:```|//|#).*")  # a comment, or the fence that is copied with a listing
_BETWEEN = re.compile(rf"(?:[\s,\[\]\ufeff]+|{ASIDE.pattern})*+")
_LONGEST_LITERAL = 12  # an error this near the buffer's end may be a cut "-Infinity" or escape


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    scanner = _Scanner(open_text(stream, options.encoding), origin)
    rows = scanner.rows()
    first = list(islice(rows, 2))
    if len(first) == 1 and not scanner.in_array and not isinstance(first[0], Problem):
        inner = _records_within(dict(first[0][1]), options)
        if inner is not None:
            first = [as_row(value, place, origin) for place, value in enumerate(inner, 1)]
    return read_rows(chain(first, rows), origin, options)


def as_row(value: Any, line: int, origin: Origin) -> Row | Problem:
    if isinstance(value, dict):
        return line, value
    if isinstance(value, str):
        return line, {"text": value}
    return origin.problem(f'{json.dumps(value)[:40]} is not a record. Write it as {{"text": "..."}}.', line)


def explain(error: Exception) -> str:
    cause = getattr(error, "msg", "too large or too deep").removesuffix(" at")
    comma = isinstance(error, json.JSONDecodeError) and error.doc[
        max(error.pos - 99, 0) : error.pos + 1
    ].rstrip("]} \t\n").endswith(",")
    why = "a comma may be one too many, or the record cut short" if comma else "it may be cut short"
    return f"the record is not JSON ({cause}); {why}. Mend it."


def _records_within(outer: dict[str, Any], options: ReadOptions) -> list[Any] | None:
    """The records of {"data": [...]}, of {"id": {...}, ...} and of pandas' {"column": {"0": ...}}."""
    if options.fields_only and outer and all(isinstance(value, dict) for value in outer.values()):
        columns = {tuple(value) for value in outer.values()}
        if not (len(columns) == 1 and all(map(str.isdigit, *columns))):
            return [{fields.KEY: key} | value for key, value in outer.items()]
    flat = fields.flatten(outer)
    if fields.matching(options.text_field or "text", list(flat)):
        return None
    lists = [
        value for value in flat.values() if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    own = max((len(value) for value in flat.values() if isinstance(value, str)), default=0)
    if lists and len(str(longest := max(lists, key=lambda value: len(str(value))))) > 2 * own:
        return longest
    if not outer or not all(isinstance(value, dict) for value in outer.values()):
        return None
    places = next(iter(outer.values()))
    if all(map(str.isdigit, places)):
        return [{name: column.get(place) for name, column in outer.items()} for place in places]
    return [{"id": key} | value for key, value in outer.items()]


class _Scanner:
    """The values of an array, or of a file of values one after another, each with its line."""

    def __init__(self, text: TextIO, origin: Origin) -> None:
        self._text, self._origin = text, origin
        self._buffer, self._at, self._line = "", 0, 1
        self._indent = ""
        self._unclosed = 0
        self.in_array = False

    def rows(self) -> Iterator[Row | Problem]:
        while self._skip_between():
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at)
            except (ValueError, RecursionError) as error:
                large = len(self._buffer) - self._at > limits.RECORD
                if self._may_go_on(error) and not large and self._fill():
                    continue
                line, message = self._line, too_long("the record") if large else explain(error)
                resumed = self._resume()
                yield self._origin.problem(message + ("" if resumed else " Nothing after it was read."), line)
                if not resumed:
                    return
            else:
                flawed = flaw(self._buffer[self._at : end])
                yield (
                    self._origin.problem(flawed, self._line)
                    if flawed
                    else as_row(value, self._line, self._origin)
                )
                self._move(end)
        if self._unclosed > 0:
            yield self._origin.problem(
                "the array never ends; the file may be cut short. Save it again.", self._line
            )

    def _may_go_on(self, error: Exception) -> bool:
        return isinstance(error, json.JSONDecodeError) and (
            error.msg.startswith("Unterminated") or error.pos >= len(self._buffer) - _LONGEST_LITERAL
        )

    def _skip_between(self) -> bool:
        while True:
            between = _BETWEEN.match(self._buffer, self._at)
            assert between
            marks = ASIDE.sub("", between[0])
            self._unclosed += marks.count("[") - marks.count("]")
            self.in_array |= "[" in marks
            if "\n" in between[0]:
                self._indent = between[0].rpartition("\n")[2]
            self._move(between.end())
            if self._at < len(self._buffer):
                return True
            if not self._fill():
                return False

    def _resume(self) -> bool:
        """Go on at the next line that opens a record as the bad one's line did."""
        opens = re.compile(rf"\n{re.escape(self._indent)}[{{\[]")
        while not (found := opens.search(self._buffer, self._at)):
            self._move(max(self._at, len(self._buffer) - len(self._indent) - 1))
            if not self._fill():
                return False
        self._move(found.start())
        return True

    def _move(self, to: int) -> None:
        self._line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _fill(self) -> bool:
        """Double what is at hand, so that a long record is decoded only a few times over."""
        more = self._text.read(max(HEAD, len(self._buffer) - self._at))
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
