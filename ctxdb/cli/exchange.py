"""The commands that serve other programs: exports and query expansion."""

from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from ctxdb.cli.command import command
from ctxdb.cli.options import Where
from ctxdb.corpus import Corpus
from ctxdb.export.run import Exported
from ctxdb.rows import Rows


def _export(corpus: Corpus, invocation: typer.Context, file: str = "-", **options: Any) -> Rows[Exported]:
    if file != "-":
        return corpus.export(file=file, **options)
    format = invocation.params["format"]  # the export itself is the command's result
    corpus.export(format=None if format == "table" else format, **options)
    raise typer.Exit


@command(
    "export vectors vectors.txt",
    "export triples triples.csv.gz --min-count 3",
    "export synonyms synonyms.txt",
    "export conllu --where year=2020 > 2020.conllu",
    panel="Research and exchange",
    call=_export,
)
def export(
    invocation: typer.Context,
    kind: Annotated[Literal["vectors", "triples", "thesaurus", "synonyms", "conllu"], Argument()],
    file: Annotated[
        str | None,
        Argument(
            metavar="[FILE]",
            help="Its suffix gives the format: .txt, .bin or .npz for vectors; .tsv, .csv, .json or .jsonl "
            "for tables; add .gz, .bz2 or .xz to compress. Default: standard output.",
        ),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")] = False,
    space: Annotated[
        Literal["syntax", "topic"] | None,
        Option(help="Vectors for likeness (the default) or for relatedness."),
    ] = None,
    bare: Annotated[bool, Option("--bare", help="Key a vector by tax, not tax/n.")] = False,
    min_count: Annotated[
        int | None, Option(min=1, metavar="N", help="Leave out rarer words or triples.")
    ] = None,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="Neighbours or synonyms of each word.")
    ] = None,
    where: Where = None,
) -> None:
    """Write vectors, triples, the thesaurus, Solr synonyms or CoNLL-U for other programs."""


@command('expand "card charge declined"', 'expand "charge phone battery" --top 5 --format json', batch=True)
def expand(
    text: Annotated[str, Argument(metavar="TEXT", help="A keyword query, in quotes.")],
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="Most alternatives for a word; default: 3.")
    ] = None,
    min_weight: Annotated[
        float | None, Option(min=0, max=1, metavar="X", help="Lower it for more alternatives, and worse.")
    ] = None,
) -> None:
    """Weighted alternatives for each word of a search query; none where the corpus is unsure."""
