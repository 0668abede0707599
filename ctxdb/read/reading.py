"""A file or a stream to documents: unpack it, tell its format and hand it to that format's module."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import IO, BinaryIO

from ctxdb.errors import InputError, UsageError
from ctxdb.notes import note
from ctxdb.read import containers, limits
from ctxdb.read.decoding import NotTextError, buffered, declared_encoding, opening
from ctxdb.read.document import Document, Ignored, Problem, ReadOptions
from ctxdb.read.files import InputFile
from ctxdb.read.kinds import CODE, KIND_OF_SUFFIX, KINDS, is_known, is_litter, kind_of_opening, suffix_of
from ctxdb.read.origin import PART, Origin
from ctxdb.read.prose import NotProseError

Item = Document | Problem | Ignored


def read_file(
    file: InputFile, options: ReadOptions, on_bytes: Callable[[int], None] = lambda count: None
) -> Iterator[Item]:
    """The file's documents and problems. `on_bytes` gets increments that add up to `file.size`."""
    _check(options)
    origin = Origin.of_file(str(file.path), file.name, file.folder)
    meter = containers.Meter(file.size, on_bytes)
    try:
        stream = file.path.open("rb")
    except OSError as error:
        yield origin.problem(f"{error.strerror}. Check the path and its permissions.")
    else:
        reopen = partial(containers.MeteredFile, file.path, meter) if stream.seekable() else None
        with stream:
            yield from _Reading(options, meter, reopen).outermost(stream, origin, named=file.named)
    meter.finish()


def read_stream(stream: BinaryIO, options: ReadOptions) -> Iterator[Item]:
    """The documents of standard input. Those without an id of their own are known by their text."""
    _check(options)
    reading = _Reading(options, containers.Meter(0, lambda count: None))
    for item in reading.outermost(stream, Origin("-", "stdin"), named=True):
        if isinstance(item, Document) and item.source == "-" and not (item.record or "").split(PART)[0]:
            item.record = None
        yield item


def _check(options: ReadOptions) -> None:
    if options.kind not in (None, *KINDS):
        raise UsageError(f"There is no format {options.kind!r}. Choose among {', '.join(KINDS)}.")
    try:
        io.TextIOWrapper(io.BytesIO(), codecs.lookup(options.encoding or "utf-8").name)
    except LookupError:
        raise UsageError(
            f"There is no encoding {options.encoding!r}. Use a name such as utf-8, utf-16 or windows-1252."
        ) from None


class _Reading:
    """One file on disk, with all that is packed inside it."""

    def __init__(
        self, options: ReadOptions, meter: containers.Meter, reopen: Callable[[], IO[bytes]] | None = None
    ) -> None:
        self.options, self.meter, self.reopen = options, meter, reopen

    def outermost(self, stream: BinaryIO, origin: Origin, *, named: bool) -> Iterator[Item]:
        item = None
        try:
            for item in self._guarded(buffered(stream, self.meter.packed), origin, named=named, depth=0):
                yield item
        except containers.ExpansionError as error:
            yield origin.problem(str(error))
        else:
            if item is None:
                note(f"{origin.name} holds no text.")

    def _guarded(
        self, stream: io.BufferedReader, origin: Origin, *, named: bool, depth: int
    ) -> Iterator[Item]:
        try:
            yield from self._read(stream, origin, named=named, depth=depth)
        except containers.ExpansionError:
            raise
        except NotTextError as error:
            yield origin.problem(str(error)) if named or suffix_of(origin.name) else Ignored("")
        except NotProseError as error:  # a folder's settings files are no fault of the user's
            suffix = suffix_of(origin.name)
            yield origin.problem(str(error)) if named or suffix not in ("", ".xml") else Ignored(suffix)
        except InputError as error:
            yield origin.problem(str(error))
        except Exception as error:  # each library has its own errors for a damaged file
            cause = str(error)[:200].rstrip(".") or type(error).__name__
            yield origin.problem(
                f"it cannot be read to its end ({cause}). It may be damaged, cut short or in another "
                "format than its name says. Save or download it again."
            )

    def _read(self, stream: io.BufferedReader, origin: Origin, *, named: bool, depth: int) -> Iterator[Item]:
        if depth > limits.CONTAINERS:
            raise InputError(f"it is packed more than {limits.CONTAINERS} levels deep. Unpack it first.")
        kind = (
            self.options.kind if named and self.options.kind else KIND_OF_SUFFIX.get(suffix_of(origin.name))
        )
        if unpacked := containers.decompressed(stream):
            yield from self._read(
                buffered(unpacked, self.meter.unpacked), origin, named=named, depth=depth + 1
            )
        elif kind not in ("word", "odt", "excel", "epub") and containers.is_archive(stream):
            yield from self._members(stream, origin, depth)
        elif stream.peek(1):
            if not kind and CODE.fullmatch(suffix_of(origin.name)):
                raise NotProseError
            if kind in (None, "text") and not (named and self.options.kind):
                kind = self.options.kind or self._sniff(stream, "text")
            elif kind == "xml" and not self.options.kind:  # web pages and vertical files go by .xml too
                kind = self._sniff(stream, "xml")
            yield from import_module(f"ctxdb.read.formats.{kind}").read(stream, origin, self.options)

    def _members(self, stream: io.BufferedReader, origin: Origin, depth: int) -> Iterator[Item]:
        for name, open_member in containers.members(stream, None if depth else self.reopen):
            if any(is_litter(part) for part in name.split("/") if part not in (".", "..")):
                continue
            inner = origin.member(name)
            if not is_known(suffix_of(name)):
                yield Ignored(suffix_of(inner.name))
                continue
            try:
                member = buffered(open_member(), self.meter.unpacked)
            except InputError as error:
                yield inner.problem(str(error))
            else:
                yield from self._guarded(member, inner, named=False, depth=depth + 1)

    def _sniff(self, stream: io.BufferedReader, otherwise: str) -> str:
        if stream.peek(5).startswith(b"%PDF-"):
            return "pdf"
        return kind_of_opening(opening(stream, self.options.encoding or declared_encoding(stream)), otherwise)
