"""A few connections to each corpus, lent to one thread at a time."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

import anyio
from starlette.requests import ClientDisconnect, Request

from ctxdb.corpus import Corpus, connect

Answer = TypeVar("Answer")
QUICK_AT_ONCE = 3


class Lane:
    def __init__(self, width: int) -> None:
        self.turns = anyio.Semaphore(width)  # whoever waits here holds neither a thread nor a connection
        self.idle: defaultdict[str, list[Corpus]] = defaultdict(list)


class Pool:
    """Slow questions have a lane of their own, so that they never hold up the rest.

    That lane has one connection to a corpus, whose cache then serves every question about the same senses.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._origin = corpus.store
        names = self._origin.corpora()
        if self._origin.named or not names:
            self._origin.find()
        self.default = corpus.name if corpus.name in names else names[0]
        self._quick, self._slow = Lane(QUICK_AT_ONCE), Lane(1)

    async def run(self, request: Request, work: Callable[[Corpus], Answer], *, slow: bool) -> Answer:
        """Do `work` in a thread, on the corpus that the request names."""
        lane = self._slow if slow else self._quick
        async with lane.turns:
            if await request.is_disconnected():  # the user has typed on
                raise ClientDisconnect
            name = self.chosen(request)
            idle = lane.idle.get(name)
            corpus = idle.pop() if idle else await anyio.to_thread.run_sync(self._open, name)
            try:
                return await anyio.to_thread.run_sync(work, corpus)
            finally:
                lane.idle[name].append(corpus)

    def chosen(self, request: Request) -> str:
        return request.query_params.get("corpus") or self.default

    def _open(self, name: str) -> Corpus:
        with ExitStack() as unless_found:
            corpus = unless_found.enter_context(connect(self._origin.url, corpus=name))
            corpus.store.find()
            unless_found.pop_all()
        return corpus

    def close(self) -> None:
        for lane in (self._quick, self._slow):
            for corpora in lane.idle.values():
                for corpus in corpora:
                    corpus.close()
