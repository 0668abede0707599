"""NLTK's data: WordNet and the demo's corpora."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

from ctxdb.downloads.cache import Download, cache_folder, provide
from ctxdb.errors import DownloadError
from ctxdb.notes import note

DEMO_CORPORA = ("reuters", "brown", "abc", "state_union", "inaugural")
_MEGABYTES = {
    "wordnet": 11,
    "reuters": 6,
    "brown": 3,
    "abc": 1,
    "state_union": 1,
    "inaugural": 1,
}
_WHOLE_COLLECTION = Download("all of NLTK's data", "conda-forge", 496)
_DAMAGE = (zipfile.BadZipFile, zlib.error)
_SILENT_SECONDS = 15  # a firewall may drop requests without a word


class _UnavailableError(Exception):
    """NLTK's server cannot be reached from here, or something else answers for it."""


def nltk_corpus(name: str) -> Path:
    """The unpacked folder of one of NLTK's corpora: from NLTK's path, its server, or conda-forge."""
    return provide(_folder(name), partial(_fetch, name), what=f"NLTK's {name}")


@cache
def wordnet() -> Any:
    """NLTK's reader of WordNet 3.0, for English alone."""
    from ctxdb.downloads.wordnet_reader import open_wordnet

    return open_wordnet(nltk_corpus("wordnet"))


def pending(names: Iterable[str]) -> Download | None:
    """What `nltk_corpus` would download for these names."""
    missing = [name for name in names if not _folder(name).exists() and not _installed(name)]
    if not missing:
        return None
    return Download(
        f"NLTK's {', '.join(missing)}",
        f"NLTK's server; if that cannot supply it, {_WHOLE_COLLECTION.megabytes} MB from conda-forge",
        sum(_MEGABYTES.get(name, 0) for name in missing),
    )


def _folder(name: str) -> Path:
    return cache_folder() / "nltk_data" / "corpora" / name


def _installed(name: str) -> Path | None:
    import nltk.data

    places = (Path(root, "corpora", name + suffix) for root in nltk.data.path for suffix in ("", ".zip"))
    return next((place for place in places if place.exists()), None)


def _fetch(name: str, scratch: Path) -> Path:
    source = _installed(name)
    if source is None:
        note(f"Downloading {pending([name])}.")
        try:
            _from_nltk(name, scratch)
        except _UnavailableError as error:
            note(f"NLTK's server did not supply {name}: {error}.")
            _from_conda(name, scratch)
    elif source.is_dir():
        # A copy, because NLTK refuses files that are hard-linked or that others can write.
        shutil.copytree(source, scratch / name, copy_function=shutil.copyfile)
    else:
        try:
            with zipfile.ZipFile(source) as archive:
                archive.extractall(scratch)
        except _DAMAGE as error:
            raise DownloadError(f"{source} is damaged ({error}). Delete it and try again.") from error
    return _made_private(scratch / name)


def _by_hand(name: str) -> str:
    return f"put NLTK's {name}.zip in a folder `corpora` under the one that NLTK_DATA names"


def _made_private(folder: Path) -> Path:
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    return folder


def _from_nltk(name: str, scratch: Path) -> None:
    """Unpack `name` in `scratch`.

    NLTK's downloader follows the addresses in an index, and so trusts no proxy. This address is fixed.
    """
    import ssl
    from http.client import HTTPException
    from urllib.parse import urljoin
    from urllib.request import urlopen

    from nltk.downloader import Downloader

    url = urljoin(Downloader.DEFAULT_URL, f"packages/corpora/{name}.zip")
    try:
        response = urlopen(url, timeout=_SILENT_SECONDS)
    except (OSError, ValueError, HTTPException) as error:
        raise _UnavailableError(f"{getattr(error, 'reason', error)} ({url})") from error
    try:
        with response:
            content = response.read()
        if not content.startswith(b"PK"):
            raise _UnavailableError(f"a proxy or a log-in page answered in its place ({url})")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            archive.extractall(scratch)
    except (ConnectionError, TimeoutError, ssl.SSLError, HTTPException, *_DAMAGE) as error:
        # The server is within reach, so another try costs far less than conda-forge's package.
        raise DownloadError(
            f"The download of {url} broke off or is damaged: {error}. Try again, or {_by_hand(name)}."
        ) from error


def _from_conda(name: str, scratch: Path) -> None:
    """Unpack `name` in `scratch`. The package is large, so whatever else ctxdb uses is kept as well."""
    from ctxdb.downloads import conda

    wanted = {name} | {other for other in _MEGABYTES if not _folder(other).exists()}

    async def unpack() -> None:
        # The files suit any system, but the newest build is filed under Linux.
        archive = await conda.download("nltk_data", subdir="linux-64", scratch=scratch)
        if archive:
            await _extract(archive, wanted, scratch)

    by_hand = _by_hand(name)
    note(
        f"Downloading {_WHOLE_COLLECTION} instead, once, and keeping what ctxdb uses; unpacking takes a few "
        f"minutes. To avoid that, press Ctrl+C and mend the connection, or {by_hand}."
    )
    conda.run(unpack(), what=f"NLTK's {name}", otherwise=by_hand)
    for other in wanted - {name}:
        if (scratch / other).exists():
            _made_private(scratch / other).rename(_folder(other))
    if not (scratch / name).exists():
        raise DownloadError(f"conda-forge's nltk_data has no corpus {name!r}. Check the name, or {by_hand}.")


async def _extract(archive: Path, names: set[str], folder: Path) -> None:
    from rattler.package_streaming import PackageArchive

    def place(member: str) -> Path | None:
        parts = PurePosixPath(member.partition("nltk_data/corpora/")[2]).parts
        return folder.joinpath(*parts) if len(parts) > 1 and parts[0] in names and ".." not in parts else None

    package = await PackageArchive.from_path(archive)
    listed = (entry.relative_path.as_posix() for entry in (await package.paths_json()).paths)
    left = {member: target for member in listed if (target := place(member))}
    async for entry in package.stream():
        if not left:
            break
        if (target := left.pop(entry.name, None)) and entry.is_file:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(await entry.read())
