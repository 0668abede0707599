"""The commands for paraphrases and similarity."""

from typing import Annotated, Literal

from typer import Option

from ctxdb.cli.command import command
from ctxdb.cli.options import At, Pos, Sentence, Top, Word


@command(
    "query charge --obj tax",
    'query bright --sentence "She was a bright student." --explain',
    "query charge --obj battery --candidates levy,recharge,accuse --method similarity",
    batch=True,
    context=True,
)
def query(
    word: Word,
    pos: Pos = None,
    sentence: Sentence = None,
    at: At = None,
    candidates: Annotated[str | None, Option(metavar="A,B,C", help="Rank just these.")] = None,
    method: Annotated[
        Literal["none", "strict", "similarity", "blend"] | None,
        Option(help="blend, the default, or one of the paper's three."),
    ] = None,
    space: Annotated[
        Literal["syntax", "filtered", "window"], Option(help="For the paper's methods.")
    ] = "syntax",
    weight: Annotated[Literal["pmi", "count"], Option(help="For the paper's methods.")] = "pmi",
    explain: Annotated[bool, Option("--explain", help="Show the reasons, and a sentence for each.")] = False,
    top: Top = None,
) -> None:
    """Paraphrases of a word in context, best first."""
