"""Timing whole processes, and watching their memory."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import count
from multiprocessing import get_context
from typing import Any, NamedTuple, Self, TypeVar

import psutil

from ctxdb.errors import CtxdbError

T = TypeVar("T")
CTXDB = (sys.executable, "-m", "ctxdb")
LOOK_SECONDS = 0.02
LOOKS_A_CENSUS = 25  # finding a process's children is the costly part


class Memory:
    """The most that a process and its descendants held at once while the block ran."""

    def __init__(self, pid: int, *, alone: bool = False) -> None:
        self.megabytes = 0
        self._pid, self._alone = pid, alone
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            family = [root]
            for look in count(1):
                if look % LOOKS_A_CENSUS == 0 and not self._alone:
                    family = [root, *root.children(recursive=True)]
                self.megabytes = max(self.megabytes, round(sum(map(_resident, family)) / 1e6))
                if self._done.wait(LOOK_SECONDS):
                    return


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


class Run(NamedTuple):
    seconds: float
    megabytes: int
    out: str
    status: int


def timed(*command: object, check: bool = True) -> Run:
    arguments, began = [str(part) for part in command], time.perf_counter()
    with (
        subprocess.Popen(
            arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        ) as process,
        Memory(process.pid) as memory,
    ):
        out, errors = process.communicate()
        seconds = time.perf_counter() - began
    if check and process.returncode:
        raise CtxdbError(f"`{' '.join(arguments)}` failed:\n{errors[-2000:]}")
    return Run(seconds, memory.megabytes, out, process.returncode)


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function in a new process, so that a peer's libraries never weigh on this one."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
