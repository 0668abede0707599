"""Every command, and what a few of them do otherwise in a shell than in Python."""

from typing import Any

import typer

from ctxdb.cli.command import add
from ctxdb.corpus import COMMANDS, Corpus
from ctxdb.rows import Record, Rows

NO_ROWS = ("contextualize", "complete")  # a vector, and the explorer's suggestions


def _export(corpus: Corpus, format: str, file: str | None, **options: Any) -> Rows[Any]:
    if file not in (None, "-"):
        return corpus.export(file=file, **options)
    corpus.export(format=None if format == "table" else format, **options)  # the export is the result
    raise typer.Exit


def _serve(corpus: Corpus, format: str, **options: Any) -> Rows[Record]:
    corpus.serve(**options)
    raise typer.Exit


_OTHERWISE: dict[str, dict[str, Any]] = {"export": {"call": _export}, "serve": {"call": _serve}}

for command in COMMANDS.values():
    if command.name not in NO_ROWS:
        add(command, **_OTHERWISE.get(command.name, {}))
