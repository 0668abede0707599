"""Options that several commands share, declared once."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

_GENERAL, _CONTEXT = "Database and output", "Context"


def general(
    db: Annotated[
        str | None,
        Option(metavar="URL", help="Your own PostgreSQL 15+ (or CTXDB_URL).", rich_help_panel=_GENERAL),
    ] = None,
    corpus: Annotated[
        str | None,
        Option(metavar="NAME", help="The corpus (or CTXDB_CORPUS); default: main.", rich_help_panel=_GENERAL),
    ] = None,
    format: Annotated[
        Literal["table", "json", "csv", "tsv"],
        Option(help="How to write the rows.", rich_help_panel=_GENERAL),
    ] = "table",
) -> None:
    """Of every command."""


def batched(
    batch: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            allow_dash=True,
            help="Answer each line of a JSON Lines file (- is standard input) with a line of JSON.",
            rich_help_panel=_GENERAL,
        ),
    ] = None,
) -> None:
    """Of the questions."""


Where = Annotated[
    list[str] | None,
    Option(metavar="FIELD=VALUE", help="Only these documents: year=2020, year=2019..2021, year>=2020."),
]
Seed = Annotated[int, Option(min=0, help="Seeds whatever is random.")]
