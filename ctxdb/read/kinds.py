"""Which format a file is in. Each kind is read by the module of its name in `formats`."""

import re
from pathlib import PurePosixPath

_SUFFIXES = {
    "text": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "word": ".docx .docm",
    "epub": ".epub",
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "excel": ".xlsx .xlsm .xlsb .xls .ods",
    "conllu": ".conllu .conll .conllx",
    "vertical": ".vert .vrt",
}
KINDS = tuple(_SUFFIXES)
KIND_OF_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")
ARCHIVES = (".zip", ".tar", ".tgz", ".txz", ".tbz2")

_OPENINGS = {
    "jsonl": re.compile(r'\s*\{\s*"'),
    "json": re.compile(r'\s*\[\s*\{\s*"'),
    "conllu": re.compile(r"\s*(?:#.*\n\s*)*+[\d.-]+(?:\t[^\t\n]*){9}"),
    "html": re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE),
    "vertical": re.compile(r"\s*(?:<[^\n]*>[ \t]*\n\s*)++(?:[^\t\n]+\t[^\n]+\n|\S+\n\S+\n)"),
}


def suffix_of(name: str) -> str:
    """The suffix that tells the format: ".jsonl" for "A.JSONL.gz"; "" where a dot only starts a number."""
    path = PurePosixPath(name.lower())
    while path.suffix in COMPRESSIONS:
        path = path.with_suffix("")
    return "" if path.suffix[1:].isdigit() else path.suffix


def is_known(suffix: str) -> bool:
    return not suffix or suffix in KIND_OF_SUFFIX or suffix in ARCHIVES


def is_litter(name: str) -> bool:
    """Hidden files and folders, Office's lock files and the Finder's resource forks."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def kind_of_opening(text: str) -> str:
    return next((kind for kind, opening in _OPENINGS.items() if opening.match(text)), "text")
