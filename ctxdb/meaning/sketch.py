"""Word sketches."""

from ctxdb.db.store import Store
from ctxdb.meaning.collocations import collocates

__all__ = ["collocates", "sketch"]


def sketch(store: Store, /) -> None:
    raise NotImplementedError
