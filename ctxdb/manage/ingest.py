"""Adding documents to a corpus."""

from collections.abc import Iterable, Mapping
from itertools import chain
from os import PathLike
from typing import Annotated, Any

from ctxdb.db.schema import prepare
from ctxdb.db.state import last_build
from ctxdb.db.store import Store
from ctxdb.errors import UsageError
from ctxdb.ingest.summary import Ingested
from ctxdb.manage.build import build as bring_up_to_date
from ctxdb.manage.remove import kept_only_if_filled
from ctxdb.parameters import About, command
from ctxdb.rows import Rows

Path = str | PathLike[str]


def _items(given: Any) -> Iterable[Any]:
    """One string, record or Doc is a list of one, and a pandas table is its rows."""
    if isinstance(given, str | Mapping) or hasattr(type(given), "has_annotation"):
        return [given]
    return given.to_dict("records") if hasattr(given, "itertuples") else given


@command(
    "ingest reports/",
    "ingest answers.csv --text-field answer --corpus survey",
    'ingest --from-query "SELECT id, body, year FROM public.posts" --text-field body',
    "ingest manifestos/ --name-pattern '{party} {year}.txt'",
    "ingest --metadata speakers.csv",
    panel="Corpora",
)
def ingest(
    store: Store,
    /,
    paths: Annotated[
        Path | Iterable[Any], About("Files, folders, archives; - is standard input.", "PATH")
    ] = (),
    *,
    texts: Iterable[Any] | None = None,
    from_query: Annotated[str | None, About("Take the rows of this query.", "SQL")] = None,
    build: Annotated[bool, About("Build afterwards.")] = True,
    replace: Annotated[bool, About("Read stored files again, and replace what differs.")] = False,
    metadata: Annotated[
        Path | Iterable[Any] | None, About("A table of fields, keyed by file name or id.", "FILE")
    ] = None,
    name_pattern: Annotated[
        str | None, About("Take fields from file names or ids: '{party} {year}.txt'.", "PATTERN")
    ] = None,
    text_field: Annotated[str | None, About("The field that holds the text.", "NAME")] = None,
    id_field: Annotated[str | None, About("The field that is a record's key.", "NAME")] = None,
    encoding: Annotated[str | None, About("Of text files, such as cp1251.", "NAME")] = None,
    kind: Annotated[str | None, About("The format, where no name tells it.", "FORMAT")] = None,
    model: Annotated[str | None, About("A spaCy model; default: en_core_web_sm.", "NAME")] = None,
    workers: Annotated[int | None, About("Default: one for each core.", "N", least=1)] = None,
    scheduler: Annotated[str | None, About("Parse on this Dask cluster.", "ADDRESS")] = None,
) -> Rows[Ingested]:
    """Store documents, then build. Running it again stores nothing twice.

    Records that cannot be read are counted in `skipped`, and those unlike the stored one in `changed`.

    A table or a name pattern also gives fields to stored documents; without a path, to the whole corpus.

    In Python, `texts` are plain strings, records (mappings, or a pandas table) or parsed spaCy `Doc`s, and
    `metadata` may be a pandas table, records, or a mapping from keys to fields.
    """
    from ctxdb.build.run import finish_removal
    from ctxdb.ingest.assigning.run import Assignment
    from ctxdb.ingest.run import Ingest, Request
    from ctxdb.read import ReadOptions

    given = [paths] if isinstance(paths, PathLike) else list(_items(paths))
    files = [item for item in given if isinstance(item, str | PathLike)]
    texts = None if texts is None else _items(texts)
    if len(files) < len(given):
        texts = chain(
            (item for item in given if not isinstance(item, str | PathLike)), () if texts is None else texts
        )
    options = ReadOptions(text_field, id_field, encoding, kind)
    assignment = Assignment(metadata, name_pattern, options)
    if not files and texts is None and from_query is None:
        if not assignment:
            raise UsageError(
                "Nothing to ingest: give a file or folder, - for standard input, or --from-query."
            )
        store.find()
        with store.writing():
            prepare(store)
            assignment.apply(store, None)
            stored = store.value("store/remove.size", ids=None)
        return Rows(
            Ingested, [Ingested(store.name, 0, 0, 0, stored, 0, 0, assignment.skipped, assignment.updated)]
        )
    request = Request(files, texts, from_query, options, model, replace, workers, scheduler, assignment)
    with kept_only_if_filled(store):
        if store.name in store.corpora():
            prepare(store)
            finish_removal(store)  # before the ids of its word forms are given out again
        summary = Ingest(store, request).run()
        if build and (summary.documents or summary.already_stored or last_build(store)):
            bring_up_to_date(store)
        else:
            finish_removal(store)  # of what was replaced
    return Rows(Ingested, [summary])
