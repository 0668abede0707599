"""Rows from the database a page at a time, and a file that appears only when it is whole."""

import importlib
import io
import shutil
import sys
import uuid
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ctxdb.db.connection import database_errors
from ctxdb.db.files import statement
from ctxdb.db.store import Store
from ctxdb.errors import CtxdbError

PAGE = 2000  # rows
# The module, and a level at which it keeps up with the database.
COMPRESSIONS: dict[str, tuple[str, dict[str, int]]] = {
    ".gz": ("gzip", {"compresslevel": 4}),
    ".bz2": ("bz2", {}),
    ".xz": ("lzma", {"preset": 1}),
}


def pages(store: Store, name: str, /, **values: Any) -> Generator[list[tuple[Any, ...]]]:
    """A named statement's rows. Close it before its transaction ends."""
    with database_errors(), store.connection.cursor(name) as cursor:
        cursor.execute(statement(name), values)
        while page := cursor.fetchmany(PAGE):
            yield page


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        yield sys.stdout.buffer
    else:  # a notebook's takes only text
        yield (held := io.BytesIO())
        sys.stdout.write(held.getvalue().decode())


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Compressed as its suffix says. A failure leaves whatever was there before."""
    _check_free(path, overwrite)
    target = path.resolve()  # a link stays a link
    partial = target.with_name(f".ctxdb-{uuid.uuid4().hex[:12]}.part")
    try:
        file = partial.open("xb")
        try:
            with file, _compressed(file, path) as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                yield stream
            _check_free(path, overwrite)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise CtxdbError(
            f"Cannot write {path}: {error.strerror}. Check that its folder exists, is yours and has room."
        ) from None


@contextmanager
def _compressed(file: BinaryIO, path: Path) -> Iterator[BinaryIO]:
    if (suffix := path.suffix.lower()) not in COMPRESSIONS:
        yield file
        return
    module, options = COMPRESSIONS[suffix]
    with importlib.import_module(module).open(file, "wb", **options) as stream:
        yield stream


def _check_free(path: Path, overwrite: bool) -> None:
    if path.exists() and not path.is_file():
        raise CtxdbError(f"{path} is a folder, a pipe or a device. Name a file, or none for standard output.")
    if path.exists() and not overwrite:
        raise CtxdbError(f"{path} exists and was left as it is. Choose another name, or give --overwrite.")
