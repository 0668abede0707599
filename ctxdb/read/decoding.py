"""Bytes to numbered lines of text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import IO, Any, TextIO

import webencodings

from ctxdb.errors import InputError
from ctxdb.notes import note
from ctxdb.read import limits
from ctxdb.read.origin import too_long

HEAD = 1 << 18  # bytes from which a file's encoding and kind are told
# A byte order mark, or the NULs that ASCII has in UTF-16. UTF-32's mark begins with UTF-16's.
_MARKS = {
    "utf-32": re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"),
    "utf-16": re.compile(rb"\xff\xfe|\xfe\xff"),
    "utf-8-sig": re.compile(rb"\xef\xbb\xbf"),
    "utf-16-le": re.compile(rb"(?s:..){0,40}?(?:[ -~]\0){4}"),
    "utf-16-be": re.compile(rb"(?s:..){0,40}?(?:\0[ -~]){4}"),
}
_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w:.-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_STRAY_BYTES = "ctxdb.stray_bytes"
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_BINARY = 0.03  # share of control characters: text has next to none, and random bytes 0.09
_UNDECODED = re.compile("[\udc80-\udcff]")


class NotTextError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "it is not text. Give it the suffix of its real format, or name its encoding with --encoding."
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
    opening(stream, encoding)
    return io.TextIOWrapper(stream, *_codec(stream.peek(HEAD), encoding))


def opening(stream: io.BufferedReader, encoding: str | None) -> str:
    """The start of the text, which stays unread."""
    head = stream.peek(HEAD)
    name, errors = _codec(head, encoding)
    text = codecs.getincrementaldecoder(name)(errors).decode(head)
    if len(_CONTROL.findall(text)) > 2 + _BINARY * len(text):
        raise NotTextError
    return text.lstrip("\ufeff")


def decode(data: bytes, declared: str | None) -> str:
    """Bytes that came with the web's name for their encoding, as a mail's parts do."""
    return data.decode(*_codec(data, _declared(data, declared)))


def declared_encoding(stream: io.BufferedReader) -> str | None:
    """What a web page or an XML file says of itself."""
    head = stream.peek(HEAD)
    return _declared(
        head, next((found[1].decode() for found in _DECLARATION.finditer(head) if found[1]), None)
    )


def _declared(head: bytes, label: str | None) -> str | None:
    """Editors save a file as UTF-8 and leave its declaration as it was."""
    known = webencodings.lookup(label or "")
    if not known or known.name.startswith(("utf-", "replacement", "x-user")):
        return None
    fitting, stray = _utf_8(head)
    return None if fitting > 2 * stray else known.codec_info.name


def _codec(head: bytes, named: str | None) -> tuple[str, str]:
    """The encoding and its error handler: by a mark, else as named, else UTF-8, else Windows-1252."""
    marked = next((name for name, mark in _MARKS.items() if mark.match(head)), None)
    if name := marked or named:
        return name, _STRAY_BYTES if name == "utf-8-sig" else "surrogateescape"
    fitting, stray = _utf_8(head)
    if stray > 2 * fitting:  # a few pairs, such as É”, are UTF-8 by chance
        _note_windows_1252()
        return "cp1252", _STRAY_BYTES
    return "utf-8", _STRAY_BYTES


def _utf_8(head: bytes) -> tuple[int, int]:
    """How many characters beyond ASCII the bytes hold as UTF-8, and how many bytes do not fit."""
    text, used = codecs.utf_8_decode(head, "ignore")  # the head may end within a character
    return len(text) - len(text.encode("ascii", "ignore")), used - len(text.encode())


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    _note_windows_1252()
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


@cache  # once is enough for a folder of such files
def _note_windows_1252() -> None:
    note("Bytes that are not UTF-8 are read as Windows-1252. If accents look wrong, use --encoding.")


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
            f"byte 0x{ord(match[0]) - 0xDC00:02X} does not fit the file's encoding. "
            "Name the right one with --encoding, such as --encoding windows-1252."
        )
    return None
