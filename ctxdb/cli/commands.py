"""Every command, and what a few of them do otherwise in a shell than in Python."""

import sys
from typing import Any

import typer

from ctxdb.cli import embedded
from ctxdb.cli.command import add
from ctxdb.corpus import COMMANDS, Corpus
from ctxdb.errors import UsageError
from ctxdb.manage.sql import psql
from ctxdb.output import write_delimited
from ctxdb.parameters import About, Parameter
from ctxdb.rows import Record, Rows

NO_ROWS = ("contextualize", "complete")  # a vector, and the explorer's suggestions
DELIMITERS = {"csv": ",", "tsv": "\t"}
YES = Parameter("yes", bool, (), False, False, False, About("Do not ask.", aliases=("-y",)))


def _confirm(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if not (reply := sys.stdin.readline()):
        raise UsageError("Nobody answered, so nothing was removed; --yes goes ahead without asking.")
    return reply.strip().lower() in ("y", "yes")


def _remove(corpus: Corpus, format: str, yes: bool, documents: Any, where: Any) -> Rows[Any]:
    everything = not documents and not where
    return corpus.remove(documents, where=where, everything=everything, confirm=None if yes else _confirm)


def _sql(corpus: Corpus, format: str, query: str | None, write: bool) -> Rows[Record]:
    if query is None:
        raise typer.Exit(min(abs(psql(corpus.store, write=write)), 1))
    return corpus.sql(sys.stdin.read() if query == "-" else query, write=write)


def _export(corpus: Corpus, format: str, file: str | None, **options: Any) -> Rows[Any]:
    if file not in (None, "-"):
        return corpus.export(file=file, **options)
    corpus.export(format=None if format == "table" else format, **options)  # the export is the result
    raise typer.Exit


def _examples(corpus: Corpus, format: str, **options: Any) -> Rows[Any]:
    """Millions of lines take no more memory than a few, as CSV or TSV."""
    if format not in DELIMITERS:
        return corpus.examples(**options)
    written = False

    def write(rows: Rows[Any]) -> None:
        nonlocal written
        values = ((row if isinstance(row, dict) else vars(row)).values() for row in rows)
        write_delimited(sys.stdout, () if written else rows.columns, values, DELIMITERS[format])
        written = True

    write(corpus.examples(**options, write=write))  # the header, if there was no line
    raise typer.Exit


def _serve(corpus: Corpus, format: str, **options: Any) -> Rows[Record]:
    corpus.serve(**options)
    raise typer.Exit


_OTHERWISE: dict[str, dict[str, Any]] = {
    "ingest": {"failed": lambda rows: rows[0].skipped + rows[0].changed > 0},
    "remove": {"call": _remove, "extra": [YES]},
    "sql": {"call": _sql},
    "examples": {"call": _examples},
    "export": {"call": _export},
    "serve": {"call": _serve},
}

for command in sorted(COMMANDS.values(), key=lambda command: command.panel):
    if command.name not in NO_ROWS:
        add(command, **_OTHERWISE.get(command.name, {}))
add(vars(embedded.db)["command"], call=embedded.call, layout=embedded.layout)
