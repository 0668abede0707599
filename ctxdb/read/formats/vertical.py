"""Vertical files, as Sketch Engine and the Corpus Workbench have them: a token or a tag on each line."""

import io
import re
from collections.abc import Iterator
from xml.sax.saxutils import unescape

from ctxdb.read import limits
from ctxdb.read.decoding import flaw, lines, opening
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.formats.vertical_columns import Columns, find_columns
from ctxdb.read.origin import Origin
from ctxdb.read.sentences import Gatherer, SentenceError, Word, make_sentence

_TAG = re.compile(r"<(/?)([A-Za-z_][\w.:-]*+)((?:\s[^\t]*?)?)(/?)>|<[?!].*>")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_DOCUMENTS = ("doc", "document", "text", "article")
_SENTENCES = ("s", "sentence")
_BREAKS = ("p", "paragraph", "head", "div", "u", "seg", "li", "item")
_ENTITIES = {"&quot;": '"', "&apos;": "'"}
_CLOSERS = (".", "!", "?", "”", "’", ")", "''", "»")


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    start = opening(stream, options.encoding).splitlines()
    reader = _Reader(
        origin, find_columns(start, [line for line in start if not _TAG.fullmatch(line.strip())])
    )
    for number, line in enumerate(lines(stream, options.encoding), 1):
        stripped = line.strip()
        if tag := _TAG.fullmatch(stripped):
            yield from reader.tag(tag, number)
        elif stripped:
            yield from reader.token(line.rstrip("\n"), number)
        elif not reader.in_sentence:
            yield from reader.end_sentence()
    yield from reader.end_sentence()
    yield from reader.gatherer.end()


class _Reader:
    def __init__(self, origin: Origin, columns: Columns) -> None:
        self.gatherer = Gatherer(origin)
        self.in_sentence = False
        self._origin, self._columns = origin, columns
        self._words: list[Word] = []
        self._stopped = False  # the words in hand end as a sentence does
        self._problem: Problem | None = None
        self._open: dict[
            str, dict[str, str]
        ] = {}  # the attributes of the open document tags, outermost first

    def tag(self, tag: re.Match[str], number: int) -> Iterator[Document | Problem]:
        name, closing = (tag[2] or "").lower(), bool(tag[1] or tag[4])
        if name == "g" and self._words:
            self._words[-1].space_after = False
        elif name in _SENTENCES + _BREAKS + _DOCUMENTS:
            yield from self.end_sentence()
            self.in_sentence = name in _SENTENCES and not closing
        if name in _DOCUMENTS:
            while name in self._open:  # its closing tag may be missing
                self._open.popitem()
            if not closing:
                self._open[name] = {
                    match[1]: unescape(match[2] or match[3] or match[4] or "", _ENTITIES)
                    for match in _ATTRIBUTE.finditer(tag[3])
                }
            attributes = {key: value for own in self._open.values() for key, value in own.items()}
            ids = [own["id"] for own in self._open.values() if own.get("id")]
            own_id = not closing and bool(self._open[name].get("id") or len(self._open) == 2 > len(ids))
            yield from self.gatherer.begin("/".join(ids) if own_id else None, number, attributes)

    def token(self, line: str, number: int) -> Iterator[Document | Problem]:
        word = self._columns.word(unescape(line, _ENTITIES) if "&" in line else line, number)
        form = word.token.form
        if self._columns.head is None:
            unmarked = not self.in_sentence and self._stopped and form not in _CLOSERS
            if (unmarked and self._words[-1].space_after) or len(self._words) == limits.SENTENCE:
                yield from self.end_sentence()
        elif self._columns.opens_sentence(line):
            yield from self.end_sentence()
        if message := flaw(line):
            self._problem = self._origin.problem(message, number)
        if len(self._words) <= limits.SENTENCE:
            self._words.append(word)
        self._stopped = form in ".!?" or (self._stopped and form in _CLOSERS)

    def end_sentence(self) -> Iterator[Document | Problem]:
        words, problem = self._words, self._problem
        self._words, self._problem, self._stopped = [], None, False
        if not words:
            return
        sentence = None
        try:
            sentence = None if problem else make_sentence(words)
        except SentenceError as error:
            problem = self._origin.problem(str(error), error.line)
        if problem:
            yield problem
        yield from self.gatherer.add(sentence)
