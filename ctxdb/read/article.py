"""The main text of a web page.

trafilatura chooses among the page's blocks. The words are still ours, as it breaks lines at inline tags and
keeps footnote marks, and so is the last say, as it is made for articles and fails on other pages.
"""

import re
import warnings
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ctxdb.read.cleaning import mend
from ctxdb.read.prose import is_sentences
from ctxdb.read.rendering import NOT_PROSE, Block, blocks, remove

_NOTICES = (
    "dialog, [role=dialog], [role=alertdialog], .modal, "
    "[class*=cookie-], [id*=cookie-]:not(section, .section)"
)
_FURNITURE = ", ".join(
    (
        "nav, aside:not([class*=footnote]), noscript, button, footer",
        "header:not(article *, main *, section *)",
        "[hidden], [style*='display:none'], [style*='display: none'], .sr-only, .visually-hidden",
        "[aria-hidden=true]:not(:has(p, h1, article))",  # a page has it too, while a dialog is open
        "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search]",
        ":is(#nav, #navigation, #menu, #sidebar, #footer):not(section, .section, h2, h3)",
        ".nav, .navbar, .navigation, .menu, .sidebar, .footer",
        ".breadcrumb, .breadcrumbs, .toc, #toc, .navheader, .navfooter, .related, .share, .newsletter",
    )
)
# The share of a page's text from which one of these is the page itself; less will do if it has the title.
_NOTICE_SHARE, _FURNITURE_SHARE, _TITLED_SHARE = 0.95, 0.6, 0.3
_ARTICLE = 250  # characters; below this, trafilatura itself takes its result for a failure
_ARTICLE_SHARE = 0.2  # of the page's sentences; with less, it has found a box and missed the text
_DEPTH = 6  # ancestors that tell a block's place in the page's design


def main_text(page: LexborHTMLParser) -> list[str]:
    if page.body is None:
        return []
    remove(page.body.css(NOT_PROSE))
    remove(_minor(page.body, _NOTICES, _NOTICE_SHARE))
    remove(_minor(page.body, _FURNITURE, _FURNITURE_SHARE))
    mains = page.css("main, [role=main]:not(main, main *)")
    own = len(mains) == 1 and _size(mains[0]) >= _ARTICLE_SHARE * _size(page.body)
    found = list(blocks(mains[0] if own else page.body))
    unlinked = [block for block in found if not block.linked or _is_prose(block) or block.element.tag == "h1"]
    chosen = _length(found) >= _ARTICLE and _article(found, page)
    return [text for block in chosen or unlinked or found for text in block.paragraphs]


def _minor(body: LexborNode, selector: str, share: float) -> list[LexborNode]:
    whole = max(_size(body), 1)
    return [
        node
        for node in body.css(selector)
        if _size(node) / whole < (_TITLED_SHARE if node.css_first("h1, main") else share)
    ]


def _size(node: LexborNode) -> int:
    """Characters outside links."""
    return len(node.text(strip=True)) - sum(len(link.text(strip=True)) for link in node.css("a[href]"))


def _article(found: list[Block], page: LexborHTMLParser) -> list[Block]:
    """The blocks that trafilatura takes, their likes and the prose between them; none if it fails."""
    with warnings.catch_warnings(action="ignore"):  # about its means to download, which we do not use
        import trafilatura

    lines = [
        _words(line) for line in (trafilatura.extract(page.html, include_comments=False) or "").split("\n")
    ]
    words = [word for line in lines for word in line]
    pairs, single = set(pairwise(words)), set(words)

    def is_taken(block: Block) -> bool:
        own = _words(" ".join(block.paragraphs))
        if len(own) < 2:
            return single.issuperset(own) and not block.linked
        return 3 * sum(pair in pairs for pair in pairwise(own)) >= 2 * (len(own) - 1)

    taken = list(map(is_taken, found))
    core = [at for at, block in enumerate(found) if taken[at] and _is_prose(block)]
    # It stops at the first of several posts or chapters, which all have the same place in the design.
    places = {_place(found[at]) for at in core}

    def belongs(at: int, block: Block) -> bool:
        if taken[at] or block.element.tag == "h1":
            return True
        amid = bool(core) and core[0] < at < core[-1] and _is_prose(block)
        return not block.linked and (amid or _place(block) in places)

    article = [block for at, block in enumerate(found) if belongs(at, block)]
    sentences, all_sentences = (_length(list(filter(_is_prose, some))) for some in (article, found))
    return article if _length(article) >= _ARTICLE and sentences >= _ARTICLE_SHARE * all_sentences else []


def _place(block: Block) -> tuple[str, ...]:
    place: list[str] = []
    node: LexborNode | None = block.element
    while node is not None and len(place) < _DEPTH:
        place.append(f"{node.tag}.{(node.attributes.get('class') or '').partition(' ')[0]}")
        node = node.parent
    return tuple(place)


def _is_prose(block: Block) -> bool:
    return any(map(is_sentences, block.paragraphs))


def _length(found: list[Block]) -> int:
    return sum(len(text) for block in found for text in block.paragraphs)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", mend(text))
