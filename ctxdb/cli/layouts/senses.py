"""Senses, each with its words and examples."""

import textwrap

from ctxdb.cli.table import one_line, styled, terminal_width
from ctxdb.questions.senses import Sense
from ctxdb.rows import Rows


def print_senses(rows: Rows[Sense]) -> None:
    width = terminal_width()

    def indented(text: str) -> str:
        return (
            textwrap.fill(text, width, initial_indent="  ", subsequent_indent="    ")
            if width
            else f"  {text}"
        )

    for number, row in enumerate(rows):
        heading = f"Sense {row.sense}: {row.size:,} use{'s' * (row.size != 1)} ({row.share:.0%})"
        heading += "" if row.score is None else f", score {one_line(row.score)}"
        print("\n" * bool(number) + styled(heading, bold=True))
        if row.words:
            print(styled(indented(one_line(", ".join(row.words))), fg="cyan"))
        for example in row.examples:
            print(indented(f"- {one_line(example)}"))
