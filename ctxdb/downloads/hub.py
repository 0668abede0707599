"""Pretrained models, from the Hugging Face hub or from a folder that the user names."""

import os
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple

from ctxdb.downloads.cache import Download
from ctxdb.errors import DownloadError, UsageError
from ctxdb.notes import note
from ctxdb.progress import progress

FOLDER_VARIABLE = "CTXDB_ENCODERS"
WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
PATIENCE = 5  # seconds for the hub's first answer


class Pretrained(NamedTuple):
    repository: str
    megabytes: int
    licence: str

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def download(self) -> Download:
        what = f"the encoder {self.repository}, licence {self.licence}"
        return Download(what, "the Hugging Face hub", self.megabytes)


def named_folder(model: Pretrained) -> Path | None:
    """The user's own copy of the model, if they have named a folder."""
    if not (named := os.environ.get(FOLDER_VARIABLE)):
        return None
    folder = Path(named).expanduser().resolve() / model.name
    for file in (WEIGHTS, TOKENIZER):
        if not (folder / file).is_file():
            raise UsageError(
                f"{FOLDER_VARIABLE} is set, but there is no {folder / file}. Fetch it with "
                f"`hf download {model.repository} {WEIGHTS} {TOKENIZER} --local-dir {folder}`."
            )
    return folder


def fetch(model: Pretrained) -> tuple[Path, Path]:
    """The model's weights and tokenizer in the hub's own cache, which other programs share."""
    from huggingface_hub import try_to_load_from_cache

    weights, tokenizer = (try_to_load_from_cache(model.repository, file) for file in (WEIGHTS, TOKENIZER))
    if isinstance(weights, str) and isinstance(tokenizer, str):
        return Path(weights), Path(tokenizer)
    try:
        _reach(model)
        note(f"Downloading {model.download}, once.")
        return _download(model, WEIGHTS), _download(model, TOKENIZER)
    except Exception as error:  # the hub's errors are those of whichever HTTP client its version uses
        reason = str(error).strip().partition("\n")[0].rstrip(".") or "no answer"
        raise DownloadError(
            f"Could not download {model.repository} from the Hugging Face hub ({reason}). "
            f"Check the network, or name a folder that holds the encoders in {FOLDER_VARIABLE}."
        ) from error


def _reach(model: Pretrained) -> None:
    """Fail soon without a network. A download retries for minutes, and no timeout covers a name's look-up."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    answer: Future[object] = Future()

    def ask() -> None:
        try:
            answer.set_result(get_hf_file_metadata(hf_hub_url(model.repository, TOKENIZER), timeout=PATIENCE))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    answer.result(PATIENCE)


def _download(model: Pretrained, file: str) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    with progress(f"Downloading {model.name}", model.megabytes if file == WEIGHTS else None) as report:

        class Bar(tqdm):  # type: ignore[misc]
            """Hands the hub's count of bytes on to our own bar."""

            def __init__(self, *, initial: int = 0, **_: Any) -> None:
                super().__init__(initial=initial, disable=True)

            def update(self, n: float = 1) -> None:
                self.n += n
                report(self.n / 1e6, f"{self.n / 1e6:.0f} MB")

        return Path(hf_hub_download(model.repository, file, tqdm_class=Bar))
