"""Options that several commands share, declared once."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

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


def _context(meaning: str, metavar: str = "WORD") -> object:
    return Option(metavar=metavar, help=meaning, rich_help_panel=_CONTEXT)


def context(
    obj: Annotated[list[str] | None, _context("Its object.")] = None,
    subj: Annotated[list[str] | None, _context("Its subject.")] = None,
    mod: Annotated[list[str] | None, _context("An adjective that modifies it.")] = None,
    obj_of: Annotated[list[str] | None, _context("The verb whose object it is.")] = None,
    subj_of: Annotated[list[str] | None, _context("The verb whose subject it is.")] = None,
    mod_of: Annotated[list[str] | None, _context("The noun that it modifies.")] = None,
    context: Annotated[list[str] | None, _context("Any relation: pp_with:fraud.", "RELATION:WORD")] = None,
) -> None:
    """Each may be repeated."""


Word = Annotated[str, Argument(metavar="WORD", help="In any case or inflection.")]
Other = Annotated[str | None, Argument(metavar="[OTHER]", help="Another, to compare it with.")]
Pos = Annotated[str | None, Option(metavar="n|v|a|r", help="Its part of speech: noun, verb, adj, adv.")]
OtherPos = Annotated[str | None, Option(metavar="n|v|a|r", help="The other word's part of speech.")]
Top = Annotated[int | None, Option(min=1, metavar="N", help="How many rows.")]
Sentence = Annotated[str | None, _context("A text that holds the word.", "TEXT")]
At = Annotated[int | None, _context("The word's character offset in it, from 0.", "OFFSET")]
Where = Annotated[
    list[str] | None,
    Option(metavar="FIELD=VALUE", help="Only these documents: year=2020, year=2019..2021, year>=2020."),
]
Seed = Annotated[int, Option(min=0, help="Seeds whatever is random.")]
