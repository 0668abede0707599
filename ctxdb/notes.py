"""Notes for the user that accompany a result.

They go to the `ctxdb` logger, which the command line prints on standard error.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ctxdb.wording import worded

logger = logging.getLogger("ctxdb")
_collected: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(message: str) -> None:
    """Tell the user something that they should know about the result."""
    collected, message = _collected.get(), worded(message)
    if collected is None:
        logger.warning("%s", message)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collect_notes() -> Iterator[list[str]]:
    """Gather the block's notes in a list instead of logging them."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
