"""XML: TEI, a list of records such as a feed, or any other one document."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from ctxdb.errors import InputError
from ctxdb.read.decoding import declared_encoding, opening
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.metadata import header, typed
from ctxdb.read.origin import Origin, with_paragraphs
from ctxdb.read.prose import NotProseError, is_sentences
from ctxdb.read.records import read_rows
from ctxdb.read.xml import records
from ctxdb.read.xml.parsing import TOP, Element, elements, first_text, sample_tree, source_lines
from ctxdb.read.xml.text import element_paragraphs, has_text, names

_HEADERS = names("teiHeader header meta metadata info articleinfo bookinfo front")
_FIELDS = names("author creator date year language publisher source url genre id")
_FEED_TEXTS = ("encoded", "content", "description", "summary")  # the fullest first
_TECHNICAL = names("version dtd-version schemaLocation noNamespaceSchemaLocation space")
# Where TEI, JATS, DocBook and Dublin Core have each, the best place first.
_PLACES = {
    "title": ("titleStmt/title", "article-title", "title"),
    "author": ("titleStmt/author", "author", "creator", "contrib/name"),
    "date": ("creation/date", "correspAction/date", "sourceDesc//date", "date", "pubdate", "pub-date/year"),
    "publisher": ("publisher",),
    "language": ("language",),
}


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    sample = sample_tree(opening(stream, options.encoding or declared_encoding(stream)))
    if not len(sample):
        raise InputError("it is not XML. Give it the suffix of its real format.")
    root = sample[0].tag
    if root == "mediawiki":
        raise InputError("it holds wiki markup. Take the prose out first, as WikiExtractor does.")
    source = source_lines(stream, options.encoding)
    if tei := sample.xpath("//*[teiHeader][not(self::teiCorpus)]"):
        yield from _tei(elements(source, tei[0].tag), origin, alone=tei[0].tag == root)
    elif level := records.record_level(sample):
        if not (options.text_field or options.kind or _has_words(sample)):
            raise NotProseError
        if root in ("rss", "feed", "RDF") and not options.text_field:
            given = (name for name in _FEED_TEXTS if first_text(sample, f"{level[0]}/{name}"))
            options = replace(options, text_field=next(given, None))
        rows = ((one.sourceline, records.fields(one)) for one in elements(source, *level))
        yield from read_rows(rows, origin, options)
    else:
        top = next(elements(source, TOP))
        metadata, text = _document(top[0] if len(top) == 1 and not has_text(top) else top)
        if not (options.kind or top.xpath("//p | //l | //s | //text") or any(map(is_sentences, text))):
            raise NotProseError
        yield from origin.whole(text, metadata=metadata)


def _tei(texts: Iterator[Element], origin: Origin, *, alone: bool) -> Iterator[Document | Problem]:
    """A document for each text. One that is `alone` at the top stands for its file, unless others follow."""
    found = ((element.get("id"), element.sourceline, *_document(element)) for element in texts)
    first = list(islice(found, 2 if alone else 0))
    if len(first) == 1:
        yield from origin.whole(first[0][3], metadata=first[0][2])
        return
    for place, (key, line, metadata, text) in enumerate(chain(first, found), 1):
        name = origin.record_name(key or str(place))
        yield from with_paragraphs(origin.document(key, name, line=line, metadata=metadata), text)


def _document(root: Element) -> tuple[dict[str, Any], list[str]]:
    """The metadata and the text. The header is taken out of the tree."""
    values = {name: value for name, value in root.items() if name not in _TECHNICAL}
    for child in list(root):
        if child.tag in _FIELDS and not has_text(root):
            values[child.tag] = " ".join(child.itertext())
            child.clear(keep_tail=True)
        elif child.tag == "title":
            values["title"] = "".join(child.itertext())
        elif child.tag in _HEADERS and child.find("p") is None:
            values |= _header_values(child)
            child[:] = child.findall(".//abstract") if child.tag != "teiHeader" else []
    metadata = {
        name: value if name in ("title", "date") else typed(value) for name, value in header(values).items()
    }
    return metadata, element_paragraphs(root)


def _header_values(element: Element) -> dict[str, str]:
    for one in element.iter("date", "language"):  # the attribute has the standard form
        if standard := one.get("when") or one.get("ident"):
            one.clear()
            one.text = standard
    own = {child.tag: child.text for child in element if not len(child) and child.text}
    return own | {name: text for name, paths in _PLACES.items() if (text := first_text(element, *paths))}


def _has_words(sample: Element) -> bool:
    """Whether any value is more than a name or a setting."""
    values = (text for one in sample.iter() for text in (one.text or "", *one.values()))
    return any(len(text.split(None, 3)) > 3 for text in values) or sample.find(".//text") is not None
