"""A random corpus with fields, and its tokens as plain Python, from which each figure is counted again."""

import random
from typing import NamedTuple

import pytest

from tests.treebank import conllu

LEXEMES = [
    "the/the/DET", "The/the/DET", "old/old/ADJ", "red/red/ADJ", "cat/cat/NOUN", "cats/cat/NOUN",
    "café/café/NOUN", "saw/see/VERB", "sees/see/VERB", "saw/saw/NOUN", ",/,/PUNCT", "U.S./U.S./PROPN",
]  # fmt: skip
FIELDS = [
    {"year": year, "day": f"{year}-{month:02}-15", "party": party}
    for year, month, party in [
        (1990, 1, "Whig"), (1990, 3, "Tory"), (1991, 3, "Whig"), (1994, 7, "Whig"), (1994, 12, "Tory"),
        (2001, 2, "Tory"), (2001, 2, "Whig"),
    ]
]  # fmt: skip


class Token(NamedTuple):
    form: str
    lemma: str
    upos: str
    document: int


class Counted(NamedTuple):
    corpus: object
    sentences: list[list[Token]]

    def of(self, party):
        return [s for s in self.sentences if party in (None, FIELDS[s[0].document]["party"])]


def with_fields(corpus, folder, documents):
    """From pairs of a document's fields and its sentences."""
    text = "".join(
        f"# newdoc id = d{number}\n"
        + "".join(f"# meta::{name} = {value}\n" for name, value in fields.items())
        + conllu(*sentences)
        for number, (fields, sentences) in enumerate(documents)
    )
    (folder / f"{corpus.name}.conllu").write_text(text, encoding="utf-8")
    corpus.ingest(folder / f"{corpus.name}.conllu", build=False)
    corpus.build(wordnet=False)
    return corpus


@pytest.fixture(scope="session")
def counted(new_corpus, tmp_path_factory):
    rng, documents, sentences = random.Random(2), [], []
    for number, fields in enumerate(FIELDS):
        own = [rng.choices(LEXEMES, k=rng.randint(1, 12)) for _ in range(rng.randint(5, 25))]
        sentences += [
            [Token(*lexeme.lower().split("/")[:2], lexeme.split("/")[2], number) for lexeme in s] for s in own
        ]
        parses = [" ".join(f"{t}/{min(n, 1)}/{'obj' if n else 'root'}" for n, t in enumerate(s)) for s in own]
        documents.append((fields, parses))
    return Counted(with_fields(new_corpus(), tmp_path_factory.mktemp("counting"), documents), sentences)
