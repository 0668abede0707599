"""Plain text: the file is one document, or several parts if it is very long."""

import io
from collections.abc import Iterator

from ctxdb.read import limits
from ctxdb.read.decoding import flaw, lines
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.markup import plain_paragraphs
from ctxdb.read.origin import Origin, as_part, with_paragraphs
from ctxdb.read.prose import check_prose


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    whole = origin.document("", origin.name)
    text, part = io.StringIO(), 1

    def documents() -> list[Document | Problem]:
        found = with_paragraphs(document := as_part(whole, part), plain_paragraphs(text.getvalue()))
        if part == 1 and not options.kind:
            check_prose(document.paragraphs)
        return found

    for number, line in enumerate(lines(stream, options.encoding), 1):
        if message := flaw(line):
            yield origin.problem(message, number)
            return
        text.write(line)
        # A part ends with a paragraph if one ends soon, else with a line.
        if text.tell() >= limits.PART_CHARACTERS * (1 if line.isspace() else 1.1):
            yield from documents()
            text, part = io.StringIO(), part + 1
    yield from documents()
