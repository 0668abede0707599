"""Declaring a command: arguments in, the like-named method of `Corpus`, rows out."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args

import typer

from ctxdb.cli import options
from ctxdb.cli.command import app, show
from ctxdb.cli.table import print_rows
from ctxdb.corpus import connect
from ctxdb.errors import UsageError
from ctxdb.rows import Rows

Layout = Callable[[Rows[Any]], None]
Declaration = Callable[..., Any]


def _parameters(*functions: Declaration) -> list[inspect.Parameter]:
    found = (
        parameter for function in functions for parameter in inspect.signature(function).parameters.values()
    )
    return [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in found]


def _optional(parameter: inspect.Parameter) -> inspect.Parameter:
    """A batch file may supply what the command line leaves out."""
    if parameter.default is not parameter.empty:
        return parameter
    kind, *details = get_args(parameter.annotation)
    return parameter.replace(default=None, annotation=Annotated[(kind | None, *details)])


def command(
    *examples: str,
    panel: str = "Ask",
    batch: bool = False,
    context: bool = False,
    layout: Layout = print_rows,
    call: Callable[..., Rows[Any]] | None = None,
    failed: Callable[[Rows[Any]], bool] | None = None,
) -> Callable[[Declaration], Declaration]:
    """The decorated function has no body: it declares the command's name, help and own arguments.

    Those that the user gives go to the like-named method, or to `call(corpus, ...)`.
    `layout` prints the table format; `failed` tells from the rows that the exit status is 1.
    """

    def register(declaration: Declaration) -> Declaration:
        own = _parameters(declaration)

        def run(db: str | None, corpus: str | None, format: str, **given: Any) -> None:
            lines = given.pop("batch", None)
            with connect(db, corpus=corpus) as opened:

                def answer(arguments: dict[str, Any]) -> Rows[Any]:
                    arguments = {name: value for name, value in arguments.items() if value is not None}
                    if missing := [p.name for p in own if p.default is p.empty and p.name not in arguments]:
                        raise UsageError(
                            f"The {missing[0]} is missing; see `ctxdb {declaration.__name__} --help`."
                        )
                    if call:
                        return call(opened, **arguments)
                    return getattr(opened, declaration.__name__)(**arguments)

                if lines is not None:
                    from ctxdb.cli.batch import answer_lines

                    raise typer.Exit(0 if answer_lines(lines, own, given, answer) else 1)
                rows = answer(given)
            show(rows, format, layout)
            if failed and failed(rows):
                raise typer.Exit(1)

        shared = _parameters(options.general, *[options.batched] * batch)
        parameters = [*(map(_optional, own) if batch else own), *shared]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        epilog = "\n\n".join(["Examples:", *(f"ctxdb {example}" for example in examples)])
        app.command(
            declaration.__name__, help=inspect.getdoc(declaration), epilog=epilog, rich_help_panel=panel
        )(run)
        return declaration

    return register
