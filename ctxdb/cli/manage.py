"""The commands that look after a corpus and the server."""

import sys
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from ctxdb.cli.options import Where
from ctxdb.cli.stubs import command
from ctxdb.corpus import Corpus
from ctxdb.db import server
from ctxdb.errors import UsageError
from ctxdb.manage.removal import Removed
from ctxdb.manage.user_sql import psql
from ctxdb.rows import Record, Rows

PANEL = "Corpora"


@command(
    "ingest reports/",
    "ingest answers.csv --text-field answer --corpus survey",
    'ingest --from-query "SELECT id, body, year FROM public.posts" --text-field body',
    panel=PANEL,
    failed=lambda rows: rows[0].skipped + rows[0].changed > 0,
)
def ingest(
    paths: Annotated[
        list[str] | None, Argument(metavar="PATH...", help="Files, folders, archives; - is standard input.")
    ] = None,
    from_query: Annotated[str | None, Option(metavar="SQL", help="Take the rows of this query.")] = None,
    build: Annotated[bool, Option(help="Build afterwards.")] = True,
    replace: Annotated[bool, Option("--replace", help="Replace documents that have changed.")] = False,
    text_field: Annotated[str | None, Option(metavar="NAME", help="The field that holds the text.")] = None,
    id_field: Annotated[str | None, Option(metavar="NAME", help="The field that is a record's key.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Of text files, such as cp1251.")] = None,
    kind: Annotated[str | None, Option(metavar="FORMAT", help="The format, where no name tells it.")] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="A spaCy model; default: en_core_web_sm.")
    ] = None,
    workers: Annotated[int | None, Option(min=1, metavar="N", help="Default: one for each core.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Parse on this Dask cluster.")] = None,
) -> None:
    """Store documents, then build. Running it again stores nothing twice."""


@command("build", "build --space window", "build --preset paper", panel=PANEL)
def build(
    space: Annotated[
        list[str] | None, Option(metavar="filtered|window", help="Build this space too.")
    ] = None,
    preset: Annotated[
        Literal["paper", "default"] | None, Option(help="The published thresholds, or back to the defaults.")
    ] = None,
    min_count: Annotated[int | None, Option(metavar="N", help="Least count of a weight.")] = None,
    min_pmi: Annotated[float | None, Option(metavar="X", help="Least PMI of a weight.")] = None,
    similarity_min_count: Annotated[int | None, Option(metavar="N", help="The same, for neighbours.")] = None,
    similarity_min_pmi: Annotated[float | None, Option(metavar="X", help="The same, for neighbours.")] = None,
    neighbours: Annotated[
        int | None, Option(metavar="N", help="Most neighbours of a word; 0 is all.")
    ] = None,
    distinct_sentences: Annotated[bool | None, Option(help="Count a repeated sentence once.")] = None,
    wordnet: Annotated[bool | None, Option(help="Let blend and similar use WordNet.")] = None,
    full: Annotated[bool, Option("--full", help="Make everything again.")] = False,
) -> None:
    """Bring the derived tables up to date. Thresholds are remembered with the corpus."""


def _remove(corpus: Corpus, yes: bool, documents: Any = None, where: Any = None) -> Rows[Removed]:
    everything = not documents and not where

    def confirm(question: str) -> bool:
        print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
        reply = sys.stdin.readline()
        if not reply:
            raise UsageError("Nobody answered, so nothing was removed; --yes goes ahead without asking.")
        return reply.strip().lower() in ("y", "yes")

    return corpus.remove(documents, where=where, everything=everything, confirm=None if yes else confirm)


@command(
    "remove reports/draft.docx",
    "remove --where year=..2019",
    "remove --corpus demo --yes",
    panel=PANEL,
    call=_remove,
)
def remove(
    documents: Annotated[
        list[str] | None, Argument(metavar="[DOCUMENT]...", help="Names of documents, files or folders.")
    ] = None,
    where: Where = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Remove documents or, with only --corpus NAME, that whole corpus."""


def _sql(corpus: Corpus, write: bool, query: str | None = None) -> Rows[Record]:
    if query is None:
        raise typer.Exit(min(abs(psql(corpus.store, write=write)), 1))
    return corpus.sql(sys.stdin.read() if query == "-" else query, write=write)


@command(
    """sql "SELECT * FROM weights WHERE word = 'tax' ORDER BY pmi DESC LIMIT 5\"""",
    "sql",
    panel=PANEL,
    call=_sql,
)
def sql(
    query: Annotated[str | None, Argument(metavar="[QUERY]", help="Without one, psql opens.")] = None,
    write: Annotated[bool, Option("--write", help="Allow changes.")] = False,
) -> None:
    """Run SQL with the corpus on the search path, read-only unless --write."""


@dataclass(frozen=True)
class Server:
    url: str
    running: bool
    folder: str


def _db(_: Corpus, action: str) -> Rows[Server]:
    if action == "stop":
        server.stop()
    else:
        server.start()
    return Rows(Server, [Server(server.url(), server.running(), str(server.folder()))])


def _server_layout(rows: Rows[Server]) -> None:
    """The bare URL, so that `psql "$(ctxdb db url)"` works."""
    print(rows[0].url if rows[0].running else "The server is stopped.")


@command("db url", "db stop", panel=PANEL, call=_db, layout=_server_layout)
def db(action: Annotated[Literal["start", "stop", "url"], Argument()]) -> None:
    """Start or stop the embedded server, or print its URL. Any command starts it when needed."""
