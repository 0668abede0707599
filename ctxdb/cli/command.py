"""A declared command on the command line: arguments in, its function, rows out."""

import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from ctxdb.cli.layouts import LAYOUTS, Layout
from ctxdb.cli.table import print_rows
from ctxdb.corpus import connect
from ctxdb.output import rows_to_json, write_delimited
from ctxdb.parameters import REQUIRED, About, Command, Parameter
from ctxdb.rows import Rows, as_dict

app = typer.Typer(
    help="Word meaning in context, in PostgreSQL. Try `ctxdb demo`, or `ctxdb ingest FOLDER`.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _general(name: str, help: str, metavar: str | None, choices: tuple[str, ...] = ()) -> Parameter:
    about = About(help, metavar, panel="Database and output")
    return Parameter(name, str, choices, False, choices[0] if choices else None, False, about)


GENERAL = (
    _general("db", "Your own PostgreSQL 15+ (or CTXDB_URL).", "URL"),
    _general("corpus", "The corpus (or CTXDB_CORPUS); default: main.", "NAME"),
    _general("format", "How to write the rows.", None, ("table", "json", "csv", "tsv")),
)
BATCH = _general("batch", "Answer each line of JSON in a file (- is standard input) with one.", "FILE")


def show(rows: Rows[Any], format: str, layout: Layout) -> None:
    if format == "json":
        print(rows_to_json(rows))
    elif format == "table":
        layout(rows)
    else:
        values = (as_dict(row).values() for row in rows)
        write_delimited(sys.stdout, rows.columns, values, "," if format == "csv" else "\t")


def _for_typer(parameter: Parameter) -> inspect.Parameter:
    """None is required there, since a batch may supply it; the command itself says what is missing."""
    about, required = parameter.about, parameter.default is REQUIRED
    default = None if required or parameter.repeated else parameter.default
    described: dict[str, Any] = {"help": about.help, "rich_help_panel": about.panel}
    if parameter.positional:
        details = typer.Argument(metavar=about.metavar, **described)
    else:
        option = parameter.name.replace("_", "-")
        negative = f"/--no-{option}" if parameter.kind is bool and default is not False else ""
        details = typer.Option(f"--{option}{negative}", *about.aliases, metavar=about.metavar, **described)
    annotation = Annotated[parameter.plain_type | None, details]  # type: ignore[name-defined]
    return inspect.Parameter(
        parameter.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _help(command: Command) -> str:
    """Its docstring, for Typer to wrap, without what is about Python."""
    paragraphs = (" ".join(each.split()) for each in command.description.split("\n\n"))
    return "\n\n".join(each for each in paragraphs if not each.startswith("In Python"))


def add(
    command: Command,
    *,
    call: Callable[..., Rows[Any]] | None = None,
    extra: Sequence[Parameter] = (),
    layout: Layout | None = None,
    failed: Callable[[Rows[Any]], bool] | None = None,
) -> None:
    """The arguments go to the like-named method, or to `call(corpus, format, ...)` with the `extra` ones.

    `failed` tells from the rows that the exit status is 1.
    """

    def run(db: str | None, corpus: str | None, format: str, batch: str | None = None, **given: Any) -> None:
        with connect(db, corpus=corpus) as opened:
            if batch is not None:
                from ctxdb.cli.batch import answer_lines

                raise typer.Exit(0 if answer_lines(batch, opened, command, given) else 1)
            rows = call(opened, format, **given) if call else getattr(opened, command.name)(**given)
        show(rows, format, layout or LAYOUTS.get(command.name, print_rows))
        if failed and failed(rows):
            raise typer.Exit(1)

    own = [*command.parameters.values(), *extra, *GENERAL, *[BATCH] * (command.panel == "Ask")]
    parameters = list(map(_for_typer, own))
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    epilog = "\n\n".join(["Examples:", *(f"ctxdb {example}" for example in command.examples)])
    app.command(command.name, help=_help(command), epilog=epilog, rich_help_panel=command.panel)(run)
