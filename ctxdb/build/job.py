"""A build in progress: its parameters, and running a file of sql/build/ on all cores."""

import os
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import Any

from ctxdb.db import files
from ctxdb.db.store import Store
from ctxdb.errors import DatabaseError
from ctxdb.notes import logger

TOKENS_FOR_A_SHARD = 200_000
MOST_SHARDS = 8


class Job:
    def __init__(self, store: Store, values: dict[str, Any]) -> None:
        """`values` are the statements' parameters: the settings, `tokens`, `last_sentence` and `since`."""
        self.store = store
        self.shards = max(1, min(os.cpu_count() or 1, MOST_SHARDS, values["tokens"] // TOKENS_FOR_A_SHARD))
        self.values = {**values, "shards": self.shards, "corpus": store.name}

    def run_file(self, file: str, **values: Any) -> None:
        for section in list(files.sections(file))[1:]:
            self.run(f"{file}.{section}", **values)

    def run(self, name: str, **values: Any) -> None:
        """A statement that mentions %(shard)s runs once for each shard, at the same time."""
        began = time.monotonic()
        if self.shards == 1 or "%(shard)s" not in files.statement(name):
            self._execute(self.store, name, {**values, "shard": 0})
        else:
            with ExitStack() as stack:
                stores = [stack.enter_context(self.store.clone()) for _ in range(self.shards)]
                pool = stack.enter_context(ThreadPoolExecutor(self.shards))
                for store in stores:
                    watch_client(store)
                    stack.callback(store.connection.cancel_safe)  # if this thread is interrupted
                running = [
                    pool.submit(self._execute, store, name, {**values, "shard": shard})
                    for shard, store in enumerate(stores)
                ]
                for future in wait(running, return_when=FIRST_EXCEPTION).done:
                    future.result()
        logger.debug("%s %s: %.1f s", name, values.get("space", ""), time.monotonic() - began)

    def _execute(self, store: Store, name: str, values: dict[str, Any]) -> None:
        with store.transaction():
            store.run("store/build.resources", shards=self.shards)
            store.script(name, **(self.values | values))


def watch_client(store: Store) -> None:
    with suppress(DatabaseError):
        store.run("store/build.watch_client")
