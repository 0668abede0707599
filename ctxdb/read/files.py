"""The files that some paths stand for."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ctxdb.read.cleaning import storable
from ctxdb.read.document import Ignored, Problem
from ctxdb.read.kinds import is_known, is_litter, suffix_of


@dataclass(frozen=True)
class InputFile:
    path: Path  # absolute
    name: str  # relative to the folder that the user gave
    size: int
    folder: str = ""  # from the folder that the user gave down to the file's own
    named: bool = True  # the user gave this very file


def find_files(paths: Iterable[str | os.PathLike[str]]) -> Iterator[InputFile | Ignored | Problem]:
    """Each file once: the paths in the order given, a folder's entries sorted by name."""
    given = [Path(os.path.abspath(os.path.expanduser(path))) for path in paths]  # noqa: PTH100, PTH111
    named = {os.path.realpath(path) for path in given}
    seen: set[str] = set()
    for root in given:
        waiting = [root]
        while waiting:
            path = waiting.pop()
            real = os.path.realpath(path)
            if real in seen:
                continue
            seen.add(real)
            try:
                if path.is_dir():
                    entries = (entry for entry in path.iterdir() if not is_litter(entry.name))
                    waiting += sorted(entries, key=lambda entry: entry.name, reverse=True)
                elif real in named or (is_known(suffix_of(path.name)) and path.is_file()):
                    yield _input_file(path, root, Path(real), named=real in named)
                else:
                    yield Ignored(storable(suffix_of(path.name)))
            except OSError as error:
                advice = "Check the path and its permissions."
                yield Problem(storable(str(path)), None, f"{error.strerror}. {advice}")


def _input_file(path: Path, root: Path, real: Path, *, named: bool) -> InputFile:
    size = path.stat().st_size
    if path == root:
        name, folder = path.name, path.parent.name
    else:
        name = path.relative_to(root).as_posix()
        folder = str(PurePosixPath(root.name, name).parent)
    # A link to a pipe, such as /dev/stdin, leads to no name that can be opened.
    return InputFile(real if real.is_file() else path, storable(name), size, storable(folder), named)
