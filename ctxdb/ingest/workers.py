"""Parsing batches in order: in this process, in local workers, or on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any

from threadpoolctl import threadpool_limits

from ctxdb.errors import CtxdbError
from ctxdb.ingest.batches import GIVEN, Batch, parse_units
from ctxdb.ingest.processes import Processes
from ctxdb.parse.parsed import Parsed
from ctxdb.parse.parser import load_parser

AHEAD = 3  # batches in flight for each worker
IN_PROCESS = 3  # starting workers takes as long as parsing this many batches
SCHEDULER_SECONDS = 20
RESUME = "What is stored is whole: run the same command to carry on."

Result = tuple[str, Parsed]
Awaited = Callable[[], Result]
Submit = Callable[..., Awaited]  # takes the arguments of `parse_units`


def parse_all(
    batches: Iterable[Batch], *, model: str, workers: int | None, scheduler: str | None
) -> Generator[tuple[Batch, Result]]:
    batches = iter(batches)
    if scheduler is None:
        from joblib import cpu_count  # unlike os.cpu_count, it heeds affinity and a container's quota

        workers = workers or cpu_count()
        first = list(islice(batches, IN_PROCESS + 1 if workers > 1 else 0))
        batches = chain(iter(first), batches)
        if len(first) <= IN_PROCESS:
            for batch in batches:
                yield batch, _parse_here(model, batch.kind, batch.units)
            return
        if any(batch.kind != GIVEN for batch in first):
            load_parser(model).parse(["a"])  # download and compile once, not in every worker
        del first
    with _local(workers or 1) if scheduler is None else _cluster(scheduler) as (submit, size):
        pending: deque[tuple[Batch, Awaited]] = deque()
        for batch in batches:
            work = (model, batch.kind, batch.units)
            remote = batch.kind != GIVEN and batch.units
            pending.append((batch, submit(*work) if remote else partial(parse_units, *work)))
            if len(pending) > AHEAD * size:
                oldest, result = pending.popleft()
                yield oldest, result()
        for oldest, result in pending:
            yield oldest, result()


def _parse_here(model: str, kind: str, units: list[object]) -> Result:
    with threadpool_limits(1):  # the matrices are small, and the other cores have workers of their own
        return parse_units(model, kind, units)


@contextmanager
def _local(workers: int) -> Iterator[tuple[Submit, int]]:
    try:
        with closing(Processes(workers)) as processes:
            yield lambda *work: processes.submit(_parse_here, *work).result, workers
    except BrokenExecutor:
        raise CtxdbError(
            f"A parsing worker died, perhaps for want of memory (try --workers). {RESUME}"
        ) from None


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Submit, int]]:
    try:
        import distributed
    except ImportError:
        raise CtxdbError("--scheduler needs Dask: install ctxdb with its `cluster` extra.") from None
    try:
        client = distributed.Client(address, timeout=SCHEDULER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CtxdbError(f"No Dask scheduler answers at {address}: {error}") from None

    @contextmanager
    def failures() -> Iterator[None]:
        try:
            yield
        except CtxdbError:
            raise
        except Exception as error:  # Dask's own, or whatever a worker raised
            raise CtxdbError(
                f"The cluster at {address} cannot parse ({type(error).__name__}: {error}). It needs a "
                f"worker, and this version of ctxdb on its scheduler and workers. {RESUME}"
            ) from error

    @failures()
    def submit(*work: Any) -> Awaited:
        return partial(result, client.get_executor(pure=False).submit(partial(_parse_here, *work)))

    @failures()
    def result(future: Future[Result]) -> Result:
        while not wait([future], timeout=1).done:
            client.wait_for_workers(1, timeout=SCHEDULER_SECONDS)  # Dask itself would wait for ever
        return future.result()

    try:
        with failures():
            client.wait_for_workers(1, timeout=SCHEDULER_SECONDS)
            size = max(sum(client.nthreads().values()), 2)
        yield submit, size
    finally:
        disabled = logging.root.manager.disable
        logging.disable(logging.ERROR)  # Dask logs a traceback for each batch that closing cancels
        try:
            client.close()
        finally:
            logging.disable(disabled)
