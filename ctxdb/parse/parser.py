"""Load a parser and parse paragraphs with it. spaCy and numba are imported only on loading."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from ctxdb.errors import InputError
from ctxdb.language import ENGLISH
from ctxdb.parse.assemble import Assembler, Piece, Prediction, Words
from ctxdb.parse.parsed import Parsed

DEFAULT_MODEL = ENGLISH.model
LONGEST_SENTENCE = 32_767  # tokens; a piece of as many characters cannot have more

_BATCH_CHARACTERS = 250_000
# Where to cut a long paragraph, the best first: between sentences, lines, words.
_CUTS = [
    re.compile(f"(?s).*{end}")
    for end in (r"[a-z]{3}[.!?][\"'”’)]?\s(?=\s*[A-Z\"“])", r"[.!?]\s", r"\n", r"\s")
]

T = TypeVar("T")
Tokenised = tuple[str, Sequence[str], Sequence[int]]


class Engine(Protocol):
    name: str
    language: str

    def analyse(self, texts: Sequence[str]) -> Prediction: ...

    def analyse_words(self, sentences: Sequence[Words]) -> Prediction: ...


class Parser:
    """A loaded model. Threads may share one; they take turns."""

    def __init__(self, engine: Engine) -> None:
        self.name = engine.name
        self.language = engine.language
        self._engine = engine
        self._lock = threading.Lock()

    def parse(self, paragraphs: Sequence[str]) -> Parsed:
        """Parse each paragraph as if its words stood one space apart; the sentences keep their spacing."""
        assembler = Assembler()
        for pieces in _batches(pieces_of(paragraphs), lambda piece: len(piece.text)):
            with self._lock:
                analysis = self._engine.analyse([piece.text for piece in pieces])
            assembler.add_pieces(pieces, analysis)
        return assembler.finish()

    def parse_tokens(self, sentences: Sequence[Tokenised]) -> Parsed:
        """Parse (text, forms, starts) as one sentence each, with those tokens. One with none is left out."""
        assembler = Assembler()
        given = ((origin, *sentence) for origin, sentence in enumerate(sentences) if len(sentence[1]))
        for batch in _batches(given, lambda sentence: len(sentence[1])):
            words = [_words(*sentence[1:]) for sentence in batch]
            with self._lock:
                analysis = self._engine.analyse_words(words)
            assembler.add_sentences(
                analysis,
                texts=[text for _, text, _, _ in batch],
                origins=[origin for origin, _, _, _ in batch],
                offsets=[0] * len(batch),
                lengths=[len(forms) for forms, _ in words],
                starts=[start for _, _, _, starts in batch for start in starts],
            )
        return assembler.finish()


def _words(text: str, forms: Sequence[str], starts: Sequence[int]) -> Words:
    if len(forms) > LONGEST_SENTENCE:
        raise InputError(
            f"The sentence that starts {text[:40]!r} has {len(forms):,} tokens, and the limit is "
            f"{LONGEST_SENTENCE:,}. The file probably marks no sentence ends: add them."
        )
    if len(starts) != len(forms) or not all(form.strip() and "\n" not in form for form in forms):
        raise InputError(
            f"The sentence that starts {text[:40]!r} has a token that is blank, holds a line break "
            "or has no start. Mend or remove that token."
        )
    ends = (start + len(form) for form, start in zip(forms, starts, strict=True))
    return forms, [text[end : end + 1].isspace() for end in ends]


def pieces_of(paragraphs: Sequence[str]) -> Iterator[Piece]:
    for origin, paragraph in enumerate(paragraphs):
        start = 0
        while start < len(paragraph):
            end = start + LONGEST_SENTENCE
            if end < len(paragraph):
                cuts = (cut.match(paragraph, (start + end) // 2, end) for cut in _CUTS)
                end = next((cut.end() for cut in cuts if cut), end)
            if not (text := paragraph[start:end]).isspace():
                yield Piece(text, origin, start)
            start = end


def _batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


_parsers: dict[str, Parser] = {}
_loading = threading.Lock()


def load_parser(model: str = DEFAULT_MODEL) -> Parser:
    """The parser for a spaCy model's name or folder, loaded once in each process."""
    with _loading:
        if model not in _parsers:
            _parsers[model] = Parser(_load_engine(model))
        return _parsers[model]


def _load_engine(model: str) -> Engine:
    from ctxdb.downloads import spacy_model

    source = spacy_model(model)
    if model == DEFAULT_MODEL:
        from ctxdb.parse.arrays import store
        from ctxdb.parse.arrays.engine import ArrayEngine

        file = store.cache_file(source)
        if found := store.read(file):
            return ArrayEngine(*found)

    from ctxdb.parse.stock import StockEngine, load_pipeline

    nlp = load_pipeline(model, source)
    if model == DEFAULT_MODEL:
        from ctxdb.parse.arrays import export

        if export.fits(nlp):
            rules = export.rules(nlp)
            found = rules, export.weights(nlp, rules["labels"])
            store.write(file, found)
            return ArrayEngine(*found)
    return StockEngine(nlp, reload=lambda: load_pipeline(model, source))
