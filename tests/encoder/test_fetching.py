"""Where the encoders come from: the hub, the user's folder, or nowhere."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from ctxdb import encoder
from ctxdb.downloads import hub
from ctxdb.errors import InputError, UsageError
from ctxdb.language.english.encoders import MASK
from tests.loopback import serving

TWICE = """
from ctxdb import encoder
from ctxdb.downloads import hub
from ctxdb.language.english.encoders import MASK
hub.PATIENCE = 0.5
for _ in range(2):
    try:
        encoder.load_mask(MASK)
    except Exception as error:
        print(type(error).__name__, error)
"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    """An empty folder of the user's for the mask."""
    monkeypatch.setattr(encoder, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv(hub.FOLDER_VARIABLE, str(tmp_path))
    (tmp_path / MASK.name).mkdir()
    return tmp_path / MASK.name


def test_a_named_folder_gives_the_same_model(own, monkeypatch):
    slot = encoder.Slot.at("A bright student.", 2, 8)
    for file in hub.fetch(MASK):
        (own / file.name).symlink_to(file)
    assert encoder.pending(MASK) == []
    theirs = encoder.load_mask(MASK)
    monkeypatch.undo()
    assert theirs is not encoder.load_mask(MASK)
    assert np.array_equal(theirs.read(slot).predicted, encoder.load_mask(MASK).read(slot).predicted)


def test_a_folder_without_the_model_says_how_to_fill_it(own):
    with pytest.raises(UsageError, match="hf download distilbert/"):
        encoder.load_mask(MASK)


def test_a_damaged_model_is_named_and_leaves_nothing_behind(own):
    (own / hub.WEIGHTS).write_text("version https://git-lfs.github.com/spec/v1")
    (own / hub.TOKENIZER).write_text("{}")
    with pytest.raises(InputError, match="no whole DistilBERT"):
        encoder.load_mask(MASK)
    assert not list((own.parent / "cache").rglob("*.npy"))


def test_a_silent_hub_is_waited_for_once(tmp_path):
    asked, over = [], threading.Event()
    with serving(tmp_path) as site:
        site.verify_request = lambda *_: asked.append(1) or not over.wait(60)
        places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"), str(tmp_path))
        environment = os.environ | places | {"HF_ENDPOINT": site.url, "HF_HUB_ETAG_TIMEOUT": "1000000"}
        done = subprocess.run([sys.executable, "-c", TWICE], env=environment, capture_output=True, text=True)
        over.set()
    assert done.stdout.count("DownloadError Could not download distilbert/") == 2
    assert not done.stderr
    assert len(asked) <= 1
