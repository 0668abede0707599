"""The errors that ctxdb raises. A message gives the bad value, the likely cause and the next step."""

from ctxdb.wording import worded


class CtxdbError(Exception):
    """Something could not be done; the command line exits with 1."""

    def __init__(self, message: str) -> None:
        super().__init__(worded(message))


class UsageError(CtxdbError, ValueError):
    """The arguments make no sense together; the command line exits with 2."""


class InputError(CtxdbError):
    """A file or a record cannot be read."""


class NotFoundError(CtxdbError, LookupError):
    """The corpus, or WordNet, does not have what was asked for."""


class NotBuiltError(CtxdbError):
    """A derived table is missing, or was made by other code."""


class DatabaseError(CtxdbError):
    """PostgreSQL could not be started or reached, or refused a statement."""


class DownloadError(CtxdbError):
    """The server, a model or a data set could not be fetched."""
