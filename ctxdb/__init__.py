"""Word meaning in context, in PostgreSQL."""

from ctxdb.corpus import Corpus, connect
from ctxdb.errors import (
    CtxdbError,
    DatabaseError,
    DownloadError,
    InputError,
    NotBuiltError,
    NotFoundError,
    UsageError,
)
from ctxdb.questions.contextualize import Vector
from ctxdb.rows import Rows

__all__ = [
    "Corpus",
    "CtxdbError",
    "DatabaseError",
    "DownloadError",
    "InputError",
    "NotBuiltError",
    "NotFoundError",
    "Rows",
    "UsageError",
    "Vector",
    "connect",
]
