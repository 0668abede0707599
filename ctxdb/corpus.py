"""The Python object: one method for each command."""

import functools
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Annotated, Concatenate, ParamSpec, Self, TypeVar

from ctxdb.db.store import Store
from ctxdb.evaluate.task import Score, Setup
from ctxdb.export.run import export
from ctxdb.manage import demo, growth, removal, status, user_sql
from ctxdb.manage.lemma import lemma
from ctxdb.parameters import About, Command, Seed, Texts, command, listed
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
from ctxdb.rows import Rows
from ctxdb.wording import addressing

File = str | PathLike[str]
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


@command(
    "evaluate",
    "evaluate ls07 --fetch --method none --method strict --method similarity",
    "evaluate ls07 --learning-curve --plot ls07.png",
    panel="Research and exchange",
)
def evaluate(
    store: Store,
    /,
    tasks: Annotated[
        Texts,
        About(
            "ls07, coinco, phrases, wsd-coarse, wsd, senses, similarity, compositionality, wic, thesaurus. "
            "Default: all whose files are there.",
            "TASK",
        ),
    ] = (),
    *,
    data: Annotated[File | None, About("The gold data (or CTXDB_DATA).", "DIR")] = None,
    fetch: Annotated[bool, About("Download the gold data first.")] = False,
    method: Annotated[Texts, About("Only these methods.", "NAME")] = (),
    split: Annotated[Texts, About("Only these parts, such as test.", "NAME")] = (),
    learning_curve: Annotated[bool, About("GAP on samples of the sentences.")] = False,
    plot: Annotated[File | None, About("Draw the curves of ls07 and coinco.", "FILE")] = None,
    predictions: Annotated[File | None, About("Write each instance's ranking.", "FILE")] = None,
    score: Annotated[File | None, About("Score another model's predictions.", "FILE")] = None,
    seed: Seed = 0,
) -> Rows[Score]:
    """Score the corpus's answers on gold data, beside the published figures."""
    from ctxdb.evaluate.runner import data_folder, run_tasks  # the tasks call a Corpus in turn

    written, scored, picture = (Path(file) if file else None for file in (predictions, score, plot))
    setup = Setup(data_folder(data), seed, tuple(listed(method)), tuple(listed(split)), written, scored)
    return run_tasks(
        Corpus(store), listed(tasks), setup, fetch=fetch, learning_curve=learning_curve, picture=picture
    )


@command("serve", "serve --corpus demo --port 8080 --no-browser", panel="Research and exchange")
def serve(
    store: Store,
    /,
    *,
    port: Annotated[int, About("0 takes any free port.", "N", least=0, most=65535)] = 8000,
    browser: Annotated[bool, About("Open it in a browser.")] = True,
) -> None:
    """Explore the corpora in a browser, on this machine only. Ctrl+C stops it.

    The address that it prints holds a token, without which it answers nobody. CTXDB_TOKEN chooses it.
    """
    from ctxdb.web import server  # the explorer calls a Corpus in turn

    server.serve(Corpus(store), port=port, browser=browser)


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
    lemma = _method(lemma)
    demo = _method(demo.demo)
    sql = _method(user_sql.sql)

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
