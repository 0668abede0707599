"""Downloads, from a small conda channel and a small NLTK server on loopback."""

import asyncio
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import nltk.data
import nltk.downloader
import pytest
import rattler

from ctxdb import downloads
from ctxdb.downloads import conda, corpora, models, postgresql
from ctxdb.errors import DownloadError
from ctxdb.notes import collect_notes
from tests.loopback import proxying, serving

MODEL = "xx_tiny_test_sm"


def publish(channel, subdir, name, version, files):
    record = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": subdir}
    paths = [{"_path": path, "path_type": "hardlink"} for path in files]
    info = {"info/index.json": record, "info/paths.json": {"paths_version": 1, "paths": paths}}
    archive = channel / subdir / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        for path, text in ({path: json.dumps(value) for path, value in info.items()} | files).items():
            member = tarfile.TarInfo(path)
            member.size, member.mode = len(text), 0o666
            tar.addfile(member, io.BytesIO(text.encode()))
    index = json.loads((channel / subdir / "repodata.json").read_text())
    index["packages"][archive.name] = record | {"sha256": hashlib.sha256(archive.read_bytes()).hexdigest()}
    (channel / subdir / "repodata.json").write_text(json.dumps(index))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    for module in corpora, models, postgresql:
        monkeypatch.setattr(module, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(postgresql, "is_root", lambda: False)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk")])
    return tmp_path / "cache"


@pytest.fixture
def site(cache, tmp_path, monkeypatch):
    channel, here = tmp_path / "site" / "channel", str(rattler.Subdir.current())
    for subdir in {"noarch", "linux-64", here}:
        (channel / subdir).mkdir(parents=True)
        (channel / subdir / "repodata.json").write_text('{"packages": {}}')
    for version in "17.1", "18.1", "19.1":
        publish(channel, here, "postgresql", version, {"bin/psql": version, "Library/bin/psql": version})
    for version in "2.0.0", f"{models._series()}.0":
        config = f"site-packages/{MODEL}/{MODEL}-{version}/config.cfg"
        publish(channel, "noarch", f"spacy-model-{MODEL}", version, {config: version})
    data = {f"lib/nltk_data/corpora/{name}/text": name for name in ("brown", "unused", "reuters")}
    publish(channel, "linux-64", "nltk_data", "1", data)
    with serving(tmp_path / "site") as site:
        monkeypatch.setattr(conda, "CHANNEL", f"{site.url}/channel")
        monkeypatch.setattr(nltk.downloader.Downloader, "DEFAULT_URL", f"{site.url}/index.xml")
        site.channel = channel
        yield site


def packages_sent(site):
    return [path for path in site.requests if path.endswith(".tar.bz2")]


def write_zip(path, name):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{name}/text", "zipped")


def test_the_pinned_server_is_announced_and_fetched_once(site):
    assert "42 MB" in str(*downloads.pending(server=True))
    assert not site.requests
    with collect_notes() as notes:
        assert (downloads.postgres() / "psql").read_text() == "18.1"
    assert "Downloading PostgreSQL 18" in notes[0]
    assert downloads.postgres().is_dir()
    assert len(packages_sent(site)) == 1
    assert downloads.pending(server=True) == []


def test_the_model_matches_spacy_and_arrives_inside_a_running_loop(site):
    async def notebook_cell():
        return downloads.spacy_model(MODEL)

    assert len(downloads.pending(model=MODEL)) == 1
    folder = asyncio.run(notebook_cell())
    assert (models._folder(MODEL) / "config.cfg").read_text() == f"{models._series()}.0"
    assert downloads.spacy_model(folder) == folder
    assert downloads.pending(model=MODEL) == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("xx_no_such_sm", "has no model"), ("../elsewhere", "not an installed"), ("json", "not an installed")],
)
def test_an_unknown_model_is_named(site, name, message):
    with pytest.raises(DownloadError, match=message):
        downloads.spacy_model(name)


def test_one_conda_download_serves_every_corpus(site, cache):
    with ThreadPoolExecutor() as pool:
        folders = list(pool.map(downloads.nltk_corpus, ["brown", "reuters", "brown"]))
    assert [(folder / "text").read_text() for folder in folders] == ["brown", "reuters", "brown"]
    assert len(packages_sent(site)) == 1
    assert not list(cache.rglob("unused")) + list(cache.rglob("*.bz2"))
    assert downloads.pending(nltk=["brown", "reuters"]) == []
    assert "496 MB" in str(*downloads.pending(nltk=["brown", "wordnet"]))


def test_nltks_own_path_comes_first_and_is_copied(site, tmp_path):
    write_zip(tmp_path / "nltk" / "corpora" / "brown.zip", "brown")
    (tmp_path / "nltk" / "corpora" / "abc").mkdir()
    (tmp_path / "original").write_text("linked")
    os.link(tmp_path / "original", tmp_path / "nltk" / "corpora" / "abc" / "text")
    assert downloads.pending(nltk=["brown", "abc"]) == []
    assert (downloads.nltk_corpus("brown") / "text").read_text() == "zipped"
    assert (downloads.nltk_corpus("abc") / "text").stat().st_nlink == 1
    assert not site.requests


@pytest.fixture
def brown(site, tmp_path):
    write_zip(path := tmp_path / "site" / "packages" / "corpora" / "brown.zip", "brown")
    return path


@pytest.fixture
def proxy(site, monkeypatch):
    with proxying(site) as running:
        for name in "http_proxy", "https_proxy":
            monkeypatch.setenv(name, running.url.replace("//", "//me:secret@"))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setattr("urllib.request._opener", None)  # which remembers the proxies
        yield running


def test_nltks_server_comes_before_conda(site, brown):
    with collect_notes() as notes:
        assert (downloads.nltk_corpus("brown") / "text").read_text() == "zipped"
    assert not packages_sent(site)
    assert "about 3 MB" in notes[0] and "496 MB" in notes[0]


def test_nltks_server_is_reached_through_a_proxy(site, brown, proxy):
    assert (downloads.nltk_corpus("brown") / "text").read_text() == "zipped"
    assert proxy.requests == [f"{site.url}/packages/corpora/brown.zip"]


def test_a_refusal_is_told_before_the_large_download(site, proxy, monkeypatch):
    monkeypatch.setattr(nltk.downloader.Downloader, "DEFAULT_URL", site.url.replace("http", "https"))
    told = []
    with collect_notes() as notes:
        site.before = lambda path: told.append(list(notes))
        assert (downloads.nltk_corpus("brown") / "text").read_text() == "brown"
    _, reason, announcement = told[0]
    assert "403 No tunnels" in reason
    assert "496 MB" in announcement
    assert "secret" not in str(notes)


def test_a_page_in_place_of_the_data_is_named(brown):
    brown.write_text("<html>Log in to use the network</html>")
    with collect_notes() as notes:
        assert (downloads.nltk_corpus("brown") / "text").read_text() == "brown"
    assert "log-in page" in notes[1]


def test_a_broken_transfer_starts_no_large_download(site, brown):
    brown.write_bytes(brown.read_bytes()[:50])
    with pytest.raises(DownloadError, match="broke off"):
        downloads.nltk_corpus("brown")
    assert not packages_sent(site)


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"cut"), lambda path: path.unlink()])
@pytest.mark.parametrize(
    "get", [downloads.postgres, lambda: downloads.spacy_model(MODEL), lambda: downloads.nltk_corpus("brown")]
)
def test_a_failed_download_leaves_nothing(site, cache, damage, get):
    for archive in list(site.channel.rglob("*.tar.bz2")):
        damage(archive)
    with pytest.raises(DownloadError, match="try again; or"):
        get()
    assert {path.name for path in cache.rglob("*") if path.is_file()} <= {".lock"}


def test_a_killed_download_is_made_good(site, cache):
    script = (
        "import sys, pathlib; from ctxdb.downloads import conda, models; conda.CHANNEL = sys.argv[1];"
        "models.cache_folder = lambda: pathlib.Path(sys.argv[2]); models.spacy_model(sys.argv[3])"
    )
    asked, killed = threading.Event(), threading.Event()
    site.before = lambda path: path.endswith(".tar.bz2") and (asked.set(), killed.wait(60))
    with subprocess.Popen([sys.executable, "-c", script, conda.CHANNEL, cache, MODEL]) as command:
        assert asked.wait(60)
        command.kill()
    killed.set()
    assert list(cache.rglob(".partial-*"))
    assert downloads.pending(model=MODEL)
    assert models._is_present(downloads.spacy_model(MODEL))
    assert not list(cache.rglob(".partial-*"))


def test_a_cache_that_cannot_be_made_is_named(cache):
    cache.touch()
    with pytest.raises(DownloadError, match="Could not store"):
        downloads.postgres()


def test_wordnet_is_version_3():
    wordnet = downloads.wordnet()
    assert wordnet.get_version() == "3.0"
    assert wordnet.lemma_from_key("editorial%1:10:00::").synset().name() == "column.n.05"
    assert wordnet.morphy("geese", "n") == "goose"
    assert wordnet.lemmas("dog", "n")[0].count() == 42
