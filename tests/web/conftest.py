import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from psycopg.conninfo import make_conninfo

import ctxdb
from ctxdb.web.pool import Pool
from ctxdb.web.server import listen, web_server

AWKWARD = Path(__file__).parents[1] / "inputs/odd/awkward-tokens.jsonl"
TOKEN = "open-sesame"


class Reply(NamedTuple):
    status: int
    text: str
    headers: dict


class Site(NamedTuple):
    port: int
    token: str | None = TOKEN

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def entrance(self):
        return f"{self.url}/?token={self.token}"

    def get(self, path, /, *, verb="GET", headers=(), **parameters):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            query = f"?{urlencode(parameters, doseq=True)}" if parameters else ""
            shown = {"Authorization": f"Bearer {self.token}"} if self.token else {}
            connection.request(verb, path + query, headers=shown | dict(headers))
            response = connection.getresponse()
            return Reply(response.status, response.read().decode(), response.headers)


@contextmanager
def exploring(corpus):
    with closing(Pool(corpus)) as pool, listen(0) as listener:
        server = web_server(pool, TOKEN)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield Site(listener.getsockname()[1])
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def site(url, news):
    own = make_conninfo(url, application_name="explorer")
    with ctxdb.connect(own, corpus=news.name) as corpus, exploring(corpus) as running:
        yield running


@pytest.fixture(scope="session")
def odd(url):
    """The name of a corpus whose text, and whose own name, look like markup and formulas."""
    with ctxdb.connect(url, corpus="<i>odd & 'co'") as corpus:
        corpus.ingest([AWKWARD], workers=1)
        yield corpus.name
