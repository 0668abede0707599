"""The command line: arguments in, rows out."""

import io
import logging
import os
import re
import sys

from ctxdb.cli import commands  # noqa: F401  (it adds them to `app`)
from ctxdb.cli.command import app
from ctxdb.errors import CtxdbError, UsageError
from ctxdb.notes import logger
from ctxdb.output import harmless
from ctxdb.wording import addressing

__all__ = ["app", "main"]


class _Notes(logging.Handler):
    last = ""

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage() != self.last:
            self.last = record.getMessage()
            print(harmless(self.last), file=sys.stderr, flush=True)


def _hide_password() -> None:
    """Take a password in --db out of the process list."""
    if any(re.search(r"://[^/]*:.*@|password=", argument) for argument in sys.argv):
        from setproctitle import setproctitle

        os.environ.setdefault("SPT_NOENV", "1")
        setproctitle("ctxdb")


def main() -> None:
    """The one place where an error becomes a message and an exit status."""
    _hide_password()
    logger.addHandler(_Notes())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        try:
            with addressing("shell"):
                app(prog_name="ctxdb")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit flushes again
    except (CtxdbError, OSError) as error:
        logger.error("%s", error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
