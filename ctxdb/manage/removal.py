"""Removing documents, or a whole corpus."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ctxdb.build import definitions, switch
from ctxdb.db.schema import VERSION_TABLE, open_stored, present, schema_of
from ctxdb.db.state import build_command, last_build
from ctxdb.db.store import Store
from ctxdb.db.where import Where, documents_where
from ctxdb.errors import CtxdbError, NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.progress import progress
from ctxdb.rows import Rows


@dataclass(frozen=True)
class Removed:
    corpus: str
    documents: int
    sentences: int
    tokens: int


def remove(
    store: Store,
    /,
    documents: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
    *,
    where: Where = None,
    everything: bool = False,
    confirm: Callable[[str], bool] | None = None,
) -> Rows[Removed]:
    """Remove the documents with these names, or from these files or folders, that meet `where`.

    `everything` removes the whole corpus instead. `confirm` is asked first, if given. A removed
    document's text leaves every answer at once; its counts leave with the next build.
    """
    names = [
        os.fspath(name)
        for name in ([documents] if isinstance(documents, str | os.PathLike) else documents or ())
    ]
    if everything == bool(names or where):
        raise UsageError("Say what to remove: either documents or --where, or else the whole corpus.")
    if everything and not store.given:
        raise UsageError(
            "Name documents, or give --where. To remove a whole corpus, name it with --corpus NAME "
            "(in Python, `connect(corpus=NAME)`); neither the default nor CTXDB_CORPUS will do."
        )
    with store.writing():
        store.find(exactly=True)
        open_stored(store)
        ids = None if everything else _chosen(store, names, where)
        removed = Removed(store.name, *store.binary("store/remove.size", ids=ids)[0])
        what = f"the whole corpus {store.name!r}, with its" if everything else f"from corpus {store.name!r}"
        if confirm and not confirm(
            f"Remove {what} {removed.documents:,} documents ({removed.tokens:,} tokens)?"
        ):
            raise CtxdbError("Nothing was removed.")
        with store.transaction():
            if everything:
                _drop_corpus(store)
            else:
                store.run("store/documents.delete", ids=ids)
                store.run("store/sources.forget_empty")
        store.cache.clear()
        if not everything:
            with progress("Deleting the word forms that only they had", None):
                store.run("store/remove.forget_lexemes")
        if not everything and last_build(store):
            note(
                f"Their text is gone from every answer; {build_command(store)} takes them out of the counts."
            )
    return Rows(Removed, [removed])


def _chosen(store: Store, names: list[str], where: Where) -> list[int]:
    if "" in names:
        raise UsageError(
            "An empty name would mean the whole current folder; name a document, file or folder."
        )
    from ctxdb.read.cleaning import storable

    names = [storable(name) for name in names]
    paths = [os.path.realpath(os.path.expanduser(name)) for name in names]  # noqa: PTH111
    named = store.binary("store/remove.named", names=names, paths=paths, separator=os.sep)
    if unknown := [name for name, ids in named if not ids]:
        raise NotFoundError(f"No document has the name or the path {unknown[0]!r}. Nothing was removed.")
    matching = documents_where(store, where)
    chosen = {document for _, ids in named for document in ids} if names else set(matching or ())
    if matching is not None:
        chosen &= set(matching)
    if not chosen:
        raise NotFoundError("No document meets that condition. Nothing was removed.")
    return sorted(chosen)


@contextmanager
def kept_only_if_filled(store: Store) -> Iterator[None]:
    """Be the writer; if the block makes the corpus and stores nothing in it, leave no corpus behind."""
    with store.writing():
        existed = store.name in store.corpora()
        try:
            yield
        finally:
            with suppress(CtxdbError), store.transaction():
                made = not existed and store.name in store.corpora()
                if made and not store.value("store/remove.size", ids=None):
                    _drop_corpus(store)


def _drop_corpus(store: Store) -> None:
    from ctxdb.db import tables

    switch.clear(store)
    if present(store, ["built_state"]):  # else such names are the user's
        store.define("store/build.lock", tables="built_state")  # first, as a question does
        definitions.drop_internal(store)
        switch.drop(store, definitions.documented("VIEW"))
        store.define("store/remove.drop_functions", names=definitions.documented("FUNCTION"))
        definitions.drop_internal(store)  # again, for what an earlier version's views stood on
        switch.drop(store, [f"built_{table}" for table in switch.derived()])
    switch.drop(store, [*tables.VIEWS, *tables.metadata.tables, VERSION_TABLE])
    schema = schema_of(store)
    if schema and schema.holds:
        note(f"The schema {store.name!r} stays, as it holds objects of yours, such as {schema.holds}.")
    elif schema and schema.ours:
        store.define("store/remove.drop_schema", name=store.name)
