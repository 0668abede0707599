"""The format version of a corpus. Alembic is imported only when there is something to migrate."""

from functools import cache
from typing import NamedTuple

from ctxdb.db.files import MIGRATIONS
from ctxdb.db.store import Store
from ctxdb.errors import CtxdbError

VERSION_TABLE = "ctxdb_version"


class Schema(NamedTuple):
    ours: bool  # ctxdb made it
    holds: str | None  # one of its objects, if it has any


def schema_of(store: Store) -> Schema | None:
    row = store.run("store/session.schema", corpus=store.name).fetchone()
    return Schema(*row) if row else None


def present(store: Store, names: list[str]) -> dict[str, bool]:
    """Those of the names that the corpus's schema has, and whether each is a view."""
    return dict(store.run("store/build.relations", names=names, corpus=store.name).fetchall())


def inherit_access(store: Store, name: str, *, like: str = "stored_sentences") -> None:
    """Give a new table or view the corpus's owner, whoever has made it, and the readers of another."""
    if owner := store.value("store/build.other_owner"):
        store.define("store/build.give", table=name, role=owner)
    for role in store.column("store/build.readers", table=like):
        store.define("store/build.grant", table=name, role=role or "public")


@cache
def revisions() -> list[str]:
    """A migration's file name starts with its revision."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def check_revision(store: Store, revision: str) -> None:
    if revision not in revisions():
        raise CtxdbError(
            f"Corpus {store.name!r} was stored by a newer ctxdb (format {revision}; this one knows up to "
            f"{revisions()[-1]}) and was left as it is. Upgrade ctxdb to use it."
        )


def open_stored(store: Store) -> None:
    """For a reader: find the corpus, and refuse a format that this code does not know."""
    store.find()
    check_revision(store, store.value("store/session.revision"))


def prepare(store: Store) -> None:
    """For the writer: create the corpus, or bring its stored tables up to date."""
    revision = store.value("store/session.revision") if store.name in store.corpora() else None
    if revision is not None:
        check_revision(store, revision)
    elif (schema := schema_of(store)) and schema.holds and not schema.ours:
        raise CtxdbError(
            f"The schema {store.name!r} is no corpus that this role can use, and holds {schema.holds}. "
            "A corpus needs a new or an empty schema: choose another with --corpus."
        )
    if revision != revisions()[-1]:
        from ctxdb.db.migrate import migrate

        migrate(store)
