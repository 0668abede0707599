"""What each corpus holds, and whether its build is current."""

from dataclasses import dataclass

from ctxdb.build.settings import effective
from ctxdb.db.schema import open_stored
from ctxdb.db.state import Stored, build_command, last_build, version
from ctxdb.db.store import Store
from ctxdb.errors import CtxdbError
from ctxdb.notes import note
from ctxdb.parameters import command
from ctxdb.rows import Rows


@dataclass(frozen=True)
class Status:
    corpus: str
    documents: int
    sentences: int
    tokens: int
    up_to_date: bool
    neighbours_lag: int  # tokens added or removed since neighbours and dense vectors were made
    spaces: list[str]
    megabytes: int


@command("status", "status --format json", panel="Corpora")
def status(store: Store, /) -> Rows[Status]:
    """Show what each corpus holds, and whether its build is current. A named corpus is shown alone."""
    if store.named:
        return Rows(Status, [status_of(store)])
    rows, own = Rows(Status), store.name
    try:
        for name in store.corpora():
            store.use(name)
            try:
                rows.append(status_of(store))
            except CtxdbError as error:
                note(f"Corpus {name!r}: {error}")
    finally:
        store.use(own)
    if not rows:
        note("There is no corpus yet. Make one with `ctxdb ingest PATH` or `ctxdb demo`.")
    return rows


def status_of(store: Store) -> Status:
    open_stored(store)
    stored, built = store.rows(Stored, "store/build.stored")[0], last_build(store)
    documents, size = store.binary("store/build.sizes", corpus=store.name)[0]
    wanted = (version(), False, effective(stored.settings, stored.tokens))
    lag = built.lag if built else 0
    if lag:
        note(
            f"In corpus {store.name!r}, neighbours and dense vectors lag by {lag:,} tokens. They are made "
            "again when the corpus has changed by a tenth, or by `ctxdb build --full`."
        )
    if built and built.version != version():
        note(f"Corpus {store.name!r} was built by another version of ctxdb. Run {build_command(store)}.")
    return Status(
        corpus=store.name,
        documents=documents,
        sentences=stored.sentences,
        tokens=stored.tokens,
        up_to_date=built is not None and (built.version, built.behind, built.settings) == wanted,
        neighbours_lag=lag,
        spaces=built.settings["spaces"] if built else [],
        megabytes=round(size / 1e6),
    )
