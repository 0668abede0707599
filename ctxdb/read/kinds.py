"""Which format a file is in. Each kind is read by the module of its name in `formats`."""

import re
from pathlib import PurePosixPath

_SUFFIXES = {
    "text": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "word": ".docx .docm",
    "odt": ".odt .fodt",
    "rtf": ".rtf",
    "epub": ".epub",
    "xml": ".xml .tei .nxml .rss .atom",
    "subtitles": ".srt .vtt",
    "mail": ".eml .mbox .mbx",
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
# Programs and settings, whose comments can pass for prose.
CODE = re.compile(
    r"\.(?:py|[cm]?js|[jt]sx?|css|c|h|cpp|hpp|cs|java|go|rs|rb|sh|sql|ya?ml|toml|ini|svg|ics|vcf)"
)
COMPRESSIONS = (".gz", ".xz", ".bz2", ".zst")
ARCHIVES = (".zip", ".tar", ".tgz", ".txz", ".tbz2")

# A line of a message may open with "From" too, but goes on to no date.
MBOX_SEPARATOR = re.compile(r"From \S.{0,200} (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{0,20}\d:\d\d")
_MAIL_HEADER = r"(?:(?:[\w-]+:|[ \t]).*\n){0,200}?"
_OPENINGS = {
    "rtf": re.compile(r"\s*\{\\rtf"),
    "subtitles": re.compile(r"\s*(?:WEBVTT\b|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ *-->)"),
    "mail": re.compile(
        rf"\s*+(?:{MBOX_SEPARATOR.pattern}|(?={_MAIL_HEADER}From: .*@){_MAIL_HEADER}(?i:subject|message-id):)"
    ),
    "jsonl": re.compile(r'\s*\{\s*"'),
    "json": re.compile(r'\s*\[\s*\{\s*"'),
    "conllu": re.compile(r"\s*(?:#.*\n\s*)*+[\d.-]+(?:\t[^\t\n]*){9}"),
    "html": re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE),
    "vertical": re.compile(r"\s*(?:<[^\n]*>[ \t]*\n\s*)++(?:[^\t\n<]+\t[^\n<]+\n|[^\s<]+\n\S+\n)"),
    "xml": re.compile(r"\s*<(?:\?xml\s|!DOCTYPE\s|TEI|teiCorpus|rss\s|doc\s+id=|[\w:]+\s+xmlns)"),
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


def kind_of_opening(text: str, otherwise: str) -> str:
    text = text.replace("\r\n", "\n")
    return next((kind for kind, opening in _OPENINGS.items() if opening.match(text)), otherwise)
