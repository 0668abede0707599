"""spaCy's trained pipelines."""

import re
from functools import partial
from pathlib import Path

from ctxdb.downloads.cache import Download, cache_folder, provide
from ctxdb.errors import DownloadError
from ctxdb.notes import note

_PUBLISHED_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")
_MEGABYTES = {"en_core_web_sm": 13}


def spacy_model(name: str) -> str:
    """What to give `spacy.load`: an installed package or a folder as it is, else a download's folder."""
    if _is_present(name):
        return name
    if not _PUBLISHED_NAME.fullmatch(name):
        raise DownloadError(
            f"The model {name!r} is not an installed package, a folder that holds a spaCy pipeline, or "
            "the name of a published one. Give --model a name such as en_core_web_sm, or such a folder."
        )
    return str(provide(_folder(name), partial(_fetch, name), what=f"the model {name}"))


def pending(name: str) -> Download | None:
    """What `spacy_model` would download."""
    return None if _is_present(name) or _folder(name).exists() else _download(name)


def _download(name: str) -> Download:
    return Download(f"spaCy's model {name}", "conda-forge", _MEGABYTES.get(name))


def _is_present(name: str) -> bool:
    from importlib import metadata

    return Path(name, "config.cfg").is_file() or name in metadata.entry_points(group="spacy_models").names


def _series() -> str:
    """A model works with the spaCy of the same major and minor version."""
    from importlib import metadata

    return ".".join(metadata.version("spacy").split(".")[:2])


def _folder(name: str) -> Path:
    return cache_folder() / f"spacy-{_series()}" / name


def _fetch(name: str, scratch: Path) -> Path:
    from rattler.package_streaming import extract

    from ctxdb.downloads import conda

    async def unpack() -> Path | None:
        archive = await conda.download(f"spacy-model-{name} {_series()}.*", subdir="noarch", scratch=scratch)
        if archive is None:
            return None
        extract(archive, scratch / "package")
        return next(scratch.glob(f"package/site-packages/{name}/*/config.cfg")).parent

    by_hand = f"install it with `python -m spacy download {name}`"
    note(f"Downloading {_download(name)}.")
    folder = conda.run(unpack(), what=f"the model {name}", otherwise=by_hand)
    if folder is None:
        raise DownloadError(
            f"conda-forge has no model {name!r} for spaCy {_series()}. Check the spelling, or {by_hand}."
        )
    return folder
