"""Building beside the old tables, and putting the new in their place in one transaction."""

import time
from collections.abc import Callable, Collection
from functools import partial

import psycopg

from ctxdb.build import definitions
from ctxdb.db import files
from ctxdb.db.schema import inherit_access, present
from ctxdb.db.store import Store
from ctxdb.errors import CtxdbError, DatabaseError
from ctxdb.notes import note

PATIENCE_SECONDS = 3600


def derived() -> list[str]:
    """The derived tables, without their prefix; `state` is first, as every question locks it first."""
    return [name[5:] for name in files.created("build", "TABLE") if name.startswith("next_")]


def drop(store: Store, names: list[str]) -> None:
    """Never with CASCADE: whatever a user has made on top of these stops the drop."""
    found = present(store, names)
    for statement, are_views in (("drop_views", True), ("drop_tables", False)):
        if chosen := [name for name, is_view in found.items() if is_view == are_views]:
            store.define(f"store/build.{statement}", names=chosen)


def functions(store: Store) -> list[str]:
    """Those of ctxdb's function names that the corpus's schema has."""
    return store.column("store/build.functions", names=files.created("ask", "FUNCTION"), corpus=store.name)


def _working() -> list[str]:
    """The tables and views that exist only during a build."""
    return [*files.created("build", "TABLE"), *(f"prior_{table}" for table in derived())]


def clear(store: Store) -> None:
    """Drop what an unfinished build has left. Without one, a table of such a name is the user's."""
    with store.transaction():
        if store.value("store/build.unfinished"):
            drop(store, _working())


def _check_names(store: Store) -> None:
    taken = list(present(store, [*_working(), *(f"replaced_{table}" for table in derived())]))
    if not present(store, ["built_state"]):
        taken += present(store, [*files.created("ask", "VIEW"), *(f"built_{table}" for table in derived())])
        taken += functions(store)
    if taken:
        raise CtxdbError(
            f"A build needs the name {taken[0]!r}, which an object of yours in schema {store.name!r} has. "
            "Rename that, or move it to another schema, and build again."
        )


def begin(store: Store, *, carry_over: bool, appended: Collection[str]) -> None:
    """An `appended` table stays in place, and the build makes only the rows that it lacks."""
    clear(store)
    with store.transaction():
        _check_names(store)
        store.script("build/00_tables.tables")
        for table in derived():
            store.define("store/build.identify", table=f"next_{table}")
            carried = carry_over and table not in appended
            store.define("store/build.prior" if carried else "store/build.no_prior", **_names(table))


def _names(table: str) -> dict[str, str]:
    return {prefix: f"{prefix}_{table}" for prefix in ("prior", "built", "next")}


def finish(store: Store, *, appended: Collection[str], purge: Callable[[], None] | None) -> None:
    """`purge` takes rows out of the `appended` tables."""
    replaced = [table for table in derived() if table not in appended]
    for table in replaced:
        store.define("store/build.vacuum", table=f"next_{table}")
    with store.transaction():
        if purge:
            purge()
        drop(store, [name for name in _working() if not name.startswith("next_")])
        for table in appended:
            store.define("store/build.append", **_names(table))
        drop(store, [f"next_{table}" for table in appended])
        _patiently(partial(_switch, store, replaced))


def _patiently(attempt: Callable[[], None]) -> None:
    began, told = time.monotonic(), False
    while True:
        try:
            return attempt()
        except DatabaseError as error:
            waited = time.monotonic() - began
            if not isinstance(error.__cause__, psycopg.errors.LockNotAvailable) or waited > PATIENCE_SECONDS:
                raise
            if waited > 3 and not told:
                told = True
                note("The new build is ready, and waits for a long query or an open transaction to end.")
            time.sleep(min(0.1 + waited / 5, 3))


def _switch(store: Store, tables: list[str]) -> None:
    with store.transaction():  # a savepoint, which lets go of its locks if one is not to be had
        store.run("store/build.impatient")
        old = present(store, [f"built_{table}" for table in tables])
        for table in tables:
            name = f"built_{table}"
            inherit_access(store, f"next_{table}", like=name if name in old else "stored_sentences")
            if name in old:
                store.define("store/build.rename", table=name, name=f"replaced_{table}")
            store.define("store/build.rename", table=f"next_{table}", name=name)
        if owner := store.value("store/build.other_owner"):  # an administrator's build is still the owner's
            store.define("store/build.act_as", role=owner)
        install(store)
        drop(store, [name.replace("built_", "replaced_", 1) for name in old])


def install(store: Store) -> None:
    """Point the public views at the current tables, and define the functions."""
    with definitions.renewed(store):
        had = present(store, files.created("ask", "VIEW"))
        for file in files.listing("ask"):
            store.script(file)
    for view in set(files.created("ask", "VIEW")) - set(had):
        inherit_access(store, view)
