"""An HTML tree to the paragraphs that a browser would show, without listings and footnote marks."""

import re
from collections.abc import Collection

from selectolax.lexbor import LexborNode

from ctxdb.read.cleaning import paragraphs
from ctxdb.read.footnotes import is_mark

_NOT_PROSE = ", ".join(
    (
        "head, script, style, template, svg, math, iframe, object, canvas, audio, video, select, textarea",
        "rt, rp, pre > code, .highlight pre, pre.programlisting, pre.literal-block, .headerlink",
        "sup.reference, a[epub\\:type~=noteref], [role=doc-noteref], [role=doc-backlink], .mw-editsection",
        ".footnote-reference, .footnote-ref, .footnote-backref, .fnanchor, .pagenum",
        "a[href^='#footnote-ref'], a[href^='#endnote-ref']",
    )
)
BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|fig(?:ure|caption)|"
    "footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_WRAPPED_WORD = re.compile(r"(?<=\w[-\xad])[ \t]*\n\s*")
_LINKED_MARK = re.compile(r"\s*(?:\[\w{1,3}\]|\[note \d+\]|[*†‡↩\ufe0e]+)\s*")


def rendered(root: LexborNode, without: Collection[int] = ()) -> list[str]:
    """`without` holds the `mem_id` of more elements to leave out."""
    skipped = {*without, *(node.mem_id for node in root.css(_NOT_PROSE))} - {root.mem_id}
    pieces = [""]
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
        elif node.mem_id not in skipped and not _is_footnote_mark(node, pieces):
            if BLOCK.fullmatch(node.tag or ""):
                pieces.append("\n\n")
                waiting.append("\n\n")
            if node.tag == "pre" and not node.css_first("code"):
                pieces.append(node.text())
            else:
                waiting += reversed(list(node.iter(include_text=True)))
    return paragraphs(re.sub(" {2,}", " ", "".join(pieces)))


def _is_footnote_mark(node: LexborNode, before: list[str]) -> bool:
    if node.tag == "sup":
        linked = node.css_first("a[href]") is not None or (node.parent is not None and node.parent.tag == "a")
        return is_mark(node.text(), "" if linked else "".join(before[-3:]))
    if node.tag == "a" and "#" in (node.attributes.get("href") or ""):
        return _LINKED_MARK.fullmatch(node.text()) is not None
    return False
