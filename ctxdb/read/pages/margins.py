"""Running heads, running feet and page numbers."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ctxdb.read.pages.layout import Line
from ctxdb.read.wrapping import is_stopped

_PAGE_NUMBER = re.compile(r"[-–—|\[ ]*(?:page |p\. ?)?(?:0|[ivx]{1,5})(?: ?(?:of|/) ?0)?[-–—|\] ]*")
_ROWS = 3  # at most, at the top and at the foot of a page
_APART = 1.8  # from the next row, in the size of the type; lines of a paragraph are some 1.2 apart
_FOOT = 72  # points from the lower edge: the usual margin of an inch
_SHORT = 0.6  # of the page's widest line


class _Row(NamedTuple):
    lines: list[Line]
    height: int  # rounded, so that it is the same from page to page
    shape: str
    apart: bool  # from the body of the page
    short: bool


def without_margins(pages: list[list[Line]]) -> list[Line]:
    """A head recurs, numbers aside. One that changes with the chapter is at the height of those that do."""
    edges = [_edge(page, top=top) for page in pages if page for top in (True, False)]
    rows = {row.lines[0]: row for edge in edges for row in edge}.values()  # on a short page, the edges meet
    shapes = Counter((row.shape, row.height) for row in rows)

    def recurs(row: _Row) -> bool:
        if any(_PAGE_NUMBER.fullmatch(_shape(line.text)) for line in row.lines):
            return row.apart or len(row.lines) == 1
        often = 2 if row.apart else max(2, len(pages) // 4)
        foot = row.apart and row.lines[0].bottom < _FOOT  # which may be a sentence: "All rights reserved."
        sentence = not foot and is_stopped(row.lines[0].text)
        return shapes[row.shape, row.height] >= often and (row.apart or row.short) and not sentence

    used = Counter(row.height for row in rows)
    running = Counter(row.height for row in rows if row.apart and recurs(row))
    dropped: set[Line] = set()
    for edge in edges:
        for row in edge:
            usual = running[row.height] >= max(2, used[row.height] / 2)
            if not (recurs(row) or (usual and row.apart and not is_stopped(row.lines[0].text))):
                break
            dropped.update(row.lines)
    return [line for page in pages for line in page if line not in dropped]


def _edge(page: list[Line], *, top: bool) -> list[_Row]:
    """The outermost rows, from the edge inwards."""
    rows: list[list[Line]] = []
    for line in sorted(page, key=lambda line: line.bottom, reverse=top):
        if rows and abs(line.bottom - rows[-1][0].bottom) < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    gaps = [abs(a[0].bottom - b[0].bottom) for a, b in pairwise(rows)]
    usual = sorted(gaps)[len(gaps) // 3] if len(gaps) > 2 * _ROWS else 0  # the text may be double-spaced
    wide = [gap > max(_APART * row[0].size, 1.2 * usual) for gap, row in zip(gaps, rows, strict=False)]
    widest = max(line.right - line.left for line in page)
    return [
        _Row(
            row,
            round(row[0].bottom / 3),
            _shape(" ".join(sorted(line.text for line in row))) + f" {row[0].size:.0f}",  # a title is larger
            any(wide[place : max(place + 1, 2)]),
            sum(line.right - line.left for line in row) < _SHORT * widest,
        )
        for place, row in enumerate(rows[:_ROWS])
    ]


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text.lower())
