"""Parsing batches in order: in this process, in local workers, or on a Dask cluster."""

import os
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from itertools import chain, islice

import loky
import psutil
from threadpoolctl import threadpool_limits

from ctxdb.errors import CtxdbError
from ctxdb.ingest.batches import GIVEN, Batch, parse_units
from ctxdb.parse.parsed import Parsed
from ctxdb.parse.parser import load_parser

AHEAD = 3  # batches in flight for each worker
IN_PROCESS = 3  # starting workers takes as long as parsing this many batches
SCHEDULER_SECONDS = 20
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
RESUME = "What is stored is whole: run the same command to carry on."

Result = tuple[str, Parsed]


def parse_all(
    batches: Iterable[Batch], *, model: str, workers: int | None, scheduler: str | None
) -> Generator[tuple[Batch, Result]]:
    batches = iter(batches)
    first = list(islice(batches, IN_PROCESS + 1))
    workers = workers or loky.cpu_count()
    if scheduler is None and (workers == 1 or len(first) <= IN_PROCESS):
        for batch in chain(first, batches):
            yield batch, _parse_here(model, batch.kind, batch.units)
        return
    if scheduler is None and any(batch.kind != GIVEN for batch in first):
        load_parser(model).parse(["a"])  # download and compile once, not in every worker
    with _cluster(scheduler) if scheduler else _local(workers) as (executor, size):
        pending: deque[tuple[Batch, Future[Result] | None]] = deque()

        def oldest() -> tuple[Batch, Result]:
            batch, future = pending.popleft()
            return batch, future.result() if future else parse_units(model, batch.kind, batch.units)

        for batch in chain(first, batches):
            remote = batch.kind != GIVEN and batch.units
            future = executor.submit(_parse_here, model, batch.kind, batch.units) if remote else None
            pending.append((batch, future))
            if len(pending) > AHEAD * size:
                yield oldest()
        while pending:
            yield oldest()


def _parse_here(model: str, kind: str, units: list[object]) -> Result:
    with threadpool_limits(1):  # the matrices are small, and the other cores have workers of their own
        return parse_units(model, kind, units)


def _follow(parent: int) -> None:
    """A worker must not outlive a command that was killed."""

    def watch() -> None:
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _local(workers: int) -> Iterator[tuple[Executor, int]]:
    # loky spawns workers without importing the user's script again.
    executor = loky.ProcessPoolExecutor(workers, initializer=_follow, initargs=(os.getpid(),), env=ONE_THREAD)
    try:
        yield executor, workers
    except BrokenExecutor:
        raise CtxdbError(
            f"A parsing worker died, perhaps for want of memory (try --workers). {RESUME}"
        ) from None
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError:
        raise CtxdbError("--scheduler needs Dask: install ctxdb with its `cluster` extra.") from None
    try:
        client = distributed.Client(address, timeout=SCHEDULER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CtxdbError(f"No Dask scheduler answers at {address}: {error}") from None
    done = threading.Event()

    def watch() -> None:
        """Dask would wait for ever for a worker; closing the client ends the wait."""
        while not done.wait(1):
            try:
                client.wait_for_workers(1, timeout=SCHEDULER_SECONDS)
            except Exception:
                client.close()
                return

    with client:
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 2)
        except (distributed.KilledWorker, CancelledError, distributed.client.ClosedClientError) as error:
            raise CtxdbError(f"The cluster at {address} has no worker that can parse. {RESUME}") from error
        finally:
            done.set()
