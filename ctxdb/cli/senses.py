"""The commands for induced senses and for phrases."""

import textwrap
from typing import Annotated, Literal

from typer import Argument, Option

from ctxdb.cli.command import command
from ctxdb.cli.options import At, Other, Pos, Seed, Sentence, Top, Word
from ctxdb.cli.table import one_line, styled, terminal_width
from ctxdb.meaning.exemplars.senses import Sense
from ctxdb.rows import Rows

Phrase = Annotated[str, Argument(metavar="PHRASE", help="Two words in quotes, in any inflection.")]
Kind = Annotated[
    Literal["noun-noun", "adjective-noun", "verb-object"] | None,
    Option(help="How the words are linked; by default, as they mostly are in the corpus."),
]


def _print_senses(rows: Rows[Sense]) -> None:
    width = terminal_width()

    def indented(text: str) -> str:
        return (
            textwrap.fill(text, width, initial_indent="  ", subsequent_indent="    ")
            if width
            else f"  {text}"
        )

    for number, row in enumerate(rows):
        heading = f"Sense {row.sense}: {row.size:,} sentence{'s' * (row.size != 1)} ({row.share:.0%})"
        heading += "" if row.score is None else f", score {one_line(row.score)}"
        print("\n" * bool(number) + styled(heading, bold=True))
        if row.words:
            print(styled(indented(one_line(", ".join(row.words))), fg="cyan"))
        for example in row.examples:
            print(indented(f"- {one_line(example)}"))


@command(
    "senses bank",
    'senses cell --sentence "The guard locked him in a cell."',
    "senses charge --pos verb --method paper",
    batch=True,
    layout=_print_senses,
)
def senses(
    word: Word,
    pos: Pos = None,
    method: Annotated[
        Literal["contexts", "paper"],
        Option(help="Cluster dense contexts, or the paper's graph of sentences."),
    ] = "contexts",
    sentence: Sentence = None,
    at: At = None,
    seed: Seed = 0,
    top: Top = None,
) -> None:
    """The senses of a word, induced from this corpus; with --sentence, ranked for that use."""


@command(
    'phrase "house hunting"',
    'phrase "use the knowledge" "exercise influence"',
    'phrase "tax charge" "interest rate" --prototype dynamic --compose mult --percent 2',
    batch=True,
)
def phrase(
    phrase: Phrase,
    other: Other = None,
    kind: Kind = None,
    prototype: Annotated[
        Literal["blend", "static", "multi", "guided", "dynamic", "observed"] | None,
        Option(help="blend, the default, or one of the paper's five."),
    ] = None,
    compose: Annotated[
        Literal["add", "mult"] | None, Option(help="How to join the paper's prototypes; default: mult.")
    ] = None,
    percent: Annotated[
        float | None, Option(metavar="N", help="For dynamic: the share of a word's sentences; default: 20.")
    ] = None,
    clusters: Annotated[
        int | None,
        Option(metavar="N", help="For multi and guided: the N largest senses, 0 for all; default: 5."),
    ] = None,
    top: Top = None,
) -> None:
    """The words nearest to a two-word phrase, or the similarity of two phrases."""


@command('compositionality "climate change"', 'compositionality "ivory tower"', batch=True)
def compositionality(phrase: Phrase, kind: Kind = None) -> None:
    """How literal a compound is, as a whole and in each word; higher is more literal."""
