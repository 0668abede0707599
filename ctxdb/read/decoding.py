"""Bytes to numbered lines of text."""

import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import IO, Any, TextIO

from ctxdb.errors import InputError
from ctxdb.notes import note
from ctxdb.read import limits
from ctxdb.read.origin import too_long

HEAD = 1 << 18  # bytes from which a file's encoding and kind are told
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
# Terminal escapes and a NUL amid words do not make a short text binary.
_STRAY = re.compile(rb"\x1b(?=\[)|\0(?<=[ -~]{2}\0)(?!\0|.\0)")
_UNDECODED = re.compile("[\udc80-\udcff]")


class NotTextError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "it is not text, or not in UTF-8, UTF-16 or Windows-1252. "
            "Give it the suffix of its real format, or name its encoding with --encoding."
        )


class _Relay(io.RawIOBase):
    """Fills each buffer, even from a pipe. The bytes up to a damaged place come first, then its error."""

    def __init__(self, stream: Any, on_bytes: Callable[[int], None]) -> None:
        self._read = getattr(stream, "read1", stream.read)
        self._on_bytes = on_bytes
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        try:
            while not self._error and filled < len(buffer) and (data := self._read(len(buffer) - filled)):
                buffer[filled : filled + len(data)] = data
                filled += len(data)
        except Exception as error:
            self._error = error
        if self._error and not filled:
            raise self._error
        self._on_bytes(filled)
        return filled


def buffered(stream: IO[bytes], on_bytes: Callable[[int], None] = lambda count: None) -> io.BufferedReader:
    """The stream with a head that can be peeked at. Closing it leaves the stream open."""
    return io.BufferedReader(_Relay(stream, on_bytes), HEAD)


def open_text(stream: io.BufferedReader, encoding: str | None) -> TextIO:
    """The stream as text with \\n for line ends; `flaw` finds the bytes that could not be decoded."""
    return io.TextIOWrapper(stream, encoding or encoding_of(stream), "surrogateescape")


def encoding_of(stream: io.BufferedReader) -> str:
    import chardet

    head = _STRAY.sub(b" ", stream.peek(HEAD))
    found = chardet.detect(head, max_bytes=HEAD, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise NotTextError
    if found == "Windows-1252":
        _note_windows_1252()
    return "utf-8" if found == "ascii" else found


@cache  # once is enough for a folder of such files
def _note_windows_1252() -> None:
    note("Files that are not UTF-8 are read as Windows-1252. If accents look wrong, use --encoding.")


def opening(stream: io.BufferedReader, encoding: str | None) -> str:
    """The start of the text, which stays unread."""
    return stream.peek(HEAD).decode(encoding or encoding_of(stream), "replace").lstrip("\ufeff")


def lines(stream: io.BufferedReader, encoding: str | None) -> Iterator[str]:
    """The lines with their ends, and without the byte order marks that joined files keep."""
    text = open_text(stream, encoding)
    while line := text.readline(limits.RECORD + 1):
        if len(line) > limits.RECORD:
            yield line  # `flaw` reports it
            while line and not line.endswith("\n"):
                line = text.readline(HEAD)
        else:
            yield line.lstrip("\ufeff")


def whole_text(stream: io.BufferedReader, encoding: str | None) -> str:
    text = open_text(stream, encoding).read(limits.RECORD + 1)
    if message := flaw(text):
        raise InputError(message)
    return text.lstrip("\ufeff")


def flaw(text: str) -> str | None:
    """Why this piece of a file cannot be used, if it cannot."""
    if len(text) > limits.RECORD:
        return too_long("it")
    if not text.isascii() and (match := _UNDECODED.search(text)):
        return (
            f"byte 0x{ord(match[0]) - 0xDC00:02X} does not fit the encoding of the text before it. "
            "Name the encoding with --encoding, such as --encoding windows-1252."
        )
    return None
