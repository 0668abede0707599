"""Rows as an aligned table, with colour and wrapping only on a terminal."""

import os
import shutil
import sys
import textwrap
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

import typer
from rich.cells import cell_len

from ctxdb.output import harmless
from ctxdb.rows import Rows, as_dict, shown

GAP = "  "
NARROWEST = 20  # a wrapped column keeps at least so much


def terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def styled(text: str, **style: Any) -> str:
    return typer.style(text, **style) if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text


def one_line(value: Any) -> str:
    return harmless(shown(value)).replace("\n", " ").replace("\t", " ")


def padded(text: str, width: int, *, right: bool = False) -> str:
    room = " " * (width - cell_len(text))
    return room + text if right else text + room


def print_table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if not columns:
        return
    cells = [[one_line(value) for value in row] for row in [columns, *rows]]
    widths = [max(cell_len(row[index]) for row in cells) for index in range(len(columns))]
    numeric = [
        any(
            isinstance(row[index], int | float | Decimal) and not isinstance(row[index], bool) for row in rows
        )
        for index in range(len(columns))
    ]
    room = terminal_width()
    while room and sum(widths) + len(GAP) * (len(widths) - 1) > room and max(widths) > NARROWEST:
        widths[widths.index(max(widths))] -= max(1, (max(widths) - room) // 2)
    for number, row in enumerate(cells):
        parts = [
            [text] if cell_len(text) <= width else textwrap.wrap(text, width)
            for text, width in zip(row, widths, strict=True)
        ]
        for depth in range(max(map(len, parts))):
            texts = (part[depth] if depth < len(part) else "" for part in parts)
            line = GAP.join(
                padded(t, w, right=r) for t, w, r in zip(texts, widths, numeric, strict=True)
            ).rstrip()
            print(styled(line, bold=True) if number == 0 else line)


def print_rows(rows: Rows[Any], *, without: Collection[str] = ()) -> None:
    columns = [name for name in rows.columns if name not in without]
    print_table(columns, [[values[name] for name in columns] for values in map(as_dict, rows)])
