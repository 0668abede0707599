"""A corpus to try things on, from NLTK's collections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from ctxdb import downloads, encoder
from ctxdb.db.store import Store
from ctxdb.language.english.encoders import MASK, SWAP
from ctxdb.manage.ingest import ingest
from ctxdb.notes import note
from ctxdb.parameters import command
from ctxdb.parse.parser import DEFAULT_MODEL
from ctxdb.questions.query import query
from ctxdb.questions.query.rows import Explained
from ctxdb.rows import Rows

NAME = "demo"
_NOT_PROSE = re.compile(r"README|CONTENTS|cats\.txt|stopwords|categories\.pickle")


@dataclass(frozen=True)
class Shown:
    query: str
    word: str
    score: float
    uses: int
    source: str | None
    example: str | None


def documents_of(collection: str, folder: Path) -> Iterator[dict[str, str]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not _NOT_PROSE.fullmatch(path.name):
            text = path.read_text(encoding="latin-1")
            name = f"{collection}/{path.relative_to(folder).as_posix()}"
            for number, part in enumerate(_PROSE.get(collection, _lines)(text)):
                if part.strip():
                    yield {
                        "id": f"{name}#{number}" if number else name,
                        "collection": collection,
                        "text": part,
                    }


def _reuters(text: str) -> list[str]:
    """Without the headline, which is in capitals, and the tickers; an indent starts a paragraph."""
    body = re.sub(r" ?&lt;[^>]{0,12}>|&lt;|>", "", text.partition("\n")[2])
    return ["\n\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n {5,}", body))]


def _brown(text: str) -> list[str]:
    """Brown is stored as word/tag."""
    text = re.sub(r"/[^\s/]+(?=\s|$)", "", text)
    text = re.sub(r"([;?!]) \1", r"\1", text).replace("`` ", '"').replace(" ''", '"')
    text = re.sub(r" (?=[.,;:?!)])|(?<=\() ", "", text)
    return ["\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\t"))]


def _articles(text: str) -> list[str]:
    return [part for article in re.split(r"\n\s*\n", text) for part in _lines(article)]


def _lines(text: str) -> list[str]:
    return [text.replace("\n", "\n\n")]


_PROSE = {"reuters": _reuters, "brown": _brown, "abc": _articles}


@command("demo", panel="Corpora")
def demo(store: Store, /) -> Rows[Shown]:
    """Build the corpus `demo` from NLTK's collections, and ask it what "charge" means."""
    needs = downloads.pending(
        server=store.embedded, model=DEFAULT_MODEL, nltk=[*downloads.DEMO_CORPORA, "wordnet"]
    )
    needs += encoder.pending(MASK, SWAP)
    if needs:
        note("The demo first downloads, once:\n" + "\n".join(f"  {download}" for download in needs))
    if not store.named:
        store.use(NAME)
    folders = {name: downloads.nltk_corpus(name) for name in downloads.DEMO_CORPORA}
    ingest(store, texts=(record for name, folder in folders.items() for record in documents_of(name, folder)))
    shown = Rows(Shown)
    for thing in ("tax", "battery"):
        for row in cast(Rows[Explained], query(store, "charge", obj=thing, top=3, explain=True)):
            shown.append(
                Shown(f"charge --obj {thing}", row.word, row.score, row.uses, row.source, row.example)
            )
    note(f'Now try `ctxdb query bright --sentence "She was a bright student." --corpus {store.name}`.')
    return shown
