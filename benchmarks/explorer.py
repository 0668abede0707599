"""The explorer under many clients at once, beside one. Each asks again as soon as it has its answer."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.client import HTTPException
from itertools import cycle
from threading import Lock
from typing import NamedTuple

from benchmarks.catalogue import QUESTIONS, Arguments
from benchmarks.plan import Plan
from benchmarks.processes import Memory
from benchmarks.results import Result
from benchmarks.sample import draw
from benchmarks.web import Client, Explorer, path_of, serving

Request = tuple[str, Arguments]


class Load(NamedTuple):
    rate: float  # answers a second
    seconds: list[float]
    errors: int
    megabytes: int


def run(plan: Plan) -> Iterator[Result]:
    with plan.connect() as corpus:
        cases = [case for band in draw(corpus, plan.samples, plan.seed).values() for case in band]
    quick = [question for question in QUESTIONS.values() if question.quick]
    requests = [(path_of(question.method), question.arguments(case)) for question in quick for case in cases]
    random.Random(plan.seed).shuffle(requests)
    with serving(corpus.name) as explorer:
        with closing(Client(explorer.port)) as client:  # so that neither run is the one to warm the server
            for request in requests:
                client.get(*request)
        one, many = (_load(explorer, requests, clients, plan.seconds) for clients in (1, plan.clients))
    what = f"{plan.clients} clients"
    result = Result(what, n=len(many.seconds), value=many.rate, unit="answers/s", peak_mb=many.megabytes)
    yield result.beside("1 client", one.rate).wanting("ratio", ">=", 1)
    yield (
        Result(f"{what}, errors", value=many.errors).beside("1 client", one.errors).wanting("value", "<=", 0)
    )
    for name, load in ((what, many), ("1 client", one)):
        yield replace(Result(f"{name}, an answer").timed(load.seconds), peak_mb=load.megabytes)


def _load(explorer: Explorer, requests: list[Request], clients: int, duration: float) -> Load:
    waiting, lock = cycle(requests), Lock()

    def work(_: int) -> list[float | None]:
        times = []
        with closing(Client(explorer.port)) as client:
            while time.perf_counter() < began + duration:
                with lock:
                    request = next(waiting)
                times.append(_time(client, request))
        return times

    with Memory(explorer.pid) as memory, ThreadPoolExecutor(clients) as pool:
        began = time.perf_counter()
        times = [each for found in pool.map(work, range(clients)) for each in found]
        elapsed = time.perf_counter() - began
    seconds = [each for each in times if each is not None]
    return Load(len(seconds) / elapsed, seconds, len(times) - len(seconds), memory.megabytes)


def _time(client: Client, request: Request) -> float | None:
    """None for an error."""
    began = time.perf_counter()
    try:
        status, _ = client.get(*request)
    except (OSError, HTTPException):
        client.close()
        return None
    return time.perf_counter() - began if status == 200 else None
