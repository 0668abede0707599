"""Markdown: the prose as it is rendered, with front matter as metadata."""

import io
import re
from typing import Any

import yaml
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from ctxdb.read.decoding import whole_text
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.formats.html import prose
from ctxdb.read.metadata import jsonable, typed
from ctxdb.read.origin import Origin

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\S.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# With line breaks kept, `paragraphs` can tell wrapped lines from items.
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    metadata, text = _front_matter(whole_text(stream, options.encoding).replace("\0", ""))
    return origin.whole(prose(LexborHTMLParser(_MARKDOWN.render(text))), metadata=metadata)


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The plain values and lists at the top, and the text after them."""
    match = _FRONT_MATTER.match(text)
    try:
        matter = match and yaml.load(match[1], yaml.BaseLoader)  # builds only strings, lists and mappings
    except yaml.YAMLError:
        matter = None
    if not match or not isinstance(matter, dict):
        return {}, text
    metadata: dict[str, Any] = {}
    for key, value in matter.items():
        if isinstance(value, str):
            metadata[key] = typed(value)
        elif isinstance(value, list):
            metadata[key] = [item for item in value if isinstance(item, str)]
    return jsonable(metadata), text[match.end() :]
