"""A PDF's lines in reading order. pdfminer groups the characters into lines, and the lines into boxes."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from statistics import median
from typing import IO, Any, NamedTuple

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTFigure, LTPage, LTTextBox
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from ctxdb.read.cleaning import one_line
from ctxdb.read.footnotes import is_mark, without_marks

UNKNOWN = "\ufffd"
# pdfminer's own order of boxes takes time quadratic in their number, and strays between columns.
_ANALYSIS = LAParams(boxes_flow=None)
_SMALL, _RAISED = 0.95, 0.15  # a superscript's size and rise, in the size of its line
_LEVELS = 20  # of columns within bands within columns

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # it warns of every odd font and colour


class Line(NamedTuple):
    """Lengths are in points, from the page's lower left corner."""

    text: str
    page: int
    box: int
    left: float
    right: float
    bottom: float
    size: float
    bold: bool
    typed: bool  # in a font of fixed width
    note: bool  # it opens with a footnote's mark


class _Characters(PDFPageAggregator):
    def handle_undefined_char(self, font: Any, cid: int) -> str:
        """Old TeX fonts name no characters, but have ASCII in its usual places."""
        return chr(cid) if 32 <= cid < 127 and not font.is_multibyte() else UNKNOWN

    def paint_path(self, *path: Any) -> None:
        """Drawings hold no text, and can be most of the work."""


def pages(file: IO[bytes]) -> Iterator[list[Line]]:
    resources = PDFResourceManager()
    device = _Characters(resources)
    interpreter = PDFPageInterpreter(resources, device)
    widths: dict[str, dict[str, float]] = defaultdict(dict)  # by font and character
    for number, page in enumerate(PDFPage.get_pages(file)):  # type: ignore[arg-type]
        interpreter.process_page(page)
        characters = list(_characters(device.get_result()))
        if characters and (angle := Counter(map(_angle, characters)).most_common(1)[0][0]) in (90, 180, 270):
            page.rotate = (page.rotate + angle) % 360
            interpreter.process_page(page)
            characters = list(_characters(device.get_result()))
        for one in characters:
            if one.get_text() not in widths[one.fontname] and one.size:
                widths[one.fontname][one.get_text()] = round(one.width / one.size, 2)
        fixed = {font for font, seen in widths.items() if _is_fixed(seen)}
        yield _lines(characters, number, device.get_result().bbox, fixed)


def _is_fixed(widths: dict[str, float]) -> bool:
    """Whether a font's letters are all as wide, some narrow one among them."""
    letters = {widths[letter] for letter in widths if letter.isascii() and letter.isalpha()}
    return len(letters) == 1 and len(widths) > 5 and not widths.keys().isdisjoint("fijlrt")


def _characters(container: Iterable[Any]) -> Iterator[LTChar]:
    for item in container:
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTFigure):
            yield from _characters(item)


def _angle(character: LTChar) -> int:
    """To the nearest ten degrees, as a scan is askew."""
    return round(math.degrees(math.atan2(character.matrix[1], character.matrix[0])) / 10) * 10 % 360


def _lines(characters: list[LTChar], number: int, edges: Any, fixed: set[str]) -> list[Line]:
    page = LTPage(number, edges)
    # Watermarks and stamps are at an angle. Bold is sometimes made by printing twice.
    level = (character for character in characters if not _angle(character))
    page.extend({(one.get_text(), round(one.x0), round(one.y0)): one for one in level}.values())
    page.analyze(_ANALYSIS)
    boxes = _ordered([list(box) for box in page if isinstance(box, LTTextBox)], _LEVELS)
    lines = (_line(row, number, place, fixed) for place, box in enumerate(boxes) for row in _rows(box))
    return [line for line in lines if line.text]


def _ordered(boxes: list[list[Any]], levels: int) -> list[list[Any]]:
    """Columns from left to right, or else bands from the top down. Boxes that overlap become one."""
    if len(boxes) < 2 or not levels:
        return boxes
    parts = _columns(boxes)
    if len(parts) == 1:
        parts = []
        for band in _split(boxes, lambda box: (-max(one.y1 for one in box), -min(one.y0 for one in box))):
            # Gaps in two columns may be level by chance: bands that share a gutter stay together.
            if parts and len(_columns(parts[-1])) > 1 and len(_columns(parts[-1] + band)) > 1:
                parts[-1] += band
            else:
                parts.append(band)
    if len(parts) == 1:
        return _tangled(boxes)
    return [box for part in parts for box in _ordered(part, levels - 1)]


def _tangled(boxes: list[list[Any]]) -> list[list[Any]]:
    """Boxes that no straight cut parts. One that lies within another is a piece of its lines."""
    kept: list[tuple[tuple[float, float, float, float], list[Any]]] = []
    for box in sorted(boxes, key=len, reverse=True):
        x, y = (box[0].x0 + box[0].x1) / 2, (box[0].y0 + box[0].y1) / 2
        around = (lines for (x0, x1, y0, y1), lines in kept if x0 < x < x1 and y0 < y < y1)
        if len(box) == 1 and (lines := next(around, None)):
            lines += box
        else:
            kept.append(((*_across(box), min(one.y0 for one in box), max(one.y1 for one in box)), box))
    return [lines for _, lines in sorted(kept, key=lambda item: -item[0][3])]


def _columns(boxes: list[list[Any]]) -> list[list[list[Any]]]:
    return _split(boxes, _across)


def _across(box: list[Any]) -> tuple[float, float]:
    return min(line.x0 for line in box), max(line.x1 for line in box)


def _split(items: list[Any], extent: Callable[[Any], tuple[float, float]]) -> list[list[Any]]:
    """The groups that gaps part along one axis."""
    groups: list[list[Any]] = []
    reach = -math.inf
    for (start, end), item in sorted(((extent(item), item) for item in items), key=lambda pair: pair[0]):
        if start >= reach:
            groups.append([])
        groups[-1].append(item)
        reach = max(reach, end)
    return groups


def _rows(box: list[Any]) -> list[list[Any]]:
    """The pieces of each line: pdfminer cuts one at a wide space."""

    def core(piece: Any) -> tuple[float, float]:
        return -piece.y1 + 0.3 * piece.height, -piece.y0 - 0.3 * piece.height

    return [sorted(row, key=lambda piece: piece.x0) for row in _split(box, core)]


def _line(pieces: list[Any], page: int, box: int, fixed: set[str]) -> Line:
    items = [item for piece in pieces for item in piece]
    seen = [item for item in items if isinstance(item, LTChar) and not item.get_text().isspace()]
    prose = [one for one in seen if one.fontname not in fixed]
    sized = sorted(prose or seen, key=lambda one: one.size)
    usual = sized[len(sized) * 9 // 10 - 1]  # marks and small capitals are smaller, an initial larger
    size, bottom = usual.size, median(one.y0 for one in seen if one.size == usual.size)

    def is_raised(item: Any) -> bool:
        return isinstance(item, LTChar) and item.size < _SMALL * size and item.y0 > bottom + _RAISED * size

    text, note = "", False
    for raised, run in groupby(items, is_raised):
        part = "".join(item.get_text() for item in run)
        if raised and is_mark(part, text):
            note = note or not text
        elif text.endswith((" ", "\n")) and part[0] in ".,;:":  # a mark's own space
            text = text.rstrip() + part
        else:
            text += part
    bold = all("bold" in str(one.fontname).lower() for one in seen)
    text = text.rstrip().removesuffix("\xad") + "-" if text.rstrip().endswith("\xad") else text
    text = one_line(without_marks(text))
    return Line(text, page, box, seen[0].x0, seen[-1].x1, bottom, size, bold, not prose, note)
