import io
import itertools
import json
import logging
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import ctxdb
from ctxdb import cli
from ctxdb.downloads import nltk_corpus
from ctxdb.notes import logger
from tests.postgres import postgres_url

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

_names = (f"corpus_{number}" for number in itertools.count())


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    for name in ("CTXDB_URL", "CTXDB_CORPUS", "CTXDB_DATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def url():
    with postgres_url() as address:
        yield address


@pytest.fixture(scope="session")
def new_corpus(url):
    """Makes a corpus that does not exist yet."""
    opened = []

    def make():
        opened.append(ctxdb.connect(url, corpus=next(_names)))
        for old in opened[:-20]:
            old.close()  # it connects again if it is still in use
        return opened[-1]

    yield make
    for corpus in opened:
        corpus.close()


@pytest.fixture
def corpus(new_corpus):
    with new_corpus() as made:
        yield made


@pytest.fixture(scope="session")
def news(url):
    """About 200,000 words of Reuters news, built. Tests only read it."""
    from ctxdb.manage.demo import documents_of

    with ctxdb.connect(url, corpus="news") as made:
        made.ingest(texts=itertools.islice(documents_of("reuters", nltk_corpus("reuters")), 1600), workers=1)
        yield made


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)


@pytest.fixture
def run(url, monkeypatch, capsys):
    """Runs the command line in this process, on the tests' server."""

    def command(*arguments, stdin=""):
        with monkeypatch.context() as patch:
            patch.setenv("CTXDB_URL", url)
            patch.setattr(sys, "argv", ["ctxdb", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
            patch.setattr(logger, "handlers", [])
            patch.setattr(logger, "propagate", True)
            with pytest.raises(SystemExit) as exited:
                cli.main()
        logger.setLevel(logging.NOTSET)
        return Run(exited.value.code or 0, *capsys.readouterr())

    return command
