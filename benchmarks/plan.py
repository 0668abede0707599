"""The options of a run, which `python -m benchmarks --help` explains."""

from dataclasses import dataclass
from pathlib import Path

import ctxdb


@dataclass(frozen=True)
class Plan:
    corpus: str | None
    text: list[Path] | None
    words: int | None
    spacy_words: int
    share: float
    gensim_share: float
    verify: bool
    samples: int
    commands: int
    question: list[str] | None
    repeats: int
    data: Path | None
    instances: int
    clients: int
    seconds: float
    seed: int
    cores: int

    def connect(self) -> ctxdb.Corpus:
        corpus = ctxdb.connect(corpus=self.corpus)
        corpus.store.find()
        return corpus
