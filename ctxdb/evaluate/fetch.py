"""Downloading the gold sets from the places where they are published."""

import hashlib
import tempfile
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from urllib.request import urlopen

from ctxdb.errors import DownloadError, UsageError
from ctxdb.evaluate.gold.catalogue import GoldSet, catalogue
from ctxdb.notes import note

GITHUB = "https://raw.githubusercontent.com"
_LARGEST_FILE = 20_000_000  # ten times the largest in the catalogue


class Fetched(NamedTuple):
    """A set that is now in `folder`; `downloaded` counts the files that were not there before."""

    name: str
    folder: str
    downloaded: int
    terms: str


def fetch(names: Iterable[str], folder: Path, *, base_url: str = GITHUB) -> list[Fetched]:
    """Put the named sets (all, if none is named) in `folder`. A file already there is never replaced."""
    sets = catalogue()
    names = list(dict.fromkeys(names)) or list(sets)
    if unknown := [name for name in names if name not in sets]:
        raise UsageError(f"There is no gold set {unknown[0]!r}. Choose from {', '.join(sets)}.")
    try:
        return [_fetch_set(sets[name], folder / name, base_url) for name in names]
    except OSError as error:
        raise DownloadError(
            f"Could not store the gold data in {folder}: {error}. Give --data a folder that can be written."
        ) from error


def _fetch_set(gold: GoldSet, folder: Path, base_url: str) -> Fetched:
    note(f"{gold.name}: {gold.title}, by {gold.makers}. From {gold.published}. Terms: {gold.terms}")
    missing = []
    for file, checksum in gold.files.items():
        if not (folder / file).exists():
            missing.append(file)
        elif _sha256((folder / file).read_bytes()) != checksum:
            raise DownloadError(
                f"{folder / file} differs from the published file, and was left as it is. "
                "Move or delete it, and fetch again."
            )
    # Nothing is stored until the whole set has arrived and been checked.
    contents = {file: _download(gold, file, base_url) for file in missing}
    for file, content in contents.items():
        target = folder / file
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            Path(scratch, target.name).write_bytes(content)
            Path(scratch, target.name).replace(target)
    return Fetched(gold.name, str(folder), len(missing), gold.terms)


def _download(gold: GoldSet, file: str, base_url: str) -> bytes:
    path = f"{gold.repository}/{gold.commit}/{gold.path}/{gold.published_as.get(file, file)}"
    url = f"{base_url.rstrip('/')}/{quote(path)}"
    by_hand = f"copy the files from {gold.published} into the folder {gold.name} under --data"
    try:
        with urlopen(url, timeout=20) as response:
            content: bytes = response.read(_LARGEST_FILE)
    except (OSError, HTTPException) as error:
        raise DownloadError(
            f"Could not download {url}: {error}. Check the network connection and try again, or {by_hand}."
        ) from error
    if _sha256(content) != gold.files[file]:
        raise DownloadError(
            f"{url} has the wrong checksum, and was not stored. The download was cut short, or a proxy "
            f"answered in its place. Try again, or {by_hand}."
        )
    return content


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
