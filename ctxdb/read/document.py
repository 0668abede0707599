"""What a reader yields."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class GivenToken(NamedTuple):
    """A token that came with its file. A field that the file does not give is empty."""

    form: str
    start: int  # in the sentence's text; the words of one multiword token share a start
    lemma: str = ""
    pos: str = ""  # a Universal Dependencies tag
    tag: str = ""
    features: str = ""
    head: int = 0  # from 1 within the sentence; 0 for the root
    label: str = ""


class Sentence(NamedTuple):
    text: str
    tokens: list[GivenToken]


@dataclass
class Document:
    """Plain text in `paragraphs`, or else `sentences` that bring their own tokens."""

    source: str  # the file's absolute path; for a member of an archive, that path, "/" and the member's name
    record: str | None  # the id within the source: "" for a whole file, None for a record without one
    name: str  # what a concordance shows
    line: int | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    parsed: bool = False  # the sentences carry heads and labels


@dataclass
class TableRow(Document):
    """A record that is read for its fields alone. An empty one is None, and `name` is its file or sheet."""

    cells: dict[str, Any] = field(default_factory=dict)  # as written, before numbers and dates were told


class Problem(NamedTuple):
    """A record or a file that was skipped."""

    source: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.source}{'' if self.line is None else f', line {self.line}'}: {self.message}"


class Ignored(NamedTuple):
    """A file of a kind that holds no documents, met in a folder or an archive."""

    suffix: str


@dataclass(frozen=True)
class ReadOptions:
    text_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None
    kind: str | None = None  # the format, where no file name tells it
    fields_only: bool = False  # records have no text, and come as `TableRow`s
