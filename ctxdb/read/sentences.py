"""Sentences that bring their own tokens, and the documents that they fill."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ctxdb.errors import InputError
from ctxdb.read import limits
from ctxdb.read.cleaning import mend
from ctxdb.read.document import Document, GivenToken, Sentence
from ctxdb.read.metadata import jsonable, typed
from ctxdb.read.origin import LONG_TOKEN, Origin, as_part

UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)


class SentenceError(InputError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Word:
    """A token's line of a file."""

    line: int
    token: GivenToken  # without its start and head
    head: str = ""
    space_after: bool = True
    surface: str | None = None  # a multiword token's form on its first word, and "" on the others


def make_token(form: str, lemma: str, pos: str, tag: str, features: str, label: str) -> GivenToken:
    """A token from a file's columns, in which "_" stands for nothing."""
    values = ["" if value == "_" else value for value in (lemma, pos, tag, features, label)]
    lemma, pos, tag, features, label = (mend(value).strip() for value in values)
    if pos not in UNIVERSAL_TAGS:
        pos, tag = "CCONJ" if pos == "CONJ" else "", tag or pos
    return GivenToken(mend(form).strip() or "\ufffd", 0, lemma, pos, tag, features, 0, label)


def make_sentence(words: Sequence[Word], text: str | None = None) -> Sentence:
    """The sentence with `text` if that fits the words; it keeps their heads only if they have labels too."""
    if len(words) > limits.SENTENCE:
        raise SentenceError(
            f"the sentence has more than the limit of {limits.SENTENCE:,} tokens. Split it.", words[0].line
        )
    for word in words:
        if len(word.token.form) > limits.TOKEN:
            raise SentenceError(LONG_TOKEN, word.line)
    surfaces = [word.token.form if word.surface is None else word.surface for word in words]
    text = mend(text or "").strip()
    starts = _starts(surfaces, text)
    if starts is None:
        spaced = (
            form + " " * (word.space_after and bool(form)) for form, word in zip(surfaces, words, strict=True)
        )
        text = "".join(spaced).rstrip()
        starts = _starts(surfaces, text) or []
    parsed = any(word.head not in ("", "_") for word in words) and any(word.token.label for word in words)
    heads = _heads(words) if parsed else [0] * len(words)
    return Sentence(
        text,
        [
            word.token._replace(start=start, head=head, label=(word.token.label or "dep") if parsed else "")
            for word, start, head in zip(words, starts, heads, strict=True)
        ],
    )


def _starts(surfaces: Sequence[str], text: str) -> list[int] | None:
    starts, start, end = [], 0, 0
    for surface in surfaces:
        if surface:
            start = end
            while text[start : start + 1].isspace():
                start += 1
            if not text.startswith(surface, start):
                return None
            end = start + len(surface)
        starts.append(start)
    return starts if end == len(text) else None


def _heads(words: Sequence[Word]) -> list[int]:
    for word in words:
        if not (word.head.isdecimal() and len(word.head) < 10 and int(word.head) <= len(words)):
            raise SentenceError(
                f"head {word.head[:20]!r} is not among the sentence's {len(words)} tokens. Mend the tree.",
                word.line,
            )
    heads = [int(word.head) for word in words]
    reached_from = [-1] + [0] * len(heads)
    for first in range(1, len(heads) + 1):
        position = first
        while not reached_from[position]:
            reached_from[position] = first
            position = heads[position - 1]
        if reached_from[position] == first:
            message = f"the heads form a cycle through token {position}. Mend the tree."
            raise SentenceError(message, words[position - 1].line)
    return heads


class Gatherer:
    """Gathers a file's sentences into documents, and a long document's into parts."""

    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._document = origin.document("", origin.name)
        self._sentences: list[Sentence] = []
        self._seen = 0

    def begin(self, record: str | None, line: int, attributes: dict[str, Any]) -> Iterator[Document]:
        """End the document in hand, and start another."""
        yield from self.end()
        record = jsonable(record) or None
        name = self._origin.record_name(record or str(line))
        self._document, self._seen = self._origin.document(record, name, line=line), 0
        self.describe(attributes)

    def describe(self, attributes: dict[str, str]) -> None:
        self._document.metadata |= jsonable({key: typed(value) for key, value in attributes.items()})

    def add(self, sentence: Sentence | None) -> Iterator[Document]:
        """A bad sentence (None) counts too, so that mending it leaves the other parts as they are."""
        if self._seen % limits.PART_SENTENCES == 0:
            yield from self.end()
        self._seen += 1
        if sentence:
            self._sentences.append(sentence)

    def end(self) -> Iterator[Document]:
        part = as_part(self._document, (self._seen - 1) // limits.PART_SENTENCES + 1)
        parsed = [sentence for sentence in self._sentences if sentence.tokens[0].label]
        unparsed = [sentence for sentence in self._sentences if not sentence.tokens[0].label]
        self._sentences = []
        if parsed:
            yield replace(part, sentences=parsed, parsed=True)
            # Sentences without trees go to the parser, so they are a document of their own.
            part = replace(part, record=None, metadata=dict(part.metadata))
        if unparsed:
            yield replace(part, sentences=unparsed)
