"""The Python object: one method for each command."""

import functools
from collections.abc import Callable
from typing import Concatenate, ParamSpec, Self, TypeVar

from ctxdb.db.store import Store
from ctxdb.manage import growth, removal, status, user_sql
from ctxdb.meaning import paraphrases, words

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def _method(
    function: Callable[Concatenate[Store, Arguments], Answer],
) -> Callable[Concatenate["Corpus", Arguments], Answer]:
    """A function of a store as a method, with the same signature and documentation."""

    @functools.wraps(function)
    def method(self: "Corpus", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        return function(self.store, *arguments, **options)

    return method


class Corpus:
    """One corpus of a database. Use it from one thread at a time."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def name(self) -> str:
        return self.store.name

    ingest = _method(growth.ingest)
    build = _method(growth.build)
    status = _method(status.status)
    remove = _method(removal.remove)
    sql = _method(user_sql.sql)

    query = _method(paraphrases.query)
    complete = _method(words.complete)

    def close(self) -> None:
        """Close the connection. The embedded server stays up, so that the next one is quick."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ctxdb.Corpus {self.name!r}>"


def connect(url: str | None = None, *, corpus: str | None = None) -> Corpus:
    """Open a corpus on the PostgreSQL server at `url`, else at CTXDB_URL, else on the embedded server.

    `corpus` defaults to CTXDB_CORPUS, then to "main"; for reading, to the only corpus if there is just one.
    """
    return Corpus(Store(url, corpus=corpus))
