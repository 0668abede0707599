"""The Python object: one method for each command."""

import functools
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from ctxdb.db.store import Store
from ctxdb.evaluate.task import Score, Setup
from ctxdb.export import run as exporting
from ctxdb.manage import demo, growth, removal, status, user_sql
from ctxdb.meaning import paraphrases, thesaurus, vectors, words
from ctxdb.meaning.context import listed
from ctxdb.meaning.exemplars import compositionality, phrases, senses
from ctxdb.meaning.lexicography import examples, keywords, sketch
from ctxdb.meaning.searching import expansion
from ctxdb.meaning.wsd import disambiguation
from ctxdb.rows import Rows

File = str | PathLike[str]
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
    demo = _method(demo.demo)
    sql = _method(user_sql.sql)

    query = _method(paraphrases.query)
    sketch = _method(sketch.sketch)
    examples = _method(examples.examples)
    keywords = _method(keywords.keywords)
    senses = _method(senses.senses)
    phrase = _method(phrases.phrase)
    compositionality = _method(compositionality.compositionality)
    disambiguate = _method(disambiguation.disambiguate)
    similar = _method(thesaurus.similar)
    expand = _method(expansion.expand)
    contextualize = _method(vectors.contextualize)
    export = _method(exporting.export)
    complete = _method(words.complete)

    def evaluate(
        self,
        tasks: str | Sequence[str] = (),
        *,
        data: File | None = None,
        fetch: bool = False,
        method: str | Sequence[str] = (),
        split: str | Sequence[str] = (),
        learning_curve: bool = False,
        plot: File | None = None,
        predictions: File | None = None,
        score: File | None = None,
        seed: int = 0,
    ) -> Rows[Score]:
        """Score this corpus's answers on the gold data in `data`; by default, every task that is there.

        `predictions` gets the rankings of ls07 and coinco; `score` is another model's file of that form.
        """
        from ctxdb.evaluate.runner import data_folder, run_tasks  # the tasks call this object in turn

        written, scored, picture = (Path(file) if file else None for file in (predictions, score, plot))
        setup = Setup(data_folder(data), seed, tuple(listed(method)), tuple(listed(split)), written, scored)
        return run_tasks(
            self, listed(tasks), setup, fetch=fetch, learning_curve=learning_curve, picture=picture
        )

    def serve(self, *, port: int = 8000, browser: bool = True) -> None:
        """Run the web explorer on loopback until interrupted."""
        from ctxdb.web.server import serve  # the explorer calls this object in turn

        serve(self, port=port, browser=browser)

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
