"""Where documents come from, and the documents and problems made from there."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from ctxdb.read import limits
from ctxdb.read.cleaning import storable
from ctxdb.read.document import Document, Problem

PART = "#part "  # between a long document's record and a later part's number
_LONG_TOKEN = re.compile(rf"(?<!\S)\S{{{limits.TOKEN + 1}}}")


@dataclass(frozen=True)
class Origin:
    """A file, a member of an archive, standard input or a query."""

    source: str
    name: str
    metadata: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_file(cls, source: str, name: str, folder: str) -> "Origin":
        name = storable(name)
        return cls(storable(source), name, {"folder": storable(folder), "file": PurePosixPath(name).name})

    def member(self, name: str) -> "Origin":
        inner = PurePosixPath(name.lstrip("/"))
        shown = PurePosixPath(self.name) / inner
        return Origin.of_file(f"{self.source}/{inner}", str(shown), str(shown.parent))

    def problem(self, message: str, line: int | None = None) -> Problem:
        return Problem(self.source, line, storable(message))

    def document(
        self,
        record: str | None,
        name: str,
        *,
        line: int | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> Document:
        """A document that has no text yet."""
        return Document(self.source, record, name, line, self.metadata | (metadata or {}))

    def whole(self, found: list[str], *, metadata: dict[str, Any] | None = None) -> list[Document | Problem]:
        """The file as one document, or as none if it holds no text."""
        return with_paragraphs(self.document("", self.name, metadata=metadata), found)

    def record_name(self, record: str) -> str:
        """An id such as "wikipedia/123" tells the reader something by itself; 7 does not."""
        telling = len(record) > 3 and any(map(str.isalpha, record))
        return record if telling else f"{self.name}#{record}"


def with_paragraphs(document: Document, found: list[str]) -> list[Document | Problem]:
    """The document with this text, the problem of a text past the limits, or nothing for no text."""
    size = sum(map(len, found))
    if size > limits.RECORD:
        return [Problem(document.source, document.line, too_long("the text"))]
    if size > limits.TOKEN and any(len(text) > limits.TOKEN and _LONG_TOKEN.search(text) for text in found):
        return [Problem(document.source, document.line, LONG_TOKEN)]
    document.paragraphs = found
    return [document] if found else []


def as_part(document: Document, number: int) -> Document:
    """An empty document for a long document's part of that number; the first keeps its name and record."""
    record, name = document.record, document.name
    if number > 1:
        record = None if record is None else f"{record}{PART}{number}"
        name = f"{name} (part {number})"
    return Document(document.source, record, name, document.line, dict(document.metadata))


def too_long(what: str) -> str:
    return f"{what} is longer than the limit of {limits.RECORD:,} characters. Split it into smaller pieces."


LONG_TOKEN = (
    f"a token is longer than the limit of {limits.TOKEN:,} characters; it may be encoded data. "
    "Take it out of the text."
)
