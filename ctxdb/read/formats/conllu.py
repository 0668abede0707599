"""CoNLL-U, and the ten columns of CoNLL-X."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ctxdb.read import limits
from ctxdb.read.cleaning import mend
from ctxdb.read.decoding import flaw, lines
from ctxdb.read.document import Document, Problem, ReadOptions
from ctxdb.read.origin import Origin
from ctxdb.read.sentences import Gatherer, SentenceError, Word, make_sentence, make_token

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_OPENS = re.compile(r"(?:1|1-\d+|0\.1)\s")  # a line that can start a sentence
_PLAIN_ID = re.compile(r"[1-9]\d*\s")
_OF_SENTENCE = ("sent_id", "text", "newpar")


@dataclass
class _Block:
    comments: list[tuple[int, str]] = field(default_factory=list)
    rows: list[tuple[int, str]] = field(default_factory=list)


def read(stream: io.BufferedReader, origin: Origin, options: ReadOptions) -> Iterator[Document | Problem]:
    gatherer = Gatherer(origin)
    for block in _blocks(lines(stream, options.encoding)):
        text, of_document = None, False
        for number, comment in block.comments:
            key, _, value = (piece.strip() for piece in comment[1:].partition("="))
            if key in ("newdoc", "newdoc id", "newdoc_id"):
                yield from gatherer.begin(value, number, {"id": value} if value else {})
                of_document = True
            elif key.startswith(_OF_SENTENCE):
                text, of_document = value if key == "text" else text, False
            elif value and (key.startswith(("meta::", "newdoc ")) or (of_document and "global." not in key)):
                gatherer.describe({key.removeprefix("meta::").removeprefix("newdoc "): value})
        if block.rows:
            try:
                sentence = make_sentence(words, text) if (words := _words(block.rows)) else None
            except SentenceError as error:
                sentence = None
                yield origin.problem(str(error), error.line)
            yield from gatherer.add(sentence)
    yield from gatherer.end()


def _blocks(text: Iterable[str]) -> Iterator[_Block]:
    """A sentence ends at a blank line or, where that is missing, where the ids start again."""
    block, later, has_word = _Block(), _Block(), False
    for number, line in enumerate(text, 1):
        line = line.rstrip("\n").lstrip(" ")
        blank = not line.strip()
        if blank or (has_word and _OPENS.match(line)):
            yield block
            block, later, has_word = later, _Block(), False
        if line.startswith("#"):
            (later if block.rows else block).comments.append((number, line))
        elif not blank:
            has_word = has_word or _PLAIN_ID.match(line) is not None
            if len(block.rows) <= 3 * limits.SENTENCE:  # with its ranges and empty nodes
                block.rows.append((number, line))
    yield block


def _words(rows: list[tuple[int, str]]) -> list[Word]:
    words: list[Word] = []
    surface, range_end, range_space = "", 0, True
    for number, line in rows:
        if message := flaw(line):
            raise SentenceError(message, number)
        columns = line.split("\t") if "\t" in line else line.split()
        if not 8 <= len(columns) <= 10 and not (len(columns) > 10 and not "".join(columns[10:]).strip()):
            raise SentenceError(
                f"the line has {len(columns)} columns, not CoNLL-U's ten. Put tabs between them.",
                number,
            )
        name, form, lemma, pos, tag, features, head, label, _, misc = [*columns, "_", "_"][:10]
        match = _ID.fullmatch(name.strip())
        if match and match[2] == ".":  # an empty node
            continue
        if not match or int(match[1]) != len(words) + 1:
            raise SentenceError(
                f"id {name[:20]!r} stands where {len(words) + 1} should; a line may be missing. Mend it.",
                number,
            )
        space_after = "SpaceAfter=No" not in misc
        if match[2]:
            if surface := mend(form).strip():
                range_end, range_space = int(match[3]), space_after
            continue
        word = Word(number, make_token(form, lemma, pos, tag, features, label), head.strip(), space_after)
        if len(words) < range_end:
            word.surface, word.space_after, surface = surface, range_space, ""
        words.append(word)
    return words
