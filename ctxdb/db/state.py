"""What the current build holds, and the frame in which every question is asked."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Concatenate, ParamSpec, TypeVar

from psycopg.pq import TransactionStatus

from ctxdb.db import files
from ctxdb.db.schema import check_revision, open_stored
from ctxdb.db.store import Store
from ctxdb.errors import NotBuiltError
from ctxdb.notes import note

# Raise this when Python code changes what a build writes; changes to sql/ are noticed.
BUILD_RULES = 2
SPACES = ("syntax", "filtered", "window")
DIMENSIONS = 300  # of a dense vector
TOPIC_WINDOW = 5  # content words to each side, for a topic vector
SMOOTHING = 0.75  # context counts to this power, so that rare contexts do not dominate a dense vector
SYNTAX_SHARE = 0.7  # of two words' cosine in the thesaurus; the rest is their topic vectors'

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Stored:
    revision: int
    removals: int
    last_sentence: int
    settings: dict[str, Any]
    tokens: int
    sentences: int


@dataclass(frozen=True)
class Built:
    version: str
    revision: int
    removals: int
    last_sentence: int
    tokens: int
    similarity_tokens: int
    settings: dict[str, Any]
    built_at: datetime
    behind: bool
    format: str
    removed_tokens: int = 0  # a build of format 0001 has no such column

    @property
    def lag(self) -> int:
        """The tokens added or removed since neighbours and dense vectors were made."""
        added = self.tokens + self.removed_tokens - self.similarity_tokens
        return added + self.removed_tokens

    @property
    def same_tables(self) -> bool:
        return self.version.partition("/")[0] == version().partition("/")[0]


def version() -> str:
    """Of the tables, and of the functions over them."""
    return f"{BUILD_RULES}-{files.digest('build')}/{files.digest('ask')}"


def last_build(store: Store) -> Built | None:
    if not store.value("store/build.exists", corpus=store.name):
        return None
    return store.rows(Built, "store/build.built")[0]


def build_command(store: Store, options: str = "") -> str:
    return f"`ctxdb build --corpus {store.name}{options}`"


@contextmanager
def asking(store: Store) -> Iterator[Built]:
    """One read-only transaction, during which the build stays the same. It may be nested."""
    if store.connection.info.transaction_status != TransactionStatus.IDLE and Built in store.cache:
        yield store.cache[Built]
        return
    store.revive()
    if Built not in store.cache:
        open_stored(store)
    with store.transaction():
        store.run("store/session.read_only")
        built = last_build(store)
        if built is None:
            store.cache.clear()
            raise NotBuiltError(f"Corpus {store.name!r} has not been built. Run {build_command(store)}.")
        check_revision(store, built.format)
        if built.version != version():
            raise NotBuiltError(
                f"Corpus {store.name!r} was built by another version of ctxdb. Run {build_command(store)}."
            )
        if built != store.cache.get(Built):
            store.cache.clear()
            store.cache[Built] = built
        if built.behind:
            note(f"The build is behind the documents; {build_command(store)} brings it up to date.")
        yield built


def question(
    function: Callable[Concatenate[Store, Arguments], Answer],
) -> Callable[Concatenate[Store, Arguments], Answer]:
    """Run a function of a store within `asking`."""

    @functools.wraps(function)
    def asked(store: Store, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        with asking(store):
            return function(store, *arguments, **options)

    return asked


def built(store: Store) -> Built:
    """Within a question: the build that it sees."""
    return store.cache[Built]
