"""Sketches, concordances and keywords, laid out to be read."""

import textwrap
from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any

from rich.cells import cell_len, set_cell_size

from ctxdb.cli.table import GAP, one_line, padded, print_table, styled, terminal_width
from ctxdb.questions.examples import Example
from ctxdb.questions.keywords import Keyword
from ctxdb.questions.sketch import Contrast
from ctxdb.questions.sketch.headings import is_minor
from ctxdb.questions.sketch.verbs import PATTERN, PHRASAL
from ctxdb.rows import Rows

WIDTH = 120  # where there is no terminal to ask
GUTTER = "    "
DOCUMENT_WIDTH = 24
BRIEF = 6  # the collocates of a minor relation

Box = list[str]  # a heading, the columns' names, and the rows


def _box(heading: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Box:
    cells = [[one_line(cell) for cell in row] for row in [columns, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = (
        GAP.join(
            padded(cell, width, right=n > 0) for n, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in cells
    )
    return [one_line(heading), *lines]


def _print_boxes(boxes: Sequence[Box]) -> None:
    """Side by side, as many as fit."""
    room = terminal_width() or WIDTH
    # One long word should widen its own row of boxes only.
    usual = sorted(max(map(cell_len, box)) for box in boxes)[len(boxes) * 3 // 4] if boxes else 0
    shelves: list[list[tuple[Box, int]]] = []
    for box in boxes:
        width = max(usual, *map(cell_len, box))
        if not shelves or sum(taken + len(GUTTER) for _, taken in shelves[-1]) + width > room:
            shelves.append([])
        shelves[-1].append((box, width))
    for shelf in shelves:
        for depth, lines in enumerate(zip_longest(*(box for box, _ in shelf), fillvalue="")):
            line = GUTTER.join(
                padded(text, width) for text, (_, width) in zip(lines, shelf, strict=True)
            ).rstrip()
            print(styled(line, bold=True) if depth == 0 else styled(line, dim=True) if depth == 1 else line)
        print()


def _print_brief(heading: str, parts: Sequence[str]) -> None:
    heading = one_line(heading)
    text = f"{heading}: {one_line(', '.join(parts))}"
    wrapped = textwrap.fill(text, terminal_width() or WIDTH, subsequent_indent=GUTTER)
    print(wrapped.replace(heading, styled(heading, bold=True), 1))


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "<1%"


def print_sketch(rows: Rows[Any]) -> None:
    groups = {relation: list(group) for relation, group in groupby(rows, lambda row: row.relation)}
    if rows.kind is Contrast:
        _print_boxes([_contrast_box(group) for group in groups.values()])
        return
    if patterns := groups.pop(PATTERN, None):
        _print_brief(patterns[0].heading, [f"{row.word} {_percent(row.share)}" for row in patterns])
    if phrasal := groups.pop(PHRASAL, None):
        _print_brief("phrasal verbs", [f"{row.word} {row.count:,}" for row in phrasal])
    if patterns or phrasal:
        print()
    minor = (
        [] if all(map(is_minor, groups)) else [groups.pop(name) for name in list(groups) if is_minor(name)]
    )
    _print_boxes(
        [
            _box(
                group[0].heading,
                [relation, "count", "logDice", "PMI"],
                [[row.word, f"{row.count:,}", f"{row.logdice:z.1f}", f"{row.pmi:z.1f}"] for row in group],
            )
            for relation, group in groups.items()
        ]
    )
    for group in minor:
        title = f"{group[0].heading} ({group[0].relation})"
        _print_brief(title, [f"{row.word} {row.count:,}" for row in group[:BRIEF]])


def _contrast_box(group: Sequence[Contrast]) -> Box:
    def score(count: int, logdice: float) -> str:
        return f"{logdice:z.1f}" if count else "-"

    return _box(
        group[0].heading,
        [group[0].relation, group[0].headword, "logDice", "", group[0].other_headword, "logDice"],
        [
            [
                row.word,
                f"{row.count:,}",
                score(row.count, row.logdice),
                "=" if not row.favours else "<" if row.difference > 0 else ">",
                f"{row.other_count:,}",
                score(row.other_count, row.other_logdice),
            ]
            for row in group
        ],
    )


def _start(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def _end(text: str, width: int) -> str:
    return text if cell_len(text) <= width else "…" + set_cell_size(text[::-1], width - 1)[::-1]


def _shown_fields(rows: Rows[Any]) -> list[str]:
    """Each line's further columns, all of one width."""
    lines = [""] * len(rows)
    for name in rows.columns[len(Rows(Example).columns) :]:
        cells = [_start(one_line(row[name]), DOCUMENT_WIDTH) for row in rows]
        width = max(map(cell_len, cells))
        lines = [line + GAP + padded(cell, width) for line, cell in zip(lines, cells, strict=True)]
    return lines


def print_examples(rows: Rows[Example]) -> None:
    """Aligned on the match, and cut to a terminal's width; with the sentences around, as paragraphs."""
    if not rows:
        return
    mark = {"bold": True, "fg": "cyan"}
    shown = _shown_fields(rows)
    if any(row.before or row.after for row in rows):
        for row, fields in zip(rows, shown, strict=True):
            before, after = (
                one_line(f"{row.before} {row.left}".lstrip()),
                one_line(f"{row.right} {row.after}"),
            )
            print(styled((one_line(row.document) + fields).rstrip(), dim=True))
            print(f"{before}{styled(f'[{one_line(row.match)}]', **mark)}{after.rstrip()}\n")
    else:
        room = terminal_width()
        room = room and max(room - cell_len(shown[0]), 1)
        cells = [[one_line(text) for text in (row.document, row.left, row.match, row.right)] for row in rows]
        names, lefts, matches, rights = (max(map(cell_len, column)) for column in zip(*cells, strict=True))
        if room:
            names = min(names, DOCUMENT_WIDTH, room // 6)
            free = max(room - names - len(GAP) - matches, 20)
            lefts = min(lefts, max(free // 2, free - rights))
            rights = free - lefts
        else:
            names, lefts = min(names, 2 * DOCUMENT_WIDTH), min(lefts, WIDTH)
        for (name, left, match, right), fields in zip(cells, shown, strict=True):
            left, right = (_end(left, lefts), _start(right, rights)) if room else (left, right)
            name = styled(padded(_end(name, names), names) + fields, dim=True)
            print(f"{name}{GAP}{padded(left, lefts, right=True)}{styled(match, **mark)}{right}")
    last = rows[-1]
    more = f"; --offset {last.number} shows the next" if last.number < last.total else ""
    print(styled(f"Uses {rows[0].number:,} to {last.number:,} of {last.total:,}{more}.", dim=True))


def print_keywords(rows: Rows[Keyword]) -> None:
    figures = ["count", "other_count", "per_million", "other_per_million", "keyness", "log_likelihood"]
    for number, ((kind, side), group) in enumerate(groupby(rows, lambda row: (row.kind, row.typical_of))):
        title = "N-gram" if kind == "ngram" else kind.capitalize()
        print("\n" * bool(number) + styled(one_line(f"{title}s typical of {side}"), bold=True))
        columns = {"word": ["pos"], "collocation": ["relation"]}.get(kind, []) + figures
        print_table(
            [kind, *columns], [[row.phrase, *(getattr(row, name) for name in columns)] for row in group]
        )
