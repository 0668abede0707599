"""Worker processes, each with a pair of pipes of its own.

The pools of multiprocessing and joblib share one pipe for results, and wait for ever when a worker is
killed halfway through writing to it. Here either side's death is an end of file to the other, and
the user's script is never imported again.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


class Processes:
    """A thread speaks to each process, which starts when it is first needed."""

    def __init__(self, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers)
        self._own = threading.local()
        self._started: list[subprocess.Popen[bytes]] = []
        self._starting = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        return self._threads.submit(self._call, function, arguments)

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if not hasattr(self._own, "process"):
            self._own.process = self._start()
        process = self._own.process
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise BrokenExecutor from None
        if error:
            raise error
        return result

    def _start(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise BrokenExecutor
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C is for the command
            )
            self._started.append(process)
            return process

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for process in self._started:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._started:
            with suppress(OSError), process:  # closes its pipes, and reaps it
                pass


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no reply
    try:
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            reply: tuple[Any, Exception | None]
            try:
                reply = function(*arguments), None
            except Exception as error:
                reply = None, error
            pickle.dump(reply, replies)
            replies.flush()
    except (OSError, EOFError, pickle.UnpicklingError):
        os._exit(0)


if __name__ == "__main__":
    _serve()
