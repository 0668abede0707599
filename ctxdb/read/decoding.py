"""Bytes to numbered lines of text."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, TextIO

import chardet

from ctxdb.errors import InputError
from ctxdb.read import limits
from ctxdb.read.origin import too_long

HEAD = 1 << 18  # bytes from which a file's encoding and kind are told
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_UNDECODED = re.compile("[\udc80-\udcff]")


class NotTextError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "it is not text, or not in UTF-8, UTF-16 or Windows-1252. "
            "Give it the suffix of its real format, or name its encoding with --encoding."
        )


class _Relay(io.RawIOBase):
    def __init__(self, stream: BinaryIO, on_bytes: Callable[[int], None]) -> None:
        self._stream, self._on_bytes = stream, on_bytes

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._on_bytes(len(data))
        return len(data)


def buffered(stream: BinaryIO, on_bytes: Callable[[int], None] = lambda count: None) -> io.BufferedReader:
    """The stream with a head that can be peeked at. Closing it leaves the stream open."""
    return io.BufferedReader(_Relay(stream, on_bytes), HEAD)


def open_text(stream: io.BufferedReader, encoding: str | None) -> TextIO:
    """The stream as text with \\n for line ends; `flaw` finds the bytes that could not be decoded."""
    return io.TextIOWrapper(stream, encoding or encoding_of(stream), "surrogateescape")


def encoding_of(stream: io.BufferedReader) -> str:
    found = chardet.detect(stream.peek(HEAD), max_bytes=HEAD, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise NotTextError
    return "utf-8" if found == "ascii" else found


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
