"""The commands for paraphrases and similarity, and the demo."""

import textwrap
from typing import Annotated, Any, Literal

from typer import Option

from ctxdb.cli.command import command
from ctxdb.cli.options import At, Other, OtherPos, Pos, Sentence, Top, Word
from ctxdb.cli.table import one_line, print_rows, styled, terminal_width
from ctxdb.meaning.paraphrases import Explained
from ctxdb.rows import Rows

SMALLEST_SHARE = 0.1  # the table leaves smaller ones out; json has them all

WordNet = Annotated[bool, Option(help="Let blend use WordNet.")]


def _paraphrases(rows: Rows[Any]) -> None:
    if rows.kind is not Explained:
        print_rows(rows, without=["contextualised"])
        return
    for row in rows:
        facts = f"{row.score:.3f}, {row.uses:,} uses, {row.source or 'unknown'}"
        print(styled(one_line(row.word), bold=True), styled(f"({facts})", dim=True))
        shares = [
            f"{name} {share:+.2f}" for name, share in row.shares.items() if abs(share) >= SMALLEST_SHARE
        ]
        for title, text in (
            ("carried by", ", ".join(row.carriers)),
            ("shares", ", ".join(shares)),
            ("example", row.example),
        ):
            if text:
                first = f"  {title:<12}"
                width = terminal_width() or 10_000
                print(
                    textwrap.fill(
                        one_line(text), width, initial_indent=first, subsequent_indent=" " * len(first)
                    )
                )


@command(
    "query charge --obj tax",
    'query bright --sentence "She was a bright student." --explain',
    "query charge --obj battery --candidates levy,recharge,accuse --method similarity",
    batch=True,
    context=True,
    layout=_paraphrases,
)
def query(
    word: Word,
    pos: Pos = None,
    sentence: Sentence = None,
    at: At = None,
    candidates: Annotated[str | None, Option(metavar="A,B,C", help="Rank just these.")] = None,
    method: Annotated[
        Literal["none", "strict", "similarity", "blend"] | None,
        Option(metavar="NAME", help="blend (the default), or the paper's none, strict or similarity."),
    ] = None,
    space: Annotated[
        Literal["syntax", "filtered", "window"],
        Option(metavar="NAME", help="For the paper's methods: syntax, filtered or window."),
    ] = "syntax",
    weight: Annotated[Literal["pmi", "count"], Option(help="For the paper's methods.")] = "pmi",
    wordnet: WordNet = True,
    explain: Annotated[bool, Option("--explain", help="Show the reasons, and a sentence for each.")] = False,
    top: Top = None,
) -> None:
    """Paraphrases of a word in context, best first."""


@command(
    "similar tax",
    "similar tax levy",
    'similar bank --sentence "We sat on the river bank." --other-sentence "The bank raised its rates."',
    batch=True,
)
def similar(
    word: Word,
    other: Other = None,
    pos: Pos = None,
    other_pos: OtherPos = None,
    sentence: Sentence = None,
    other_sentence: Annotated[
        str | None, Option(metavar="TEXT", help="A text with the use to compare.", rich_help_panel="Context")
    ] = None,
    at: At = None,
    other_at: Annotated[
        int | None, Option(metavar="OFFSET", help="That use's offset in it.", rich_help_panel="Context")
    ] = None,
    method: Annotated[Literal["blend", "cosine"], Option(help="cosine is the paper's similarity.")] = "blend",
    wordnet: WordNet = True,
    top: Top = None,
) -> None:
    """The words most like a word, or how alike two words or two uses are."""


@command("demo", panel="Corpora")
def demo() -> None:
    """Build the corpus `demo` from NLTK's collections, and ask it what "charge" means."""
