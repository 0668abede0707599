"""Adding documents to a corpus, and building it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from os import PathLike
from typing import Any

from ctxdb.db.schema import prepare
from ctxdb.db.state import last_build
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.ingest.summary import Ingested
from ctxdb.manage.removal import kept_only_if_filled
from ctxdb.manage.status import Status, status_of
from ctxdb.rows import Rows

Path = str | PathLike[str]


def _items(given: Any) -> Iterable[Any]:
    """One string, record or Doc is a list of one, and a pandas table is its rows."""
    if isinstance(given, str | Mapping) or hasattr(type(given), "has_annotation"):
        return [given]
    return given.to_dict("records") if hasattr(given, "itertuples") else given


def ingest(
    store: Store,
    /,
    paths: Path | Iterable[Any] = (),
    *,
    texts: Iterable[Any] | None = None,
    from_query: str | None = None,
    build: bool = True,
    replace: bool = False,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    model: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Rows[Ingested]:
    """Store documents, then build. What is stored already is left alone.

    `paths` are files, folders, archives, or "-" for standard input. `texts` are plain strings,
    records (mappings, or a pandas table) or parsed spaCy `Doc`s. `from_query` is SQL that gives records.
    A record that cannot be read is reported and counted in `skipped`; a document that differs
    from the stored one is counted in `changed`, unless `replace` is set, which also reads
    unchanged files again.
    """
    from ctxdb.build.run import finish_removal
    from ctxdb.ingest.run import Ingest, Request
    from ctxdb.read import ReadOptions

    given = [paths] if isinstance(paths, PathLike) else list(_items(paths))
    files = [item for item in given if isinstance(item, str | PathLike)]
    texts = None if texts is None else _items(texts)
    if len(files) < len(given):
        texts = chain(
            (item for item in given if not isinstance(item, str | PathLike)), () if texts is None else texts
        )
    if not files and texts is None and from_query is None:
        raise UsageError("Nothing to ingest: give a file or folder, - for standard input, or --from-query.")
    if workers is not None and workers < 1:
        raise UsageError(f"--workers must be 1 or more, not {workers}.")
    options = ReadOptions(text_field, id_field, encoding, kind)
    request = Request(files, texts, from_query, options, model, replace, workers, scheduler)
    with kept_only_if_filled(store):
        if store.name in store.corpora():
            prepare(store)
            finish_removal(store)  # before the ids of its word forms are given out again
        summary = Ingest(store, request).run()
        if build and (summary.documents or summary.already_stored or last_build(store)):
            _build(store)
        else:
            finish_removal(store)  # of what was replaced
    return Rows(Ingested, [summary])


def build(
    store: Store,
    /,
    *,
    space: str | Sequence[str] | None = None,
    preset: str | None = None,
    min_count: int | None = None,
    min_pmi: float | None = None,
    similarity_min_count: int | None = None,
    similarity_min_pmi: float | None = None,
    neighbours: int | None = None,
    distinct_sentences: bool | None = None,
    wordnet: bool | None = None,
    full: bool = False,
) -> Rows[Status]:
    """Bring the derived tables up to date. Readers see the old build until the new one is whole.

    Thresholds that are given are remembered with the corpus; `preset="default"` forgets them, and
    `preset="paper"` sets the published ones. `full` makes everything again from the stored parses.
    """
    from ctxdb.build.run import run_build

    given = {
        "min_count": min_count,
        "min_pmi": min_pmi,
        "similarity_min_count": similarity_min_count,
        "similarity_min_pmi": similarity_min_pmi,
        "neighbours": neighbours,
        "distinct_sentences": distinct_sentences,
        "wordnet": wordnet,
    }
    store.find()
    spaces = [space] if isinstance(space, str) else list(space or ())
    run_build(store, preset=preset, spaces=spaces, full=full, given=given)
    return Rows(Status, [status_of(store)])


_build = build  # `ingest` has an option of that name
