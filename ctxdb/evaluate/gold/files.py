"""What the gold readers share: lines, XML, part-of-speech letters, and errors that name the place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree

from ctxdb.errors import InputError

T = TypeVar("T")

_LETTERS = {
    "n": "n",
    "v": "v",
    "a": "a",
    "r": "r",
    "j": "a",
    "noun": "n",
    "verb": "v",
    "adj": "a",
    "adv": "r",
}
_MALFORMED = (ValueError, LookupError, ElementTree.ParseError)


def pos_letter(tag: str) -> str:
    """n, v, a or r, for any of the sets' tags."""
    return _LETTERS[tag.lower()]


def read_text(path: Path) -> str:
    """A file's text. Several published files have a byte that is not UTF-8."""
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Point --data at the folder that holds the gold sets, "
            "or download them with `ctxdb evaluate --fetch`."
        ) from error


def read_lines(path: Path, parse: Callable[[str], T], *, header: bool = False) -> list[T]:
    """Parse each line that is not blank."""
    parsed = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip() and not (header and number == 1):
            try:
                parsed.append(parse(line))
            except _MALFORMED as error:
                raise malformed(f"{path}, line {number},", repr(line[:80])) from error
    if not parsed:
        raise malformed(path, "it is empty")
    return parsed


@contextmanager
def read_xml(path: Path) -> Iterator[ElementTree.Element]:
    """The file's root; what the block finds missing from it is reported as the file's fault."""
    try:
        # Given as text, so that a declared encoding that expat does not know ("utf8") is ignored.
        yield ElementTree.fromstring(read_text(path))
    except _MALFORMED as error:
        raise malformed(path, f"{type(error).__name__}: {error}") from error


def malformed(place: Path | str, detail: str) -> InputError:
    return InputError(
        f"{place} is not in the published format ({detail}). It may be cut short or edited: "
        "delete it and run `ctxdb evaluate --fetch`."
    )
