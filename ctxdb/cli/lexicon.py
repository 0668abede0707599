"""The lexicographer's commands."""

from typing import Annotated, Literal

from typer import Argument, Option

from ctxdb.cli.command import command
from ctxdb.cli.lexicon_layout import print_examples, print_keywords, print_sketch
from ctxdb.cli.options import Other, OtherPos, Pos, Seed, Where, Word

Sense = Annotated[
    int | None, Option(min=1, metavar="N", help="Only this sense, as `ctxdb senses` numbers it.")
]


def _count(meaning: str) -> object:
    return Option(min=1, metavar="N", help=meaning)


@command(
    "sketch charge --pos verb",
    "sketch strong powerful",
    "sketch cell --where folder=biology --relation mod --top 30",
    batch=True,
    layout=print_sketch,
)
def sketch(
    word: Word,
    other: Other = None,
    pos: Pos = None,
    other_pos: OtherPos = None,
    relation: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only these: obj, pp_with, pattern, phrasal. `all` adds the rare ones."),
    ] = None,
    where: Where = None,
    sense: Sense = None,
    min_count: Annotated[
        int | None, _count("Only collocates seen so often; default: 1 to 4, by frequency.")
    ] = None,
    top: Annotated[int, _count("How many rows for each relation.")] = 10,
) -> None:
    """A word's collocates by relation; with two words, what tells them apart."""


@command(
    "examples charge --obj fee",
    'examples "charged with" --sort right --page 2',
    "examples charge --like accuse --around 1",
    batch=True,
    context=True,
    layout=print_examples,
)
def examples(
    word: Annotated[str, Argument(metavar="WORD", help="In any case or inflection; or a phrase.")],
    pos: Pos = None,
    exact: Annotated[bool, Option("--exact", help="Only this form, not the word's others.")] = False,
    like: Annotated[
        str | None, Option(metavar="WORD", help="Only the uses that belong with this word.")
    ] = None,
    where: Where = None,
    sense: Sense = None,
    sort: Annotated[
        Literal["good", "left", "right", "document", "random"],
        Option(help="Good examples first; by the words on one side; by document; at random."),
    ] = "good",
    seed: Seed = 0,
    around: Annotated[int, Option(min=0, metavar="N", help="Add so many sentences on each side.")] = 0,
    top: Annotated[int, _count("How many rows.")] = 20,
    page: Annotated[int, Option(min=1, metavar="N", help="Which page of --top rows.")] = 1,
    offset: Annotated[int, Option(min=0, metavar="N", help="Skip so many rows.")] = 0,
) -> None:
    """The concordance of a word, a form or a phrase, good examples first."""


@command(
    "keywords --corpus reports --against demo",
    "keywords --where year=2020 --against-where year=2010",
    "keywords cell --where folder=biology",
    batch=True,
    layout=print_keywords,
)
def keywords(
    word: Annotated[str | None, Argument(metavar="[WORD]", help="Compare this word's company.")] = None,
    pos: Pos = None,
    where: Where = None,
    against: Annotated[str | None, Option(metavar="CORPUS", help="The reference; default: the rest.")] = None,
    against_where: Annotated[
        list[str] | None, Option(metavar="FIELD=VALUE", help="Only these documents of the reference.")
    ] = None,
    kind: Annotated[Literal["word", "collocation"] | None, Option(help="Only this kind.")] = None,
    smoothing: Annotated[
        float | None, Option(metavar="N", help="1 favours rare items, 1000 common ones; default: 20.")
    ] = None,
    top: Annotated[int, _count("How many rows in each list.")] = 20,
) -> None:
    """The words and collocations typical of a corpus, or of a part, against another."""
