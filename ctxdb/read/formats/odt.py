"""OpenDocument text: body, tables, frames and footnotes, with tracked changes accepted."""

import io
import re
from zipfile import ZipFile

from ctxdb.errors import InputError
from ctxdb.read.containers import whole_file
from ctxdb.read.decoding import buffered
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.metadata import header
from ctxdb.read.origin import Origin
from ctxdb.read.xml.parsing import first_text, whole_tree
from ctxdb.read.xml.text import ElementNames, element_paragraphs, names

_VOCABULARY = ElementNames(
    blocks=names("p h"),
    skipped=names(
        "annotation binary-data desc forms note-citation ruby-text table-of-content title tracked-changes"
    ),
    notes=names("note frame"),
    spaces=names("s tab"),
    breaks=names("line-break"),
)
_RAISED = re.compile("super|[1-9]")  # or by a percentage
_HEADER = {
    "title": ("meta/title",),
    "author": ("meta/initial-creator", "meta/creator"),
    "date": ("meta/creation-date", "meta/date"),
    "language": ("meta/language",),
}


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    if not stream.peek(2).startswith(b"PK"):  # .fodt has it all in one XML file
        content = meta = whole_tree(stream, options.encoding)
    else:
        with whole_file(stream) as file, ZipFile(file) as package:
            members = package.namelist()
            manifest = "META-INF/manifest.xml"
            if manifest in members and b"encryption-data" in package.read(manifest):
                raise InputError("it is locked with a password. Save a copy without one.")
            content = whole_tree(buffered(package.open("content.xml")), None)
            meta = whole_tree(buffered(package.open("meta.xml")), None) if "meta.xml" in members else content
    body = content.find(".//body/text")
    if body is None:
        raise InputError("it is not an OpenDocument text. Give it the suffix of its real format.")
    styles = content.iterfind(".//style/text-properties[@text-position]")
    raised = {style.getparent().get("name") for style in styles if _RAISED.match(style.get("text-position"))}
    for span in body.iter("span"):
        if span.get("style-name") in raised:
            span.tag = "sup"
    metadata = header({name: first_text(meta, *paths) for name, paths in _HEADER.items()})
    return origin.whole(element_paragraphs(body, _VOCABULARY), metadata=metadata)
