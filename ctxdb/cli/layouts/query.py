"""Paraphrases, with their reasons."""

import textwrap
from typing import Any

from ctxdb.cli.table import one_line, print_rows, styled, terminal_width
from ctxdb.questions.query import Explained
from ctxdb.rows import Rows

SMALLEST_SHARE = 0.1  # the table leaves smaller ones out; json has them all


def print_paraphrases(rows: Rows[Any]) -> None:
    if rows.kind is not Explained:
        inflected = any(row.form != row.word for row in rows)
        print_rows(rows, without=["contextualised", "method", *["form"] * (not inflected)])
        return
    for row in rows:
        uses = f"{row.uses:,} uses" if row.count else "not in the corpus"
        facts = f"{row.score:.3f}, {uses}, {row.source or 'unknown'}"
        print(styled(one_line(row.word), bold=True), styled(f"({facts})", dim=True))
        shares = [
            f"{name} {share:+.2f}" for name, share in row.shares.items() if abs(share) >= SMALLEST_SHARE
        ]
        for title, text in (
            ("form", row.form if row.form != row.word else None),
            ("carried by", ", ".join(row.carriers)),
            ("shares", ", ".join(shares)),
            ("example", row.example),
        ):
            if text:
                first = f"  {title:<12}"
                width = terminal_width() or 10_000
                print(
                    textwrap.fill(
                        one_line(text), width, initial_indent=first, subsequent_indent=" " * len(first)
                    )
                )
