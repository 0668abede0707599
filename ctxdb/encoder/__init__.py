"""Pretrained encoders on ONNX Runtime. They take plain text, and know nothing of the corpus.

A result depends only on its own sentence and word, never on what else is asked.
"""

import hashlib
import os
import threading
import time
from functools import cache
from pathlib import Path

from ctxdb.downloads import hub
from ctxdb.downloads.cache import Download, cache_folder, provide
from ctxdb.downloads.hub import Pretrained
from ctxdb.encoder.mask import Expectation, Mask, Reading
from ctxdb.encoder.network import Network, Slot
from ctxdb.encoder.swap import Swap
from ctxdb.errors import DownloadError

__all__ = ["Expectation", "Mask", "Reading", "Slot", "Swap", "load_mask", "load_swap", "pending"]

_FORMAT = 1  # raise it when what is converted changes
RETRY_SECONDS = 300  # so that a batch with no network waits once, and a server recovers

_loading = threading.Lock()
_failures: dict[Path, tuple[float, str]] = {}


def load_mask(model: Pretrained) -> Mask:
    """Fetches and converts the model on first use, and raises `DownloadError` soon if it cannot be had."""
    with _loading:
        return _mask(_converted(model), os.getpid())


def load_swap(model: Pretrained) -> Swap:
    """As `load_mask`."""
    with _loading:
        return _swap(_converted(model), os.getpid())


def pending(*models: Pretrained) -> list[Download]:
    """Which of these would have to be downloaded. Does not use the network."""
    return [each.download for each in models if not (hub.named_folder(each) or _folder(each).exists())]


# A forked process lacks the threads of its parent's session, and so loads its own.
@cache
def _mask(folder: Path, _process: int) -> Mask:
    return Mask(Network(folder))


@cache
def _swap(folder: Path, _process: int) -> Swap:
    return Swap(Network(folder))


def _folder(model: Pretrained) -> Path:
    """Where the conversion is kept. That of a user's own files is made again when they change."""
    name = f"{model.name}-{_FORMAT}"
    if own := hub.named_folder(model):
        files = [(own / file).stat() for file in (hub.WEIGHTS, hub.TOKENIZER)]
        state = repr([own, *((file.st_size, file.st_mtime_ns) for file in files)])
        name += "-" + hashlib.sha256(state.encode()).hexdigest()[:12]
    return cache_folder() / "encoders" / name


def _converted(model: Pretrained) -> Path:
    def make(scratch: Path) -> Path:
        own = hub.named_folder(model)
        files = (own / hub.WEIGHTS, own / hub.TOKENIZER) if own else hub.fetch(model)
        from ctxdb.encoder.conversion import convert

        return convert(*files, scratch / "converted")

    folder = _folder(model)
    retry_at, message = _failures.get(folder, (0, ""))
    if time.monotonic() < retry_at and not folder.exists():
        raise DownloadError(message)
    try:
        return provide(folder, make, what=f"the encoder {model.name}")
    except DownloadError as error:
        _failures[folder] = time.monotonic() + RETRY_SECONDS, str(error)
        raise
