"""Web pages: the prose, without scripts, code listings and navigation."""

import io
import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ctxdb.read.cleaning import mend, paragraphs
from ctxdb.read.decoding import declared_encoding, whole_text
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin

_FURNITURE = ", ".join(
    (
        "script, style, noscript, template, svg, math, iframe, object, canvas, select, button, textarea",
        "nav, aside, dialog, rt, [hidden], [aria-hidden=true]",
        "[style*='display:none'], [style*='display: none']",
        "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search]",
        "footer, header:not(article *, main *, section *)",
        "#nav, #navigation, #menu, #sidebar, #footer, .nav, .navbar, .navigation, .menu, .sidebar, .footer",
        ".breadcrumb, .breadcrumbs, .toc, #toc, .headerlink, .mw-editsection",
        "pre > code, .highlight pre, sup > a, sup.reference, a[epub\\:type~=noteref]",
        "a[href^='#footnote-ref'], a[href^='#endnote-ref']",
    )
)
_BLOCK = re.compile(
    "address|article|blockquote|caption|center|d[dlt]|details|div|fieldset|fig.*|form|h[1-6r]|header|li|main|"
    "[ou]l|p|pre|section|summary|table|t[dhr]"
)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_WRAPPED_WORD = re.compile(r"(?<=\w[-\xad])[ \t]*\n\s*")
# XHTML may close any element in its opening tag; to an HTML parser, <script/> swallows the page.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z]+)(\s[^<>]*)?/>")


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> list[Document | Problem]:
    page = parse(stream, options.encoding)
    title = page.css_first("head > title")
    name = " ".join(mend(title.text()).split()) if title else ""
    return origin.whole(prose(page), metadata={"title": name} if name else None)


def parse(stream: io.BufferedReader, encoding: str | None) -> LexborHTMLParser:
    encoding = encoding or declared_encoding(stream)
    return LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", whole_text(stream, encoding)))


def prose(page: LexborHTMLParser) -> list[str]:
    """The paragraphs of the page's main part."""
    mains = page.css("main:not([hidden]), [role=main]:not(main, main *)")
    root = mains[0] if len(mains) == 1 else page.body
    if root is None:
        return []
    furniture = {node.mem_id for node in root.css(_FURNITURE)} - {root.mem_id}
    pieces: list[str] = []
    waiting: list[LexborNode | str] = [root]  # a stack, as pages nest deeper than Python recurses
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.tag == "-text":
            lines = _WRAPPED_WORD.split(node.text_content or "")
            pieces.append("\n".join(_SPACE.sub(" ", line) for line in lines))
        elif node.tag == "br":
            pieces.append("\n")
        elif node.mem_id not in furniture:
            if _BLOCK.fullmatch(node.tag or ""):
                pieces.append("\n\n")
                waiting.append("\n\n")
            if node.tag == "pre" and not node.css_first("code"):
                pieces.append(node.text())
            else:
                waiting += reversed(list(node.iter(include_text=True)))
    return paragraphs(re.sub(" {2,}", " ", "".join(pieces)))
