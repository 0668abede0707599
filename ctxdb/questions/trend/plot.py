"""A trend as a picture."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ctxdb.errors import UsageError

if TYPE_CHECKING:
    from ctxdb.questions.trend import Period


def draw(rows: Sequence["Period"], path: Path) -> None:
    """A line for each item, in a band that is its interval. A period without text breaks both."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise UsageError(f"--plot {path.name}: the name must end in .png, .svg or .pdf.")
    with rc_context({"text.parse_math": False}):  # a dollar sign in a pattern is text
        axes = figure.add_subplot(xlabel=rows[0].over if rows else "", ylabel="per million tokens")
        items, lines = list(dict.fromkeys(row.item for row in rows)), []
        for item in items:
            own = [row for row in rows if row.item == item]
            periods = np.array(
                [row.period for row in own], "datetime64" if isinstance(own[0].period, str) else float
            )
            rates, low, high = np.array([(row.per_million, row.low, row.high) for row in own], float).T
            lines += axes.plot(periods, rates, marker="o", markersize=3)
            axes.fill_between(periods, low, high, color=lines[-1].get_color(), alpha=0.15, linewidth=0)
        # A period with little text has a vast interval, which would flatten the lines.
        highest = max((row.per_million or 0 for row in rows), default=0)
        axes.set_ylim(0, min(axes.get_ylim()[1], 1.5 * highest) if highest else None)
        axes.grid(alpha=0.3)
        axes.legend(lines, items, fontsize="small")
        figure.savefig(path, dpi=150)
