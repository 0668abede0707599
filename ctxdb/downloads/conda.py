"""Packages from conda-forge, through py-rattler."""

import asyncio
import hashlib
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

import rattler
from rattler.package_streaming import download_to_path

from ctxdb.errors import DownloadError

CHANNEL = "conda-forge"
T = TypeVar("T")


def run(work: Coroutine[Any, Any, T], *, what: str, otherwise: str) -> T:
    """Wait for a download. It gets a thread of its own, as a notebook's thread already runs a loop."""
    outcome: Future[T] = Future()

    def finish() -> None:
        try:
            outcome.set_result(asyncio.run(work))
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, so that Ctrl-C need not wait for the download.
    threading.Thread(target=finish, daemon=True).start()
    try:
        return outcome.result()
    except Exception as error:  # rattler's errors share no base class
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise DownloadError(
            f"Could not download {what} from {CHANNEL}: {cause}. Check the network connection, the proxy "
            f"(HTTPS_PROXY) and the free disk space, and try again; or {otherwise}."
        ) from error


async def install(spec: str, *, scratch: Path, final_place: Path) -> Path:
    """Install a program and its libraries in `scratch`, set up to work once moved to `final_place`."""
    records = await rattler.solve(
        [CHANNEL], [spec], gateway=_gateway(scratch), virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(
        records,
        scratch / "prefix",
        alternative_target_prefix=final_place,
        cache_dir=scratch / "packages",
        show_progress=False,
    )
    return scratch / "prefix"


async def download(spec: str, *, subdir: str, scratch: Path) -> Path | None:
    """Download the newest matching package without its dependencies; None if there is none."""
    found = await _gateway(scratch).query([CHANNEL], [rattler.Subdir(subdir)], [spec], recursive=False)
    records = [record for source in found for record in source]
    if not records:
        return None
    record = max(records, key=lambda record: (record.version, record.build_number))
    archive = scratch / record.file_name
    await download_to_path(rattler.Client.default_client(), record.url, archive)
    with archive.open("rb") as file:
        if hashlib.file_digest(file, "sha256").digest() != record.sha256:
            raise DownloadError(f"{record.file_name} arrived with the wrong checksum")
    return archive


def _gateway(scratch: Path) -> rattler.Gateway:
    return rattler.Gateway(cache_dir=scratch / "index")
