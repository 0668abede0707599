"""Cutting documents into batches of even size, and parsing one batch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ctxdb.ingest.entries import Entry
from ctxdb.ingest.sources import Source
from ctxdb.parse.parsed import Lexeme, Parsed
from ctxdb.parse.parser import LONGEST_SENTENCE, load_parser, pieces_of
from ctxdb.read.document import Document, Sentence

BATCH_CHARACTERS = 300_000
GIVEN = "given"


class Piece(NamedTuple):
    """As much of a document as one batch holds."""

    entry: Entry
    units: int  # paragraphs, or given sentences
    last: bool


@dataclass
class Batch:
    kind: str = ""  # its documents are all "text", all "tokens" or all "given"
    pieces: list[Piece] = field(default_factory=list)
    units: list[Any] = field(default_factory=list)
    continuing: list[int] = field(default_factory=list)  # the units that open no paragraph
    characters: int = 0
    finished: list[Source] = field(default_factory=list)  # sources that end with this batch


def _kind(document: Document) -> str:
    return GIVEN if document.parsed else "tokens" if document.sentences else "text"


def _units(document: Document) -> Iterator[tuple[str | Sentence, bool]]:
    """Each unit, and whether it continues a paragraph. A long one is cut where the parser would cut it."""
    for unit in document.sentences or document.paragraphs:
        if isinstance(unit, str) and len(unit) > LONGEST_SENTENCE:
            yield from ((piece.text, number > 0) for number, piece in enumerate(pieces_of([unit])))
        else:
            yield unit, False


def batches(items: Iterable[Entry | Source]) -> Iterator[Batch]:
    """A long document spans several batches, so that every core works on it."""
    batch = Batch()
    for item in items:
        if isinstance(item, Source):
            batch.finished.append(item)
            continue
        kind, taken = _kind(item.document), 0
        if batch.pieces and (kind != batch.kind or batch.characters >= BATCH_CHARACTERS):
            yield batch
            batch = Batch()
        batch.kind = kind
        for unit, continues in _units(item.document):
            # A short document is left whole, so that most batches end where a transaction can.
            if batch.characters >= 2 * BATCH_CHARACTERS and taken:
                batch.pieces.append(Piece(item, taken, last=False))
                yield batch
                batch, taken = Batch(kind), 0
            if continues:
                batch.continuing.append(len(batch.units))
            batch.units.append(unit)
            batch.characters += len(unit if isinstance(unit, str) else unit.text)
            taken += 1
        batch.pieces.append(Piece(item, taken, last=True))
    if batch.pieces or batch.finished:
        yield batch


def parse_units(model: str, kind: str, units: list[Any]) -> tuple[str, Parsed]:
    """The parser's name and the parse. This is all that a worker does, here or on a cluster."""
    if kind == GIVEN or not units:
        return GIVEN, _given(units)
    parser = load_parser(model)
    if kind == "text":
        return parser.name, parser.parse(units)
    tokenised = [(text, [t.form for t in tokens], [t.start for t in tokens]) for text, tokens in units]
    return parser.name, parser.parse_tokens(tokenised)


def _given(sentences: Sequence[Sentence]) -> Parsed:
    lexemes: dict[Lexeme, int] = {}
    labels: dict[str, int] = {}
    tokens = [
        (
            lexemes.setdefault(Lexeme(t.form, t.lemma, t.pos, t.tag, t.features), len(lexemes)),
            t.head,
            labels.setdefault(t.label, len(labels)),
            t.start,
        )
        for sentence in sentences
        for t in sentence.tokens
    ]
    return Parsed(
        list(lexemes),
        list(labels),
        [sentence.text for sentence in sentences],
        np.arange(len(sentences), dtype=np.int32),
        np.zeros(len(sentences), np.int32),
        np.array([len(sentence.tokens) for sentence in sentences], np.int32),
        *np.array(tokens, np.int32).reshape(-1, 4).T,
    )
