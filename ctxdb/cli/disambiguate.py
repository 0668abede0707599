"""The command for WordNet's senses."""

from functools import partial
from typing import Annotated, Literal

from typer import Argument, Option

from ctxdb.cli.command import command
from ctxdb.cli.table import print_rows


@command(
    'disambiguate "She sat on the bank of the river and cast her line."',
    'disambiguate "He gave the idea up." --word "give up" --top 3',
    "disambiguate --batch sentences.jsonl",
    batch=True,
    layout=partial(print_rows, without=("start", "synset")),
)
def disambiguate(
    sentence: Annotated[str, Argument(metavar="SENTENCE", help="Or several; the others count as topic.")],
    word: Annotated[
        str | None,
        Option(
            "--word", metavar="WORD", help="Rank this word's senses. Any inflection; may be several words."
        ),
    ] = None,
    at: Annotated[int | None, Option(metavar="OFFSET", help="The word's character offset, from 0.")] = None,
    pos: Annotated[
        str | None, Option(metavar="n|v|a|r", help="The word's part of speech; without a word, only these.")
    ] = None,
    method: Annotated[
        Literal["combined", "topic", "paraphrase", "first"],
        Option(help="All the evidence, the text's topic, the paper's method, or WordNet's first sense."),
    ] = "combined",
    prior: Annotated[bool, Option(help="Use how common WordNet says each sense is.")] = True,
    top: Annotated[int | None, Option(min=1, metavar="N", help="How many senses for each word.")] = None,
) -> None:
    """The WordNet sense of each content word of a sentence."""
