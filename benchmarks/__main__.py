"""The benchmark command."""

import importlib
import os
import platform
import random
import sys
from pathlib import Path
from typing import Annotated, Literal

import psutil
import typer
from typer import Argument, Option

from benchmarks.plan import Plan
from benchmarks.results import Result, print_results
from ctxdb.cli.command import show
from ctxdb.errors import CtxdbError, UsageError
from ctxdb.rows import Rows

PARTS = ("ingest", "scale", "build", "questions", "patterns", "startup", "bert", "explorer")  # modules
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def main(
    parts: Annotated[list[str] | None, Argument(help=f"Of {', '.join(PARTS)}; default: all.")] = None,
    corpus: Annotated[
        str | None, Option(help="The corpus to ask, and for `build` to copy. It is only read.")
    ] = None,
    text: Annotated[
        list[Path] | None,
        Option(
            exists=True,
            dir_okay=False,
            help="ingest, scale: JSON Lines (or .xz) with a field `text`; repeatable.",
        ),
    ] = None,
    words: Annotated[
        int | None, Option(min=1000, help="ingest, scale: only so many words of the text.")
    ] = None,
    spacy_words: Annotated[int, Option(min=100, help="ingest: the sample that spaCy parses.")] = 100_000,
    share: Annotated[float, Option(min=0.001, max=1, help="build: this share of the documents.")] = 1,
    gensim_share: Annotated[
        float, Option(min=0.001, max=1, help="build: time gensim on this share, and scale.")
    ] = 1,
    verify: Annotated[
        bool, Option(help="build: compare the extended build with one more full build.")
    ] = True,
    samples: Annotated[int, Option(min=1, help="questions, explorer: words in each band of frequency.")] = 20,
    commands: Annotated[int, Option(min=0, help="questions: how many of them also get a whole command.")] = 2,
    question: Annotated[list[str] | None, Option(help="questions: only this one; repeatable.")] = None,
    repeats: Annotated[int, Option(min=1, help="startup: runs of each command.")] = 20,
    data: Annotated[Path | None, Option(envvar="CTXDB_DATA", help="bert: the gold data's folder.")] = None,
    instances: Annotated[int, Option(min=2, help="bert: how many of LS07 test.")] = 500,
    clients: Annotated[int, Option(min=2, help="explorer: clients at once.")] = 20,
    seconds: Annotated[float, Option(min=0.1, help="explorer: the length of each run.")] = 15,
    seed: Annotated[int | None, Option(help="Draws the words and samples; default: a new one.")] = None,
    format: Literal["table", "json", "csv", "tsv"] = "table",
) -> None:
    """Time ctxdb beside its peers, on the server that CTXDB_URL or CTXDB_HOME names.

    Peak memory is the summed resident memory of the timed processes, without PostgreSQL's.
    """
    options = {name: value for name, value in locals().items() if name in Plan.__annotations__}
    options["seed"] = random.randrange(10**6) if seed is None else seed
    plan = Plan(**options, cores=_cores())
    parts = parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        raise UsageError(f"There is no part {min(unknown)!r}; choose from {', '.join(PARTS)}.")
    memory = psutil.virtual_memory().total / 2**30
    print(f"{platform.platform()}, {plan.cores} cores, {memory:.0f} GiB; --seed {plan.seed}", file=sys.stderr)
    results, failed = Rows(Result), False
    for part in parts:
        found: list[Result] = []
        try:
            found.extend(importlib.import_module(f"benchmarks.{part}").run(plan))
        except CtxdbError as error:
            print(f"{part}: {error}", file=sys.stderr)
            failed = True
        results += found
        if format == "table" and found:
            print_results(part, found)
    if format != "table":
        show(results, format)
    raise typer.Exit(failed)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


if __name__ == "__main__":
    try:
        app(prog_name="python -m benchmarks")
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
