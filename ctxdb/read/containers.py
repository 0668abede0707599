"""Compressed files and archives."""

import io
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any, BinaryIO

from ctxdb.errors import InputError
from ctxdb.read import limits
from ctxdb.read.decoding import HEAD

_DECOMPRESSORS = {
    (b"\x1f\x8b",): "gzip",
    (b"\xfd7zXZ\0",): "lzma",
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): "bz2",
    (b"\x28\xb5\x2f\xfd",): "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_DOCUMENT = (
    "it is an office document that ctxdb does not read, or one with a wrong suffix. "
    "Save it as .docx, .odt, .xlsx, .pdf or .txt."
)


class ExpansionError(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"it unpacks to more than the limit of {limits.EXPANSION} times its size, as ordinary text never "
            "does. If you trust it, unpack it first."
        )


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(limits.FREE_EXPANSION, limits.EXPANSION * packed):
        raise ExpansionError


class Meter:
    """Counts the bytes read from one file, for the progress bar, and the bytes that they unpack to."""

    def __init__(self, size: int, on_bytes: Callable[[int], None]) -> None:
        self._size, self._on_bytes = size, on_bytes
        self._packed = self._unpacked = 0

    def packed(self, count: int) -> None:
        if step := min(count, max(self._size - self._packed, 0)):
            self._on_bytes(step)
        self._packed += count

    def unpacked(self, count: int) -> None:
        self._unpacked += count
        check_expansion(self._packed, self._unpacked)

    def finish(self) -> None:
        self.packed(max(self._size - self._packed, 0))


def decompressed(stream: io.BufferedReader) -> BinaryIO | None:
    """What a compressed stream holds. Its first bytes decide, as browsers unpack files but keep the name."""
    head = stream.peek(HEAD)
    for magic, module in _DECOMPRESSORS.items():
        if head.startswith(magic):
            unpack = import_module(module).open
            _try_out(unpack(io.BytesIO(head), "rb"), len(head))
            return unpack(stream, "rb")
    return None


def _try_out(start: BinaryIO, packed: int) -> None:
    """Unpacking is far quicker than reading, so a file past the limit is refused before any of it is read."""
    unpacked = 0
    while True:
        try:
            count = len(start.read(HEAD))
        except Exception:  # the head ends in mid-stream; real damage is reported when it is read
            return
        if not count:
            return
        unpacked += count
        check_expansion(packed, unpacked)


def is_archive(stream: io.BufferedReader) -> bool:
    head = stream.peek(512)
    return head.startswith(_ZIP) or head[257:263] in (b"ustar\0", b"ustar ")


class MeteredFile(io.FileIO):
    """A zip file's index is at its end, so it is read in place, not as a stream."""

    def __init__(self, path: Path, meter: Meter) -> None:
        super().__init__(path)
        self._meter = meter

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self._meter.packed(len(data))
        return data


def members(
    stream: io.BufferedReader, reopen: Callable[[], IO[bytes]] | None
) -> Iterator[tuple[str, Callable[[], Any]]]:
    """The name of each regular file in an archive, and a function that opens it."""
    if stream.peek(4).startswith(_ZIP):
        with reopen() if reopen else seekable(stream) as file, zipfile.ZipFile(file) as archive:
            if {"mimetype", "[Content_Types].xml"}.intersection(archive.namelist()):
                raise InputError(_OTHER_DOCUMENT)
            _unpacked_size(archive)
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                if not entry.is_dir():
                    yield entry.filename, partial(_open_zipped, archive, entry)
    else:
        with tarfile.open(fileobj=stream, mode="r|") as tar:
            for member in tar:
                if member.isfile():
                    yield member.name, partial(tar.extractfile, member)


def _unpacked_size(archive: zipfile.ZipFile) -> int:
    """As the archive declares it; zipfile gives no more than that."""
    entries = archive.infolist()
    unpacked = sum(entry.file_size for entry in entries)
    check_expansion(sum(entry.compress_size for entry in entries), unpacked)
    return unpacked


def _open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except (RuntimeError, zipfile.BadZipFile):
        raise InputError(
            "it is encrypted, damaged or packed in a rare way. Unpack the archive first."
        ) from None


@contextmanager
def seekable(stream: io.BufferedReader) -> Iterator[IO[bytes]]:
    """The stream for a library that jumps about in its file."""
    with tempfile.TemporaryFile() as file:
        while data := stream.read(HEAD):
            file.write(data)
        file.seek(0)
        yield file


@contextmanager
def whole_file(stream: io.BufferedReader) -> Iterator[IO[bytes]]:
    """The same for a document that its library loads at once. Word, Excel and EPUB files are zip files."""
    zipped = stream.peek(4).startswith(_ZIP)
    with seekable(stream) as file:
        size = file.seek(0, io.SEEK_END)
        if zipped:
            with zipfile.ZipFile(file) as archive:
                size = _unpacked_size(archive)
        if size > limits.WHOLE_FILE:
            raise InputError(f"it holds more than the limit of {limits.WHOLE_FILE:,} bytes. Split it.")
        file.seek(0)
        yield file
