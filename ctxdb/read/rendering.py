"""An HTML tree to the paragraphs that a browser would show, without listings and footnote marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from ctxdb.read.cleaning import paragraphs
from ctxdb.read.footnotes import is_mark, without_marks

NOT_PROSE = ", ".join(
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


class Block(NamedTuple):
    element: LexborNode  # the innermost that is a block
    paragraphs: list[str]
    linked: bool  # all its words are links


def rendered(root: LexborNode | None) -> list[str]:
    return [text for block in blocks(root) for text in block.paragraphs] if root else []


def blocks(root: LexborNode) -> Iterator[Block]:
    """The stretches of text between the edges of block elements."""
    skipped = {node.mem_id for node in root.css(NOT_PROSE)}
    pieces: list[str] = []
    unlinked = False
    # A stack, as pages nest deeper than Python recurses: a node or a block's end, its block, in a link.
    waiting: list[tuple[LexborNode | None, LexborNode, bool]] = [(None, root, False), (root, root, False)]
    while waiting:
        node, block, in_link = waiting.pop()
        if node is None or BLOCK.fullmatch(node.tag or ""):
            if found := paragraphs(without_marks(re.sub(" {2,}", " ", "".join(pieces)))):
                yield Block(block, found, not unlinked)
            pieces, unlinked = [], False
            if node is None:
                continue
            block = node
            waiting.append((None, block, in_link))
        if node.tag == "-text":
            text = node.text_content or ""
            unlinked = unlinked or (not in_link and any(map(str.isalpha, text)))
            pieces.append("\n".join(_SPACE.sub(" ", line) for line in _WRAPPED_WORD.split(text)))
        elif node.tag == "br":
            pieces.append("\n")
        elif node.mem_id in skipped or _is_footnote_mark(node, pieces):
            continue
        elif node.tag == "pre" and not node.css_first("code"):
            pieces.append(node.text())
            unlinked = True
        else:
            in_link = in_link or (node.tag == "a" and "href" in node.attributes)
            waiting += ((child, block, in_link) for child in reversed(list(node.iter(include_text=True))))


def remove(nodes: list[LexborNode]) -> None:
    for node in {node.mem_id: node for node in nodes if node.tag != "body"}.values():
        node.decompose(recursive=False)  # which takes it out with all that it holds, and frees nothing


def _is_footnote_mark(node: LexborNode, before: list[str]) -> bool:
    if node.tag == "sup":
        linked = node.css_first("a[href]") is not None or (node.parent is not None and node.parent.tag == "a")
        return is_mark(node.text(), "" if linked else "".join(before[-3:]))
    if node.tag == "a" and "#" in (node.attributes.get("href") or ""):
        return _LINKED_MARK.fullmatch(node.text()) is not None
    return False
