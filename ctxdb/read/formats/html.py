"""Web pages: the main text, and the title."""

import io
import re

from selectolax.lexbor import LexborHTMLParser

from ctxdb.read.article import main_text
from ctxdb.read.decoding import declared_encoding, whole_text
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.metadata import header
from ctxdb.read.origin import Origin

# XHTML may close any element in its opening tag; to an HTML parser, <script/> swallows the page.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z]+)(\s[^<>]*)?/>")


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    page = parse(stream, options.encoding)
    title = page.css_first("head > title")
    return origin.whole(main_text(page), metadata=header({"title": title.text() if title else ""}))


def parse(stream: io.BufferedReader, encoding: str | None) -> LexborHTMLParser:
    text = whole_text(stream, encoding or declared_encoding(stream))
    return LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", text))
