"""Keep a model's exported weights and rules in the user's cache, so that later loads need no spaCy."""

import hashlib
import json
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ctxdb.downloads import cache_folder

Export = tuple[dict[str, Any], dict[str, Any]]  # the rules and the weights


def cache_file(source: str) -> Path:
    """A name that changes with the model's files, with spaCy and with the code that exports."""
    package = None if Path(source).is_dir() else find_spec(source)
    folder = Path(package.origin).parent if package and package.origin else Path(source)
    files = [file for file in sorted(folder.resolve().rglob("*")) if file.is_file() and file.suffix != ".pyc"]
    if (spacy := find_spec("spacy")) and spacy.origin:
        files.append(Path(spacy.origin))
    digest = hashlib.sha256(repr([(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files]).encode())
    for module in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(module.read_bytes())
    return cache_folder() / "parser" / f"{digest.hexdigest()[:24]}.npz"


def read(file: Path) -> Export | None:
    try:
        with file.open("rb") as stream, np.load(stream) as archive:
            weights = dict(archive)
    except (OSError, ValueError, EOFError, BadZipFile):
        return None
    return json.loads(weights.pop("rules").tobytes()), weights


def write(file: Path, export: Export) -> None:
    rules, weights = export
    with suppress(OSError):  # without a cache, loading is only slower
        file.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, file.name)
            np.savez(draft, rules=np.frombuffer(json.dumps(rules).encode(), np.uint8), **weights)
            draft.replace(file)
