"""A progress bar with the time left, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from ctxdb.notes import logger

LOG_SECONDS = 30

Report = Callable[[float, str], None]


@contextmanager
def progress(title: str, total: float | None) -> Iterator[Report]:
    """Yield a function that takes the work done so far and a few words on it.

    Away from a terminal the bar becomes an occasional line in the log.
    """
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    if not (console.is_terminal or console.is_jupyter):
        yield _logging(title, total)
        return
    columns = (
        bars.TextColumn(title, markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        bars.TextColumn("{task.description}", markup=False),
    )
    with bars.Progress(*columns, console=console, transient=True, speed_estimate_period=300) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, detail: bar.update(task, completed=done, description=detail)


def _logging(title: str, total: float | None) -> Report:
    began = last = time.monotonic()

    def report(done: float, detail: str) -> None:
        nonlocal last
        now = time.monotonic()
        if now - last < LOG_SECONDS:
            return
        last = now
        if total and done:
            left = timedelta(seconds=round((now - began) * max(total - done, 0) / done))
            detail = f"{done / total:.0%}, {left} left, {detail}"
        logger.info("%s: %s", title, detail)

    return report
