"""XML as corpora have it: with several roots, HTML's entities and bare ampersands, and of any size."""

import html
import io
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from ctxdb.errors import InputError
from ctxdb.read import limits
from ctxdb.read.decoding import HEAD, declared_encoding, flaw, lines
from ctxdb.read.origin import too_long

Element = Any  # lxml's; names have lost their namespaces
TOP = "ctxdb"  # an element put around the file's own roots
_PROLOG = re.compile(r"<\?xml\s[^<>]*>|<!DOCTYPE\s[^\[<>]*+(?:\[.*?\]\s*)?>", re.DOTALL)
_ENTITY_DEFINITION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(["'])(.{0,1000}?)\2""", re.DOTALL)
_LOOSE = re.compile(
    r"<!\[CDATA\[|\]\]>|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(?:([\w.-]{1,40});)?|<(?=[\s\d=$-])"
    r"|[\0-\x08\x0b\x0c\x0e-\x1f]"
)


def source_lines(stream: io.BufferedReader, encoding: str | None) -> Iterator[str]:
    return lines(stream, encoding or declared_encoding(stream))


def whole_tree(stream: io.BufferedReader, encoding: str | None) -> Element:
    return next(elements(source_lines(stream, encoding), TOP))


def elements(text: Iterable[str], tag: str, depth: int = 0) -> Iterator[Element]:
    """The outermost elements of a name, from `depth` below `TOP`. Each is emptied after its turn."""
    parser = _parser(recover=False)
    open_tags: list[str] = []
    size = 0
    for piece in _well_formed(text):
        failure = None
        try:
            parser.feed(piece)
        except etree.XMLSyntaxError as error:
            failure = error
        size += len(piece)
        for event, element in parser.read_events():
            if event == "start":
                open_tags.append(_localise(element))
                continue
            if open_tags.pop() == tag and len(open_tags) >= depth and tag not in open_tags[depth:]:
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
                size = 0
        if failure:
            cause = failure.msg.partition(", line ")[0].replace(f" and {TOP}", " and the file's end")
            raise InputError(
                f"it is not well-formed XML in line {failure.lineno} ({cause}). "
                "Mend it; nothing after was read."
            )
        if size > limits.RECORD:
            raise InputError(too_long("an element"))
    if open_tags:
        raise InputError("the XML does not end; the file may be cut short. Save or download it again.")


def sample_tree(start: str) -> Element:
    """As much of a tree as the start of a file gives."""
    parser = _parser(recover=True)
    parser.feed("".join(_well_formed([start])))
    top = parser.close()
    for element in top.iter(etree.Element):
        _localise(element)
    return top


def first_text(element: Element, *paths: str) -> str:
    """The text at the first of the paths that has any."""
    found = (" ".join(one.itertext()).strip() for path in paths for one in element.iterfind(f".//{path}"))
    return next(filter(None, found), "")


def _parser(*, recover: bool) -> Any:
    """It never sees a DTD, so no file can make it open another, or expand entities within entities."""
    return etree.XMLPullParser(
        ("start", "end"),
        recover=recover,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )


def _localise(element: Element) -> str:
    element.tag = name = _local(element.tag)
    for key, value in element.items():
        if ":" in key or "}" in key:
            element.attrib.pop(key, None)
            element.set(_local(key), value)
    return name


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2]


def _well_formed(text: Iterable[str]) -> Iterator[str]:
    """In pieces of many lines, which keep their numbers."""
    entities: dict[str, str] = {}
    verbatim = False

    def mended(found: re.Match[str]) -> str:
        nonlocal verbatim
        if found[0] == "<![CDATA[" or (verbatim and found[0] == "]]>"):
            verbatim = found[0] != "]]>"
            return found[0]
        if found[0] < " ":
            return " "
        if verbatim:
            return found[0]
        meant = found[1] and (entities.get(found[1]) or html5.get(f"{found[1]};"))
        return html.escape(meant or found[0])

    yield f"<{TOP}>"
    for piece in _pieces(text):
        if message := flaw(piece):
            raise InputError(message)
        for prolog in _PROLOG.findall(piece):
            entities |= {name: html.unescape(value) for name, _, value in _ENTITY_DEFINITION.findall(prolog)}
        yield _LOOSE.sub(mended, _PROLOG.sub(lambda prolog: "\n" * prolog[0].count("\n"), piece))
    yield f"</{TOP}>"


def _pieces(text: Iterable[str]) -> Iterator[str]:
    piece = io.StringIO()
    for line in text:
        piece.write(line)
        if piece.tell() >= HEAD:
            yield piece.getvalue()
            piece = io.StringIO()
    yield piece.getvalue()
