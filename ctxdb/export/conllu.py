"""The stored parses as CoNLL-U, with the parser's own labels, so that they give the same triples again."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, BinaryIO

import numpy as np

from ctxdb.build.lemmas import Mending
from ctxdb.db.schema import open_stored, revisions
from ctxdb.db.state import build_command, last_build
from ctxdb.db.store import Store
from ctxdb.db.where import documents_where
from ctxdb.export.request import Request
from ctxdb.export.streams import pages
from ctxdb.notes import note
from ctxdb.output import to_json
from ctxdb.parse.lemmas import Mend, mended
from ctxdb.parse.parsed import Lexeme

MOST_LEXEMES = 50_000  # whose columns are kept between pages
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


def _mends(store: Store) -> dict[int, Mend]:
    """Those of the build if it is current, else those that a build would make."""
    if store.value("store/session.revision") != revisions()[-1]:  # a reader migrates nothing
        note(f"The lemmas are as the parser gave them; after {build_command(store)} they are mended.")
        return {}
    mending, built = Mending(store), last_build(store)
    if built and built.same_tables and not built.behind:
        mending.extends(built.last_sentence, lagging=True)  # which takes over the build's
    return mending.mends


def _blocks(store: Store, documents: Iterator[Any], sentences: Iterator[list[Any]]) -> Iterator[str]:
    by_id = {id: _column(label) for id, label in store.run("queries/export.labels")}
    labels = [by_id.get(id, "") for id in range(max(by_id, default=0) + 1)]
    mends, current = _mends(store), None
    for page in sentences:
        columns = _mended_columns(store, page, mends, labels)
        for document, id, opens, text, _, heads, label_ids, starts in page:
            lines = list(_heading(*next(documents))) if document != current else []
            lines += [*["# newpar"] * opens, f"# sent_id = {id}", f"# text = {_one_line(text)}"]
            words = [(next(columns), head, labels[x]) for head, x in zip(heads, label_ids, strict=True)]
            yield "\n".join([*lines, *_token_lines(text, words, starts), "", ""])
            current = document


def _mended_columns(
    store: Store, page: list[Any], mends: dict[int, Mend], labels: list[str]
) -> Iterator[str]:
    """Each token's columns from FORM to FEATS. Mended, since ingest takes a file's lemmas as they are."""
    documents, _, _, _, stored, _, label_ids, _ = zip(*page, strict=True)
    given = store.column("queries/conllu.given", ids=list(set(documents)))
    ids, indexes = np.unique(np.fromiter(chain.from_iterable(stored), np.int32), return_inverse=True)
    found = {id: Lexeme(*parts) for id, *parts in store.binary("queries/export.lexemes", ids=ids.tolist())}
    lexemes, tokens = mended(
        [found[id] for id in ids.tolist()],
        [mends.get(id) for id in ids.tolist()],
        labels,
        np.fromiter(map(len, stored), np.int32),
        indexes.astype(np.int32),
        np.fromiter(chain.from_iterable(label_ids), np.int32),
        np.isin(documents, given),
    )
    return map(list(map(_lexeme_columns, lexemes)).__getitem__, tokens.tolist())


@lru_cache(MOST_LEXEMES)
def _lexeme_columns(lexeme: Lexeme) -> str:
    return "\t".join(map(_column, lexeme._replace(features=_in_order(lexeme.features))))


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
