"""Frequency lists and trends, laid out to be read."""

import math
from decimal import Decimal

from ctxdb.cli.table import one_line, print_rows, print_table, styled, terminal_width
from ctxdb.questions.frequency import Frequency
from ctxdb.questions.trend import Period
from ctxdb.rows import Rows

BAR = 40  # characters
FIGURES = 60  # characters that the columns before the bar take, about
EIGHTHS = " ▏▎▍▌▋▊▉"


def print_frequencies(rows: Rows[Frequency]) -> None:
    print_rows(rows, without=("pattern",))


def print_trend(rows: Rows[Period]) -> None:
    """A chart for each item, all on one scale."""
    width = min(BAR, max((terminal_width() or FIGURES + BAR) - FIGURES, 10))
    scale = width / (1.2 * max((row.per_million or 0 for row in rows), default=0) or math.inf)
    for number, item in enumerate(dict.fromkeys(row.item for row in rows)):
        print("\n" * bool(number) + styled(one_line(item), bold=True))
        print_table(
            [rows[0].over, "count", "tokens", "per_million", "low", "high", ""],
            [
                [str(row.period), row.count, row.tokens, *map(_tenths, _rates(row)), _bar(row, scale, width)]
                for row in rows
                if row.item == item
            ],
        )


def _rates(row: Period) -> tuple[float | None, ...]:
    return row.per_million, row.low, row.high


def _tenths(rate: float | None) -> Decimal | None:
    return None if rate is None else Decimal(f"{rate:.1f}")


def _bar(row: Period, scale: float, width: int) -> str:
    """The rate, and then a line as far as its interval reaches."""
    if row.per_million is None or row.high is None:
        return "no text"
    whole, eighths = divmod(round(8 * scale * row.per_million), 8)
    bar = "█" * whole + EIGHTHS[eighths].strip()
    return bar.ljust(min(round(scale * row.high), width), "·")
