"""Printed lines to paragraphs, which run on past columns, pages, footnotes and tables."""

import re

from ctxdb.read.pages.layout import Line
from ctxdb.read.prose import is_sentences, word_share
from ctxdb.read.wrapping import is_dangling, is_item, is_stopped, joined

_LEADER = re.compile(r"(?:\. ?){5}\w{0,5}$")  # in a table of contents or an index
_FIGURE = re.compile(r"[^\w\s]*+\d[\d\W]*+")
_CAPTION = re.compile(r"(?:Table|Figure|Fig\.|Listing) \d[\d.-]*[:.] ")
_NEAR = 3  # lines before and after, which show how wide a line's column is
_MEASURE = 8  # in the size of the type; what is narrower is a cell or a label
_RAGGED = 0.15  # of its column, that a full line may leave free
_TYPESCRIPT = 0.8  # share of lines in a fixed font past which they are the text, and no listings


def flowed(lines: list[Line]) -> list[str]:
    """Without listings, rows of figures and tables of contents."""
    if sum(line.typed for line in lines) > _TYPESCRIPT * len(lines):
        lines = [line._replace(typed=False) for line in lines]
    lines = [line for line in lines if not _LEADER.search(line.text[-20:])]
    found: list[list[Line]] = []
    current: list[Line] = []
    waiting: dict[int, list[Line]] = {}  # by size of type, a paragraph that broke off in mid-sentence
    full = False  # the line before
    for place, line in enumerate(lines):
        if not (current and _runs_on(current[-1], line, full=full)):
            if current and full and _breaks_off(current[-1]):
                waiting[round(current[-1].size)] = current
            elif current and is_sentences(current[-1].text) and not _CAPTION.match(current[0].text):
                waiting.pop(round(current[-1].size), None)
            earlier = waiting.get(round(line.size))
            if earlier and _resumes(earlier[-1], line, current[-1]):
                current = waiting.pop(round(line.size))
            else:
                found.append(current := [])
        current.append(line)
        full = _is_full(lines, place)
    texts = (joined([line.text for line in paragraph]) for paragraph in found)
    return [text for text, paragraph in zip(texts, found, strict=True) if _is_text(text, paragraph)]


def _is_full(lines: list[Line], place: int) -> bool:
    """Whether the line ends because the next word would not fit."""
    line, after = lines[place], lines[min(place + 1, len(lines) - 1)]
    right = max(
        other.right
        for other in lines[max(place - _NEAR, 0) : place + _NEAR + 1]
        if other.page == line.page and _same_size(line, other) and abs(other.left - line.left) < 4 * line.size
    )
    word = (after.right - after.left) * (len(after.text.split()[0]) + 1) / len(after.text)
    measure = right - line.left
    return measure >= _MEASURE * line.size and right - line.right <= word + _RAGGED * measure


def _runs_on(line: Line, after: Line, *, full: bool) -> bool:
    if after.note or not _same_size(line, after) or _CAPTION.match(after.text):
        return False
    lower, dangling = after.text[0].islower(), is_dangling(line.text)
    # Lines of a paragraph are some 1.2 times their size apart.
    close = line.page == after.page and (
        line.box == after.box or 0 < line.bottom - after.bottom < 1.5 * line.size
    )
    if line.typed or after.typed:  # a listing, unless a long name or address fills a line of the prose
        return close and ((line.typed and after.typed) or (full and not is_stopped(line.text)))
    if is_item(after.text):
        return (
            close and full and line.text[-1].isalpha() and dangling and not line.text.endswith(("and", "or"))
        )
    if is_stopped(line.text) and not dangling:  # as "Mr." is
        return full and (
            (close and after.left < line.left + line.size / 2) or (lower and line.text[-1] == ".")
        )
    if _is_figures(line.text) or (_is_figures(after.text) and not is_stopped(after.text)):
        return full and close and (dangling or (lower and not line.text[-1].isdigit()))
    if lower or dangling:
        return full or (close and (dangling or line.text.count(" ") >= 3))
    below = line.page == after.page and after.bottom < line.bottom
    running = line.text[0].islower() or line.text.count(" ") >= 7  # no heading, nor an item of a list
    spaced = running and line.bottom - after.bottom < 2.6 * line.size  # as double spacing is
    return full and line.bold == after.bold and (close or (spaced if below else _breaks_off(line)))


def _breaks_off(line: Line) -> bool:
    return (
        not (line.typed or line.bold or is_stopped(line.text) or _is_figures(line.text))
        and line.text.count(" ") >= 3
    )


def _resumes(line: Line, after: Line, between: Line) -> bool:
    """Whether `after` takes up the sentence that `line` left, now that `between` has ended."""
    if after.typed or after.note or after.page > line.page + 1 or is_item(after.text) or between is line:
        return False
    if after.text[0].islower():
        return after.text.count(" ") >= 3 or is_stopped(after.text)
    new_column = after.page > line.page or after.bottom > line.bottom
    return (
        new_column
        and between.size < line.size
        and not after.bold
        and not _CAPTION.match(after.text)
        and word_share(after.text) > 0.5
    )


def _same_size(line: Line, other: Line) -> bool:
    """Code within prose is set a little smaller."""
    return abs(line.size - other.size) <= (0.15 if line.typed or other.typed else 0.06) * line.size


def _is_figures(text: str) -> bool:
    chunks = text.split()
    figures = sum(_FIGURE.fullmatch(chunk) is not None for chunk in chunks)
    return figures == len(chunks) or 2 * figures > len(chunks)


def _is_text(text: str, lines: list[Line]) -> bool:
    if 2 * sum(line.typed for line in lines) > len(lines):
        return is_sentences(text)
    return any(map(str.isalpha, text)) and (is_stopped(text) or not _is_figures(text))
