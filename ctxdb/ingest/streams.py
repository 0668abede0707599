"""Documents that come from no file: the rows of a query, and Python objects."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np
from psycopg.rows import dict_row

from ctxdb.db.connection import database_errors, open_connection
from ctxdb.db.files import statement
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.read import Document, GivenToken, Problem, ReadOptions, Sentence, limits, read_records
from ctxdb.read.origin import Origin
from ctxdb.read.records import read_rows

PYTHON = "python"
ROWS_AT_ONCE = 200
_ORIGIN = Origin(PYTHON, PYTHON)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def from_query(store: Store, query: str, options: ReadOptions) -> Iterator[Document | Problem]:
    """The query runs read-only on a connection of its own; the corpus comes last on its search path."""
    with database_errors(), open_connection(store.url) as connection:
        connection.execute(statement("store/session.add_to_path"), {"corpus": store.name})
        connection.read_only = True
        with connection.transaction(), connection.cursor("documents", row_factory=dict_row) as cursor:
            cursor.itersize = ROWS_AT_ONCE
            yield from read_records(cursor.execute(query.strip().rstrip(";")), "query", options)


def from_objects(texts: Iterable[Any], options: ReadOptions) -> Iterator[Document | Problem]:
    """Strings, records (mappings) and parsed spaCy `Doc`s, in any mixture."""
    for kind, items in groupby(enumerate(texts, 1), lambda numbered: _kind(numbered[1])):
        if kind == "doc":
            for place, doc in items:
                yield from _from_doc(place, doc)
        elif kind == "text":
            rows = ((place, {"text": text}) for place, text in items)
            yield from read_rows(rows, _ORIGIN, ReadOptions(text_field="text"))
        else:
            yield from read_rows(items, _ORIGIN, options)


def _kind(item: Any) -> str:
    if isinstance(item, str | None) or (isinstance(item, float) and math.isnan(item)):  # a missing value
        return "text"
    if isinstance(item, Mapping):
        return "record"
    if hasattr(item, "has_annotation"):
        return "doc"
    raise UsageError(f"`texts` holds a {type(item).__name__}; it takes strings, mappings and spaCy Docs.")


def _from_doc(place: int, doc: Any) -> Iterator[Document | Problem]:
    from ctxdb.parse.stock import from_docs

    if not doc.has_annotation("DEP"):
        raise UsageError("A Doc has no dependency parse. Pass `doc.text`, and ctxdb will parse it.")
    parsed = from_docs([doc])
    if parsed.lengths.max(initial=0) > limits.SENTENCE:
        yield _ORIGIN.problem(f"a sentence has more than {limits.SENTENCE:,} tokens. Split it.", place)
        return
    lexemes = [[_same_length(part) for part in lexeme] for lexeme in parsed.lexemes]
    tokens = [
        GivenToken(form, start, lemma, pos, tag, features, head, parsed.labels[label])
        for (form, lemma, pos, tag, features), start, head, label in zip(
            map(lexemes.__getitem__, parsed.lexeme_ids),
            parsed.starts.tolist(),
            parsed.heads.tolist(),
            parsed.label_ids,
            strict=True,
        )
    ]
    sentences = [
        Sentence(_same_length(text), tokens[end - length : end])
        for text, length, end in zip(parsed.texts, parsed.lengths, np.cumsum(parsed.lengths), strict=True)
    ]
    if sentences:
        yield Document(PYTHON, None, _ORIGIN.record_name(str(place)), place, sentences=sentences, parsed=True)


def _same_length(text: str) -> str:
    """Text that PostgreSQL takes, in which the tokens' offsets still hold."""
    return _UNSTORABLE.sub("\ufffd", text)
