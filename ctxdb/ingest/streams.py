"""Documents that come from no file: the rows of a query, and Python objects."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np
from psycopg.rows import dict_row

from ctxdb.db.connection import database_errors, open_connection
from ctxdb.errors import UsageError
from ctxdb.read import Document, Problem, ReadOptions, Sentence, Token, read_records

PYTHON = "python"
ROWS_AT_ONCE = 200


def from_query(url: str, query: str, options: ReadOptions) -> Iterator[Document | Problem]:
    """The query runs read-only on a connection of its own, with the user's own search path."""
    with database_errors(), open_connection(url) as connection:
        connection.read_only = True
        with connection.transaction(), connection.cursor("documents", row_factory=dict_row) as cursor:
            cursor.itersize = ROWS_AT_ONCE
            yield from read_records(cursor.execute(query.strip().rstrip(";")), "query", options)


def from_objects(texts: Iterable[Any], options: ReadOptions) -> Iterator[Document | Problem]:
    """Strings, records (mappings) and parsed spaCy `Doc`s, in any mixture."""

    def kind(item: Any) -> str:
        if isinstance(item, str | Mapping):
            return "text" if isinstance(item, str) else "record"
        if hasattr(item, "has_annotation"):
            return "doc"
        raise UsageError(f"`texts` holds a {type(item).__name__}; it takes strings, mappings and spaCy Docs.")

    for name, items in groupby(texts, kind):
        if name == "doc":
            yield from map(_from_doc, items)
        elif name == "text":
            yield from read_records(
                ({"text": text} for text in items), PYTHON, ReadOptions(text_field="text")
            )
        else:
            yield from read_records(items, PYTHON, options)


def _from_doc(doc: Any) -> Document:
    from ctxdb.parse.stock import from_docs

    if not doc.has_annotation("DEP"):
        raise UsageError("A Doc has no dependency parse. Pass `doc.text`, and ctxdb will parse it.")
    parsed = from_docs([doc])
    tokens = [
        Token(lexeme.form, start, *lexeme[1:], head, parsed.labels[label])
        for lexeme, start, head, label in zip(
            map(parsed.lexemes.__getitem__, parsed.lexeme_ids),
            parsed.starts.tolist(),
            parsed.heads.tolist(),
            parsed.label_ids,
            strict=True,
        )
    ]
    sentences = [
        Sentence(text, tokens[end - length : end])
        for text, length, end in zip(parsed.texts, parsed.lengths, np.cumsum(parsed.lengths), strict=True)
    ]
    return Document(PYTHON, None, PYTHON, sentences=sentences, parsed=True)
