"""Fetching gold sets from a server on loopback."""

import hashlib
import re

import pytest

from ctxdb.errors import DownloadError, UsageError
from ctxdb.evaluate.fetch import fetch
from ctxdb.evaluate.gold import GoldSet, catalogue
from ctxdb.notes import collect_notes
from tests.loopback import serving

FILES = {"first.txt": b"one\r\n", "keys/second.key": b"two \xa2"}
TINY = GoldSet(
    name="tiny",
    title="a tiny set",
    makers="its makers",
    terms="CC0.",
    repository="owner/data",
    commit="abc123",
    path="sets",
    files={file: hashlib.sha256(content).hexdigest() for file, content in FILES.items()},
    published_as={"first.txt": "first one.html"},
)


@pytest.fixture
def site(tmp_path, monkeypatch):
    published = tmp_path / "site" / "owner/data/abc123/sets"
    (published / "keys").mkdir(parents=True)
    for file, content in FILES.items():
        (published / TINY.published_as.get(file, file)).write_bytes(content)
    monkeypatch.setitem(fetch.__globals__, "catalogue", lambda: {"tiny": TINY})
    with serving(tmp_path / "site") as site:
        site.second = published / "keys/second.key"
        yield site


def test_files_arrive_unchanged_with_their_terms_and_only_once(site, tmp_path):
    data = tmp_path / "data"
    assert not TINY.is_present(data)
    with collect_notes() as notes:
        assert fetch([], data, base_url=site.url)[0].downloaded == 2
    assert "Terms: CC0." in notes[0]
    assert {file: (data / "tiny" / file).read_bytes() for file in FILES} == FILES
    assert TINY.is_present(data)
    assert fetch(["tiny"], data, base_url=site.url)[0].downloaded == 0
    assert len(site.requests) == 2


@pytest.mark.parametrize(
    ("damage", "message"),
    [(lambda path: path.write_text("other"), "checksum"), (lambda path: path.unlink(), "404")],
)
def test_a_bad_download_stores_nothing(site, tmp_path, damage, message):
    damage(site.second)
    with pytest.raises(DownloadError, match=message):
        fetch(["tiny"], tmp_path / "data", base_url=site.url)
    assert not (tmp_path / "data").exists()


def test_a_users_own_file_is_kept(site, tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny" / "first.txt").write_text("edited")
    with pytest.raises(DownloadError, match="differs"):
        fetch(["tiny"], tmp_path, base_url=site.url)
    assert (tmp_path / "tiny" / "first.txt").read_text() == "edited"


def test_an_unknown_set_is_refused_before_any_download(site, tmp_path):
    with pytest.raises(UsageError, match=r"'huge'.*tiny"):
        fetch(["tiny", "huge"], tmp_path, base_url=site.url)
    assert not site.requests


def test_every_set_is_pinned_and_has_checksums():
    for gold in catalogue().values():
        assert re.fullmatch("[0-9a-f]{8,40}", gold.commit)
        assert gold.files
        assert all(re.fullmatch("[0-9a-f]{64}", checksum) for checksum in gold.files.values())
        assert gold.published_as.keys() <= gold.files.keys()
