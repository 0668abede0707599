"""The stored parses as CoNLL-U, with the parser's own labels, so that they give the same triples again."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, groupby
from typing import Any, BinaryIO

from ctxdb.db.schema import open_stored
from ctxdb.db.store import Store
from ctxdb.db.where import documents_where
from ctxdb.export.request import Request
from ctxdb.export.streams import pages
from ctxdb.notes import note
from ctxdb.output import to_json

MOST_LEXEMES = 300_000  # kept between pages
_BREAKS = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")  # what some reader ends a column or a line at
_BLANKS = "[\x01-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"


def write(store: Store, file: BinaryIO, request: Request) -> int:
    """It needs no build."""
    open_stored(store)
    with store.transaction():
        store.run("queries/export.snapshot")
        ids = documents_where(store, request.where)
        with (
            closing(pages(store, "queries/export.documents", ids=ids, blanks=_BLANKS)) as documents,
            closing(pages(store, "queries/export.sentences", ids=ids)) as sentences,
        ):
            count = 0
            for block in _blocks(store, chain.from_iterable(documents), sentences):
                file.write(block.encode())
                count += 1
    if not count:
        note("No document was chosen, so the export is empty.")
    return count


def _blocks(store: Store, documents: Iterator[Any], sentences: Iterator[list[Any]]) -> Iterator[str]:
    labels = {id: _column(label) for id, label in store.run("queries/export.labels")}
    lexemes: dict[int, str] = {}  # the columns from FORM to FEATS
    current = None
    for page in sentences:
        if len(lexemes) > MOST_LEXEMES:
            lexemes.clear()
        missing = list({lexeme for row in page for lexeme in row[4] if lexeme not in lexemes})
        for id, *parts, features in store.run("queries/export.lexemes", ids=missing):
            lexemes[id] = "\t".join(map(_column, [*parts, _in_order(features)]))
        for document, id, opens, text, lexeme_ids, heads, label_ids, starts in page:
            lines = list(_heading(*next(documents))) if document != current else []
            lines += [*["# newpar"] * opens, f"# sent_id = {id}", f"# text = {_one_line(text)}"]
            words = [
                (lexemes[x], head, labels[y]) for x, head, y in zip(lexeme_ids, heads, label_ids, strict=True)
            ]
            yield "\n".join([*lines, *_token_lines(text, words, starts), "", ""])
            current = document


def _one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def _column(text: str) -> str:
    return _one_line(text) or "_"


def _in_order(features: str) -> str:
    """The format sorts them without regard to case, and spaCy with: `Number` and `NumType` change places."""
    return "|".join(sorted(features.split("|"), key=str.lower))


def _heading(id: int, name: str, shared: bool, metadata: dict[str, Any]) -> Iterator[str]:
    # Ingest would take two documents with one id and one text for a single document.
    yield f"# newdoc id = {_one_line(name)}{f' #{id}' if shared else ''}"
    for key, value in metadata.items():
        if value is not None and (text := _one_line(value if isinstance(value, str) else to_json(value))):
            yield f"# meta::{_one_line(key).replace('=', '_')} = {text}"


def _token_lines(text: str, words: Sequence[tuple[str, int, str]], starts: Sequence[int]) -> Iterator[str]:
    """Words that share a start are one multiword token."""
    first = 0
    for start, run in groupby(starts):
        stop = first + len(list(run))
        end = starts[stop] if stop < len(starts) else len(text)
        misc = "SpaceAfter=No" if stop < len(starts) and not text[end - 1 : end].isspace() else "_"
        if stop > first + 1:
            yield "\t".join([f"{first + 1}-{stop}", _column(text[start:end]), *"_" * 7, misc])
            misc = "_"
        for place in range(first, stop):
            columns, head, label = words[place]
            if head == 0 or label == "ROOT":  # spaCy's spelling
                label = "root"
            yield f"{place + 1}\t{columns}\t{head}\t{label}\t_\t{misc}"
        first = stop
