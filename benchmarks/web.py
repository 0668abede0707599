"""An explorer of the benchmark's own, and a client of its JSON API."""

import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlencode

from benchmarks.processes import CTXDB
from ctxdb import CtxdbError

HOST = "127.0.0.1"
START_SECONDS = 60
TOKEN = secrets.token_hex()


class Explorer(NamedTuple):
    pid: int
    port: int
    paths: frozenset[str]


class Client:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection(HOST, port, timeout=120)

    def get(self, path: str, arguments: dict[str, Any]) -> tuple[int, bytes]:
        self._connection.request(
            "GET", f"{path}?{urlencode(arguments)}", headers={"Authorization": f"Bearer {TOKEN}"}
        )
        response = self._connection.getresponse()
        return response.status, response.read()

    def close(self) -> None:
        """The next request connects again."""
        self._connection.close()


def path_of(method: str) -> str:
    return f"/api/{method}"


@contextmanager
def serving(corpus: str) -> Iterator[Explorer]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    arguments = [*CTXDB, "serve", "--corpus", corpus, "--port", str(port), "--no-browser"]
    environment = os.environ | {"CTXDB_TOKEN": TOKEN}
    with subprocess.Popen(
        arguments, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield Explorer(process.pid, port, _paths(process, port))
        finally:
            process.terminate()


def _paths(process: subprocess.Popen[bytes], port: int) -> frozenset[str]:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            with closing(Client(port)) as client:
                return frozenset(json.loads(client.get("/openapi.json", {})[1])["paths"])
        except ConnectionError:
            time.sleep(0.1)
    raise CtxdbError("The explorer did not start. Run `ctxdb serve` to see why.")
