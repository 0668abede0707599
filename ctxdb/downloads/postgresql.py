"""PostgreSQL's programs."""

import os
import stat
from contextlib import suppress
from pathlib import Path

import platformdirs

from ctxdb.downloads.cache import Download, cache_folder, is_root, others_can_reach, provide
from ctxdb.notes import note

MAJOR_VERSION = "18"
_DOWNLOAD = Download(f"PostgreSQL {MAJOR_VERSION}", "conda-forge", 42)


def postgres() -> Path:
    """The folder of PostgreSQL's programs, which are downloaded on first use."""
    if is_root():
        _make_passable(_prefix().parent)
    prefix = provide(_prefix(), _install, what=_DOWNLOAD.what)
    return prefix / "Library" / "bin" if os.name == "nt" else prefix / "bin"


def pending() -> Download | None:
    """What `postgres` would download."""
    return None if _prefix().exists() else _DOWNLOAD


def _prefix() -> Path:
    folder = cache_folder()
    if is_root() and not others_can_reach(folder):
        # The server will run as another user, who cannot enter root's home.
        folder = platformdirs.site_cache_path("ctxdb")
    return folder / f"postgresql-{MAJOR_VERSION}"


def _make_passable(folder: Path) -> None:
    """Make the missing folders of a path so that, whatever the umask, the server's user can pass."""
    with suppress(OSError):  # `provide` reports a folder that cannot be made
        for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            missing.mkdir()
            missing.chmod(0o755)


def _install(scratch: Path) -> Path:
    from ctxdb.downloads import conda

    note(f"Downloading {_DOWNLOAD} to {_prefix()}.")
    prefix = conda.run(
        conda.install(f"postgresql {MAJOR_VERSION}.*", scratch=scratch, final_place=_prefix()),
        what=_DOWNLOAD.what,
        otherwise="use a PostgreSQL server of your own with --db URL",
    )
    for path in (prefix, *prefix.rglob("*")):
        # Whatever the umask: anyone may run the programs, and only their owner may change them.
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)
    return prefix
