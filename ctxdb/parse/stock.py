"""Parse with any spaCy pipeline, and read `Doc`s that are already parsed."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from ctxdb.errors import CtxdbError, InputError
from ctxdb.parse.assemble import LONGEST_CHUNK, Assembler, Prediction, Words, cut_chunk
from ctxdb.parse.parsed import Lexeme, Parsed

MOST_STRINGS = 1_000_000  # spaCy keeps every string that it has seen

# Each affix that spaCy strips costs a search of the whole chunk, so long runs of signs are cut too.
_TOO_LONG = re.compile(rf"(?<!\S)\S{{{LONGEST_CHUNK + 1},}}")
_SIGNS = re.compile(r"(?:[^\w\s]|_){100}(?=[^\w\s]|_)")


def load_pipeline(model: str, source: str) -> Language:
    try:
        nlp = spacy.load(source, exclude=["ner", "senter"])
    except (OSError, ValueError, ImportError, AttributeError, TypeError) as error:
        raise CtxdbError(
            f"The spaCy model {model!r} cannot be loaded: it is not installed, or is not a model ({error}). "
            f"Install it with `python -m spacy download {model}`, or give a model's folder."
        ) from error
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise CtxdbError(
            f"The spaCy model {model!r} has no dependency parser, and ctxdb counts dependencies. "
            "Choose a model that has one, such as en_core_web_sm."
        )
    return nlp


def name_of(nlp: Language) -> str:
    return f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}"


class StockEngine:
    def __init__(self, nlp: Language, *, reload: Callable[[], Language]) -> None:
        self._nlp, self._reload = nlp, reload
        self._own_strings = len(nlp.vocab.strings)
        self.name = name_of(nlp)
        self.language = str(nlp.lang)

    def analyse(self, texts: Sequence[str]) -> Prediction:
        return self._run(map(_spaced, texts))

    def analyse_words(self, sentences: Sequence[Words]) -> Prediction:
        return self._run(
            Doc(self._nlp.vocab, list(forms), list(spaces), sent_starts=[i == 0 for i in range(len(forms))])
            for forms, spaces in sentences
        )

    def _run(self, texts: Iterable[str | Doc]) -> Prediction:
        if len(self._nlp.vocab.strings) > self._own_strings + MOST_STRINGS:
            self._nlp = self._reload()
        docs = self._nlp.pipe(texts, batch_size=32)
        return _analysis(map(_visible, docs))


def _spaced(text: str) -> str:
    text = _TOO_LONG.sub(lambda chunk: " ".join(cut_chunk(chunk.group())), " ".join(text.split()))
    return _SIGNS.sub(r"\g<0> ", text)


def _visible(tokens: Iterable[Token]) -> list[Token]:
    # Not `is_space`, which a Doc read into a bare Vocab never has.
    return [token for token in tokens if not token.text.isspace()]


def _heads(tokens: list[Token]) -> list[int]:
    """Each token's nearest ancestor among the tokens. A dropped root's first dependent replaces it."""
    places = {token.i: place for place, token in enumerate(tokens)}
    heads, heirs = [], dict[int, int]()
    for place, token in enumerate(tokens):
        head = token.head
        while head.i not in places and head.head.i != head.i:
            head = head.head
        heads.append(places[head.i] if head.i in places else heirs.setdefault(head.i, place))
    return heads


def _analysis(runs: Iterable[list[Token]]) -> Prediction:
    lexemes: dict[Lexeme, int] = {}
    labels: dict[str, int] = {}
    rows: list[tuple[int, int, int, int]] = []
    for tokens in runs:
        first = len(rows)
        for token, head in zip(tokens, _heads(tokens), strict=True):
            form = token.text
            lexeme = Lexeme(form, token.lemma_ or form.lower(), token.pos_ or "X", token.tag_)
            label = "ROOT" if first + head == len(rows) else token.dep_
            ids = lexemes.setdefault(lexeme, len(lexemes)), labels.setdefault(label, len(labels))
            rows.append((ids[0], first + head, ids[1], len("".join(form.split()))))
    return Prediction(list(lexemes), list(labels), *np.array(rows, np.int32).reshape(-1, 4).T)


def from_docs(docs: Sequence[Doc]) -> Parsed:
    """The sentences of parsed `Doc`s. Whitespace tokens are dropped and their dependents re-attached."""
    assembler = Assembler()
    for origin, doc in enumerate(docs):
        if not _visible(doc):
            continue
        if not doc.has_annotation("DEP"):
            raise InputError(
                f"The Doc that starts {doc[:8].text!r} has no dependencies: its pipeline had no parser. "
                "Parse it first, or give its text instead."
            )
        runs = [run for sentence in doc.sents if (run := _visible(sentence))]
        text = doc.text
        assembler.add_sentences(
            _analysis(runs),
            texts=[text[run[0].idx : run[-1].idx + len(run[-1])] for run in runs],
            origins=[origin] * len(runs),
            offsets=[run[0].idx for run in runs],
            lengths=[len(run) for run in runs],
            starts=[token.idx - run[0].idx for run in runs for token in run],
        )
    return assembler.finish()
