"""Turn the analyses of runs of tokens into sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ctxdb.parse.parsed import Ints, Lexeme, Parsed

Words = tuple[Sequence[str], Sequence[bool]]  # forms, and whether a space follows each
T = TypeVar("T")

LONGEST_CHUNK = 1000  # characters without a space; spaCy's pattern for addresses is quadratic

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # U+3000 is the last space


class Prediction(NamedTuple):
    """The tokens of some texts, end to end."""

    lexemes: list[Lexeme]
    labels: list[str]
    lexeme_ids: Ints
    heads: Ints  # from 0 among all the tokens; a root is its own head
    label_ids: Ints
    widths: Ints  # in characters


class Piece(NamedTuple):
    """A paragraph, or a part of a long one."""

    text: str
    origin: int
    offset: int


def cut_chunk(chunk: str) -> list[str]:
    return [chunk[at : at + LONGEST_CHUNK] for at in range(0, len(chunk), LONGEST_CHUNK)]


def bounds_of(lengths: Any) -> Ints:
    """Where each run starts, and where the last ends."""
    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def _sentence_bounds(heads: Ints) -> Ints:
    """A sentence ends wherever no arc passes over."""
    own, count = np.arange(len(heads)), len(heads)
    opened, closed = (np.bincount(end(own, heads), minlength=count) for end in (np.minimum, np.maximum))
    return np.concatenate([[0], np.flatnonzero(np.cumsum(opened - closed) == 0) + 1]).astype(np.int32)


def _renumber(numbers: dict[T, int], values: list[T], ids: Ints) -> Ints:
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int32)[ids]


class Assembler:
    """Collects analyses into one `Parsed`."""

    def __init__(self) -> None:
        self._lexemes: dict[Lexeme, int] = {}
        self._labels: dict[str, int] = {}
        self._texts: list[str] = []
        self._columns: list[list[Any]] = [[np.empty(0, np.int32)] * 7]

    def add_pieces(self, pieces: Sequence[Piece], analysis: Prediction) -> None:
        """Add tokens that cover all of the pieces but their whitespace."""
        joined = "".join([piece.text for piece in pieces])
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<i4")
        visible = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
        edges, bounds = bounds_of(analysis.widths), _sentence_bounds(analysis.heads)
        starts = visible[edges[:-1]]
        firsts, ends = starts[bounds[:-1]], visible[edges[bounds[1:]] - 1] + 1
        piece_starts = bounds_of([len(piece.text) for piece in pieces])
        within = np.searchsorted(piece_starts, firsts, side="right") - 1
        origins, offsets = np.array([piece[1:] for piece in pieces])[within].T
        self.add_sentences(
            analysis,
            texts=[joined[first:end] for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)],
            origins=origins,
            offsets=offsets + firsts - piece_starts[within],
            lengths=np.diff(bounds),
            starts=starts - np.repeat(firsts, np.diff(bounds)),
        )

    def add_sentences(
        self, analysis: Prediction, *, texts: list[str], origins: Any, offsets: Any, lengths: Any, starts: Any
    ) -> None:
        heads = analysis.heads + 1 - np.repeat(bounds_of(lengths)[:-1], lengths)
        heads[analysis.heads == np.arange(len(heads))] = 0
        lexeme_ids = _renumber(self._lexemes, analysis.lexemes, analysis.lexeme_ids)
        label_ids = _renumber(self._labels, analysis.labels, analysis.label_ids)
        self._texts += texts
        columns = (origins, offsets, lengths, lexeme_ids, heads, label_ids, starts)
        self._columns.append([np.asarray(column, np.int32) for column in columns])

    def finish(self) -> Parsed:
        columns = (np.concatenate(parts) for parts in zip(*self._columns, strict=True))
        return Parsed(list(self._lexemes), list(self._labels), self._texts, *columns)
