"""`export`: which writer, which format, and where to."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal, NamedTuple

from ctxdb.core import dense
from ctxdb.core.part import Where
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.export import conllu, synonyms, tables, vectors
from ctxdb.export.request import Request
from ctxdb.export.streams import COMPRESSIONS, new_file, standard_output
from ctxdb.parameters import About, command
from ctxdb.rows import Rows


class Kind(NamedTuple):
    write: Callable[[Store, BinaryIO, Request], int]
    formats: tuple[str, ...]  # the first is the default
    options: tuple[str, ...]


KINDS = {
    "vectors": Kind(vectors.write, ("word2vec", "bin", "npz"), ("space", "bare", "min_count")),
    "triples": Kind(tables.write_triples, tables.FORMATS, ("min_count",)),
    "thesaurus": Kind(tables.write_thesaurus, tables.FORMATS, ("min_count", "top")),
    "synonyms": Kind(synonyms.write, ("solr",), ("min_count", "top")),
    "conllu": Kind(conllu.write, ("conllu",), ("where",)),
}
# These promise a format; any other suffix, such as .txt, leaves the choice to the kind.
_SUFFIXES = {"vec": "word2vec", "ndjson": "jsonl", "tab": "tsv", "conll": "conllu"}
_SUFFIXES |= {name: name for kind in KINDS.values() for name in kind.formats}
_SUFFIXES |= {name: name for name in ("xlsx", "xls", "ods", "parquet", "npy", "zip", "tar", "tgz", "zst")}


@dataclass(frozen=True)
class Exported:
    kind: str
    file: str
    format: str
    rows: int  # words, lines of a table, rules or sentences


@command(
    "export vectors vectors.txt",
    "export triples triples.csv.gz --min-count 3",
    "export synonyms synonyms.txt",
    "export conllu --where year=2020 > 2020.conllu",
    panel="Research and exchange",
)
def export(
    store: Store,
    /,
    kind: Annotated[
        Literal["vectors", "triples", "thesaurus", "synonyms", "conllu"], About("What to write.")
    ],
    file: Annotated[
        str | PathLike[str] | None,
        About(
            "Its suffix gives the format: .txt, .bin or .npz for vectors; .tsv, .csv, .json or .jsonl "
            "for tables; add .gz, .bz2 or .xz to compress. Default: standard output.",
            "FILE",
        ),
    ] = None,
    *,
    format: str | None = None,
    overwrite: Annotated[bool, About("Replace the file if it exists.")] = False,
    space: Annotated[
        dense.Kind | None, About("Vectors for likeness (the default) or for relatedness.")
    ] = None,
    bare: Annotated[bool, About("Key a vector by tax, not tax/n.")] = False,
    min_count: Annotated[int | None, About("Leave out rarer words or triples.", "N", least=1)] = None,
    top: Annotated[int | None, About("Neighbours or synonyms of each word.", "N", least=1)] = None,
    where: Where = None,
) -> Rows[Exported]:
    """Write vectors, triples, the thesaurus, Solr synonyms or CoNLL-U for other programs."""
    options = {
        "space": space,
        "bare": bare or None,
        "min_count": min_count,
        "top": top,
        "where": where or None,
    }
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if unused := sorted(given.keys() - KINDS[kind].options):
        users = " and ".join(name for name, each in KINDS.items() if unused[0] in each.options)
        raise UsageError(f"--{unused[0].replace('_', '-')} is for {users}, not for {kind}. Leave it out.")
    path = None if file in (None, "-") else Path(file or "").expanduser()
    request = Request(_format(kind, path, format), **given)
    with new_file(path, overwrite=overwrite) if path else standard_output() as stream:
        count = KINDS[kind].write(store, stream, request)
    return Rows(Exported, [Exported(kind, str(path or "-"), request.format, count)])


def _format(kind: str, path: Path | None, given: str | None) -> str:
    formats = KINDS[kind].formats
    packed = path is not None and path.suffix.lower() in COMPRESSIONS
    suffix = Path(path.stem if packed else path).suffix[1:].lower() if path else ""
    format = given or _SUFFIXES.get(suffix, formats[0])
    if format not in formats:
        suffixes = (
            ", ".join(f".{name}" for name in formats).replace(".word2vec", ".txt").replace(".solr", ".txt")
        )
        raise UsageError(f"Cannot write {kind} as {format}. Name a file that ends in {suffixes}.")
    if format in ("npz", "bin") and path is None:
        raise UsageError(f"The format {format} is not text. Name a file for it.")
    if format == "npz" and packed:
        raise UsageError(f"NumPy would not read {path}. End the name in .npz.")
    return format
