"""Removing documents, or a whole corpus."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated

from ctxdb.build import definitions, switch
from ctxdb.db.mapped import forget_copies
from ctxdb.db.schema import VERSION_TABLE, open_stored, prepare, present, schema_of
from ctxdb.db.state import build_command
from ctxdb.db.store import Store
from ctxdb.db.where import Where
from ctxdb.errors import CtxdbError, NotFoundError, UsageError
from ctxdb.notes import note
from ctxdb.parameters import About, command
from ctxdb.rows import Rows

Name = str | os.PathLike[str]
Confirm = Callable[[str], bool] | None


@dataclass(frozen=True)
class Removed:
    corpus: str
    documents: int
    sentences: int
    tokens: int


@command(
    "remove reports/draft.docx", "remove --where year=..2019", "remove --corpus demo --yes", panel="Corpora"
)
def remove(
    store: Store,
    /,
    documents: Annotated[
        Name | Sequence[Name] | None, About("Names of documents, files or folders.", "DOCUMENT")
    ] = None,
    *,
    where: Annotated[Where, About("Those that meet this: year=2020, year=..2019.", "FIELD=VALUE")] = None,
    everything: bool = False,
    confirm: Confirm = None,
) -> Rows[Removed]:
    """Remove documents or, with only --corpus NAME, that whole corpus.

    At the end their words are in no table, unless a copy of their file keeps them.

    In Python, `everything` means the whole corpus, and `confirm` is shown what matched and asked first.
    """
    names = [
        os.fspath(name)
        for name in ([documents] if isinstance(documents, str | os.PathLike) else documents or ())
    ]
    if everything == bool(names or where):
        raise UsageError("Say what to remove: either documents or --where, or else the whole corpus.")
    if "" in names:
        raise UsageError(
            "An empty name would mean the whole current folder; name a document, file or folder."
        )
    if everything and not store.given:
        raise UsageError(
            "Name documents, or give --where. To remove a whole corpus, name it with --corpus NAME "
            "(in Python, `connect(corpus=NAME)`); neither the default nor CTXDB_CORPUS will do."
        )
    with store.writing():
        store.find(exactly=True)
        open_stored(store)
        removed = _remove_corpus(store, confirm) if everything else _remove(store, names, where, confirm)
    store.cache.clear()
    return Rows(Removed, [removed])


def _size(store: Store, ids: list[int] | None) -> Removed:
    return Removed(store.name, *store.binary("store/remove.size", ids=ids)[0])


def _ask(confirm: Confirm, what: str, removed: Removed, matched: Sequence[str] = ()) -> None:
    documents = f"{removed.documents:,} document{'' if removed.documents == 1 else 's'}"
    if confirm and not confirm(
        "\n".join([*matched, f"Remove {what} {documents} ({removed.tokens:,} tokens)?"])
    ):
        raise CtxdbError("Nothing was removed.")


def _remove_corpus(store: Store, confirm: Confirm) -> Removed:
    removed = _size(store, None)
    _ask(confirm, f"the whole corpus {store.name!r}, with its", removed)
    with store.transaction():
        _drop_corpus(store)
    forget_copies(store)
    return removed


def _remove(store: Store, names: list[str], where: Where, confirm: Confirm) -> Removed:
    from ctxdb.build.run import finish_removal
    from ctxdb.manage import matching

    prepare(store)
    try:
        match = matching.match(store, names, where)
    except (NotFoundError, UsageError) as error:
        # The same command again finds nothing, if it was interrupted once its documents had gone.
        if not finish_removal(store):
            raise
        note(f"An interrupted removal is now finished. Beyond that: {error}")
        return _size(store, [])
    removed = _size(store, match.deleted)
    _ask(
        confirm,
        f"from corpus {store.name!r}",
        removed,
        matching.shown(store, match, where) if confirm else (),
    )
    with store.transaction():
        matching.carry_out(store, match)
    if match.staying and not confirm:
        note(match.staying)
    try:
        finish_removal(store)
    except BaseException:
        note(f"The documents are gone, but not yet all their words; {build_command(store)} finishes that.")
        raise
    return removed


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
