"""The Python object: one method for each command."""

import functools
from collections.abc import Callable
from typing import Concatenate, ParamSpec, Self, TypeVar

from ctxdb.db.store import Store
from ctxdb.manage.build import build
from ctxdb.manage.demo import demo
from ctxdb.manage.evaluate import evaluate
from ctxdb.manage.export import export
from ctxdb.manage.ingest import ingest
from ctxdb.manage.lemma import lemma
from ctxdb.manage.remove import remove
from ctxdb.manage.serve import serve
from ctxdb.manage.sql import sql
from ctxdb.manage.status import status
from ctxdb.parameters import Command
from ctxdb.questions.collocates import collocates
from ctxdb.questions.complete import complete
from ctxdb.questions.compositionality import compositionality
from ctxdb.questions.contextualize import contextualize
from ctxdb.questions.disambiguate import disambiguate
from ctxdb.questions.examples import examples
from ctxdb.questions.expand import expand
from ctxdb.questions.fields import fields
from ctxdb.questions.frequency import frequency
from ctxdb.questions.keywords import keywords
from ctxdb.questions.phrase import phrase
from ctxdb.questions.query import query
from ctxdb.questions.senses import senses
from ctxdb.questions.similar import similar
from ctxdb.questions.sketch import sketch
from ctxdb.questions.trend import trend
from ctxdb.wording import addressing

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def _method(
    function: Callable[Concatenate[Store, Arguments], Answer],
) -> Callable[Concatenate["Corpus", Arguments], Answer]:
    """A function of a store as a method, with the same signature and documentation."""

    @functools.wraps(function)
    def method(self: "Corpus", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        with addressing("python", unless_known=True):
            return function(self.store, *arguments, **options)

    return method


class Corpus:
    """One corpus of a database. Use it from one thread at a time."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def name(self) -> str:
        return self.store.name

    ingest = _method(ingest)
    build = _method(build)
    status = _method(status)
    remove = _method(remove)
    lemma = _method(lemma)
    demo = _method(demo)
    sql = _method(sql)

    query = _method(query)
    similar = _method(similar)
    sketch = _method(sketch)
    examples = _method(examples)
    keywords = _method(keywords)
    frequency = _method(frequency)
    trend = _method(trend)
    collocates = _method(collocates)
    fields = _method(fields)
    senses = _method(senses)
    phrase = _method(phrase)
    compositionality = _method(compositionality)
    disambiguate = _method(disambiguate)
    expand = _method(expand)
    contextualize = _method(contextualize)
    complete = _method(complete)

    export = _method(export)
    evaluate = _method(evaluate)
    serve = _method(serve)

    def close(self) -> None:
        """Close the connection. The embedded server stays up, so that the next one is quick."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ctxdb.Corpus {self.name!r}>"


COMMANDS: dict[str, Command] = {
    name: method.command for name, method in vars(Corpus).items() if hasattr(method, "command")
}


def connect(url: str | None = None, *, corpus: str | None = None) -> Corpus:
    """Open a corpus on the PostgreSQL server at `url`, else at CTXDB_URL, else on the embedded server.

    `corpus` defaults to CTXDB_CORPUS, then to "main"; for reading, to the only corpus if there is just one.
    """
    return Corpus(Store(url, corpus=corpus))
