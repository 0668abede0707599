"""Keeping a corpus's internal functions and views to those of this version.

The documented ones have a comment in sql/ask, keep their signatures, and are never dropped: users build on
them. The others change freely. Each is marked as ctxdb's, so that a later version can tell it from a user's.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg

from ctxdb.db import files
from ctxdb.db.store import Store
from ctxdb.errors import CtxdbError, DatabaseError
from ctxdb.notes import note

FILE = "store/definitions"
MARK = "Internal to ctxdb"
# What the first release made without a mark. Only that release has the view.
UNMARKED_VIEW = "blend_models"
UNMARKED = {
    UNMARKED_VIEW,
    "adjacency(integer, integer, integer, double precision)",
    "basic_vector(integer, integer, text, text)",
    "blend(text, integer, text[], text[], boolean, integer, text)",
    "blend_evidence(integer, text[], text[], boolean, integer, text)",
    "check_model(text, text, text)",
    "context_pairs(text[], text)",
    "context_topic(integer[], integer[])",
    "context_vector(integer, text[], text, text, text)",
    "dot_products(integer, text[], integer[], text, text, text)",
    "find_word(text, text, integer, double precision)",
    "given_words(text[], text)",
    "likely_senses(integer, integer, real[], integer[], integer[])",
    "linked_sentences(integer, integer, integer, integer)",
    "negates(text, text)",
    "pair_vector(integer, integer, integer, text, text, text)",
    "ranked_words(integer, text[], text, text[], text, text, boolean, integer)",
    "read_context(text[])",
    "readings(text)",
    "slot_fillers(integer, integer[], integer[], real[])",
    "spelling_key(text)",
    "strongest_components(integer, integer, integer)",
    "support(integer, text[], integer[])",
    "triples_of(integer, integer, text)",
    "unit_sum(real[], double precision[])",
    "value_at(integer, integer[], anyarray)",
    "vouched(bigint, bigint, bigint, real)",
    "words_around(integer, integer[], integer[])",
}
# How PostgreSQL refuses to put a definition in the place of something unlike it.
CLASHES = (
    psycopg.errors.InvalidFunctionDefinition,
    psycopg.errors.InvalidTableDefinition,
    psycopg.errors.WrongObjectType,
)


@dataclass(frozen=True)
class Definition:
    catalogue: int
    oid: int
    name: str
    signature: str
    comment: str
    source: str
    written: str


@contextmanager
def renewed(store: Store) -> Iterator[None]:
    """Around running sql/ask, in its transaction: drop other versions' definitions, and mark these."""
    current, names = f"{MARK}, version {files.digest('ask')}.", _internal_names()
    _adopt_unmarked(store)
    _drop(store, but=current)
    before = {each.oid: each for each in _definitions(store)}
    users = [each for each in before.values() if each.name in names and not each.comment.startswith(MARK)]
    try:
        yield
    except DatabaseError as error:
        if users and isinstance(error.__cause__, CLASHES):
            raise _taken(store, users) from error
        raise
    after = {each.oid: each for each in _definitions(store)}
    if overwritten := [each for each in users if each.source != after[each.oid].source]:
        raise _taken(store, overwritten)
    defined = [each for each in after.values() if each.name in names and each != before.get(each.oid)]
    for each in defined:
        _mark(store, each, current)
    store.script(f"{FILE}.grant", oids=[each.oid for each in defined if each.oid not in before])
    for each in _drop(store, but=current):  # again, for what the documented views stood on until now
        note(f"ctxdb no longer has {each.signature}. It stays for an object of yours, but may stop working.")


def drop_internal(store: Store) -> None:
    """When a corpus is removed: those of any version, as far as nothing stands on them."""
    _adopt_unmarked(store)
    _drop(store, but=None)


def documented(kind: str) -> list[str]:
    """The names of the documented views or functions."""
    text = "".join(files.statement(file) for file in files.listing("ask"))
    return re.findall(rf"^COMMENT ON {kind} (\w+)", text, re.MULTILINE)


def _internal_names() -> set[str]:
    kinds = ("FUNCTION", "VIEW")
    return {name for kind in kinds for name in set(files.created("ask", kind)) - set(documented(kind))}


def _definitions(store: Store) -> list[Definition]:
    views = [*files.created("ask", "VIEW"), UNMARKED_VIEW]
    return store.rows(Definition, f"{FILE}.objects", corpus=store.name, views=views, mark=MARK)


def _adopt_unmarked(store: Store) -> None:
    found = _definitions(store)
    first_release = {UNMARKED_VIEW, "blend_weights"} <= {each.signature for each in found}
    if first_release and not any(each.comment.startswith(MARK) for each in found):
        for each in found:
            if each.signature in UNMARKED:
                _mark(store, each, f"{MARK}.")


def _mark(store: Store, definition: Definition, comment: str) -> None:
    if definition.comment != comment:
        store.script(f"{FILE}.mark", catalogue=definition.catalogue, oid=definition.oid, comment=comment)


def _drop(store: Store, *, but: str | None) -> list[Definition]:
    """Drop those that have any other mark. Returns the ones that had to stay."""

    def outdated() -> list[Definition]:
        return [each for each in _definitions(store) if each.comment.startswith(MARK) and each.comment != but]

    for each in outdated():
        store.script(f"{FILE}.drop", catalogue=each.catalogue, oid=each.oid)
    return outdated()


def _taken(store: Store, users: list[Definition]) -> CtxdbError:
    return CtxdbError(
        f"A build needs the name of {' or '.join(each.signature for each in users)}, which is an object of "
        f"yours in schema {store.name!r}. Rename that, or move it to another schema, and build again."
    )
