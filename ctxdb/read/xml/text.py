"""An XML element to paragraphs."""

import re
from typing import NamedTuple

from ctxdb.read.cleaning import paragraphs
from ctxdb.read.footnotes import is_mark, without_marks
from ctxdb.read.xml.parsing import Element

_SPACE = re.compile(r"\s+")
_GLUE = "\0"  # stands where no space may be, however the file is indented; XML itself cannot hold it
_GLUED = re.compile(f" ?{_GLUE}[ {_GLUE}]*")
_CLOSING = re.compile(r"[.,;:!?)\]”’]+|n['’]t|['’](?:s|d|m|ll|re|ve)")


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


class ElementNames(NamedTuple):
    """Which elements do what. Any other is a block, unless it stands amid text or within a block of text."""

    blocks: frozenset[str]
    skipped: frozenset[str]
    notes: frozenset[str]  # they follow the text, so that no sentence is cut by one
    spaces: frozenset[str]  # a space stands at each end
    breaks: frozenset[str]


# TEI's names, with those of JATS, DocBook and HTML that agree with them.
COMMON = ElementNames(
    blocks=names(
        "p para simpara paragraph ab head title subtitle h1 h2 h3 h4 h5 h6 li item listitem term "
        "td th cell entry u lg stage dateline salute signed trailer byline"
    ),
    skipped=names(
        "teiHeader fw del rdg figDesc speaker castList desc index indexterm script style "
        "programlisting screen math formula tex-math ref-list listBibl binaryObject"
    ),
    notes=names("note fn footnote figure fig table-wrap"),
    spaces=names("s sentence l lb cb pb gap pause"),
    breaks=names("br"),
)
INLINE = names(
    "a b c choice em emph hi i italic bold mw name pc persName placeName seg span strong sub sup w"
)
_AS_PRINTED = names("sic orig abbr")  # within <choice>, beside the editor's reading


def element_paragraphs(root: Element, vocabulary: ElementNames = COMMON) -> list[str]:
    pieces: list[str] = []
    notes = [root]
    for start in notes:
        # A stack, as Python's is shallow: text, or an element and whether it stands within text.
        waiting: list[str | tuple[Element, bool]] = ["\n\n", (start, False)]
        while waiting:
            item = waiting.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif item[0] is not start and item[0].tag in vocabulary.notes:
                notes.append(item[0])
            elif item[0] is start or not _is_skipped(item[0], vocabulary, pieces):
                waiting += reversed(_content(*item, vocabulary))
    text = _GLUED.sub("", re.sub(" {2,}", " ", "".join(pieces)))
    return paragraphs(without_marks(text))


def has_text(element: Element) -> bool:
    """Of its own, beside that of its children."""
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))


def _content(element: Element, within: bool, vocabulary: ElementNames) -> list[str | tuple[Element, bool]]:
    tag = element.tag
    # A title within a sentence is a book's, and a term a word.
    amid = within and tag in ("title", "term") and has_text(element.getparent())
    block = tag in vocabulary.blocks and not amid
    if tag in vocabulary.breaks:
        before, after = "\n", ""
    elif element.get("break") == "no":
        before, after = _GLUE, ""
    elif tag in vocabulary.spaces:
        before = after = " "
    elif block or not (within or tag in INLINE):
        before = after = "\n\n"
    else:
        before, after = _before_token(element) if tag in ("w", "pc") else "", ""
    if not (within or block or len(element) or tag in INLINE | vocabulary.spaces):
        return [before, element.text or "", after]  # plain text, whose blank lines part its paragraphs
    within = within or block or tag in vocabulary.spaces or tag in INLINE or has_text(element)
    content: list[str | tuple[Element, bool]] = [before, _SPACE.sub(" ", element.text or "")]
    for child in element:
        content += [(child, within), _SPACE.sub(" ", child.tail or "")]
    if tag in ("choice", "subst", "app"):  # their own white space is only layout
        content = [item for item in content if item != " "]
    return [*content, after]


def _before_token(token: Element) -> str:
    """Tokens may stand each on a line, or with nothing between them."""
    previous = token.getprevious()
    glued = previous is not None and previous.get("join") in ("right", "both")
    if glued or token.get("join") in ("left", "both") or _CLOSING.fullmatch((token.text or "").strip()):
        return _GLUE
    return " " if previous is not None and previous.tag in ("w", "pc") and not previous.tail else ""


def _is_skipped(element: Element, vocabulary: ElementNames, before: list[str]) -> bool:
    tag = element.tag
    if tag in vocabulary.skipped or (tag in _AS_PRINTED and element.getparent().tag == "choice"):
        return True
    if tag == "label" and element.getparent().tag in vocabulary.notes:
        return True
    if tag in ("ref", "xref") and (element.get("type") or element.get("ref-type")) in ("fn", "noteAnchor"):
        return True
    raised = tag == "sup" or (tag == "hi" and element.get("rend", "").startswith("sup"))
    return raised and is_mark("".join(element.itertext()), "".join(before[-4:]))
