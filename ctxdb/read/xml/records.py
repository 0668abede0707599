"""Which elements of an XML file are its records, and their fields."""

from collections import Counter
from typing import Any

from ctxdb.read.metadata import mail_date, typed
from ctxdb.read.xml.parsing import Element
from ctxdb.read.xml.text import INLINE, element_paragraphs, has_text, names

# Parts of one text, however many of them there are.
_PARTS = names(
    "p para simpara paragraph s sentence seg w l lg line u sp speech div div1 div2 sec section sect1 sect2 "
    "chapter part preface appendix act scene stanza list ul ol table body h1 h2 h3 head"
)
_RUNNING = _PARTS | INLINE - {"name"}  # what holds one of these is a text
_RECORDS = names("item entry row record doc")  # even where a file has only one
_LEVELS = 4  # of wrappers around the records, and of fields within fields


def record_level(top: Element) -> tuple[str, int] | None:
    """The name and depth of the outermost elements that recur and hold most of the file."""
    element = top
    half = _size(top) / 2
    for depth in range(1, _LEVELS + 1):
        sizes: Counter[str] = Counter()
        for child in element:
            sizes[child.tag] += _size(child)
        if not sizes or has_text(element):
            return None
        tag, size = sizes.most_common(1)[0]
        children = [child for child in element if child.tag == tag]
        if tag.lower() in _PARTS or (size < half and tag not in _RECORDS):
            return None
        if len(children) > 1 or (tag in _RECORDS and element is not top):
            return tag, depth
        element = children[0]
    return None


def fields(element: Element, levels: int = _LEVELS) -> dict[str, Any]:
    """Attributes and children by name. What the element holds as running text is its "text"."""
    found: dict[str, Any] = {name: typed(value) for name, value in element.items()}
    running = has_text(element)
    values: dict[str, list[Any]] = {}
    for child in [] if running else list(element):
        if child.tag.lower() not in _PARTS or child.tag.lower() in ("body", "head"):
            values.setdefault(child.tag, []).append(_value(child, levels - 1))
            element.remove(child)
    found |= {name: some[0] if len(some) == 1 else some for name, some in values.items()}
    if running or len(element):
        found["text"] = "\n\n".join(element_paragraphs(element))
    return found


def _value(element: Element, levels: int) -> Any:
    if element.tag == "pubDate":  # RSS writes it as mail does
        return mail_date(element.text or "")
    if not len(element):
        return typed(element.text.strip()) if has_text(element) else fields(element) or None
    if not levels or has_text(element) or any(child.tag.lower() in _RUNNING for child in element):
        return "\n\n".join(element_paragraphs(element))
    return fields(element, levels)


def _size(element: Element) -> int:
    return sum(
        len((one.text or "").strip()) + len((one.tail or "").strip()) + sum(map(len, one.values()))
        for one in element.iter()
    )
