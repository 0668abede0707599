"""Which column of a vertical file is which. Every corpus has its own order."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ctxdb.read.sentences import UNIVERSAL_TAGS, Word, make_token

_DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:(.*?)-->")
_ROLES = {
    "word": "form", "lemma": "lemma", "upos": "pos", "pos": "tag", "xpos": "tag", "tag": "tag",
    "feats": "features", "ref": "index", "id": "index", "dephead": "head", "head": "head", "deprel": "label",
}  # fmt: skip
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine's "charge-v"
_NO_LEMMA = ("<unknown>", "@card@", "[number]")
_SAMPLE = 5000


@dataclass
class Columns:
    form: int = 0
    lemma: int | None = None
    pos: int | None = None
    tag: int | None = None
    features: int | None = None
    index: int | None = None
    head: int | None = None
    label: int | None = None
    lempos: bool = False

    def word(self, line: str, number: int) -> Word:
        cells = line.split("\t")
        form, lemma, pos, tag, features, label, head = (
            _cell(cells, column)
            for column in (self.form, self.lemma, self.pos, self.tag, self.features, self.label, self.head)
        )
        lemma = _LEMPOS.sub("", lemma) if self.lempos else lemma
        lemma = "" if lemma in _NO_LEMMA else lemma
        return Word(number, make_token(form, lemma, pos or tag, tag, features, label), head)

    def opens_sentence(self, line: str) -> bool:
        return _cell(line.split("\t"), self.index) == "1"


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column].strip() if column is not None and column < len(cells) else ""


def find_columns(start: Sequence[str], token_lines: Sequence[str]) -> Columns:
    """The columns that the file declares, or else those that its first tokens suggest."""
    for line in start[:20]:
        if declared := _DECLARED.match(line):
            names = declared[1].split()
            roles = {_ROLES[name]: place for place, name in enumerate(names) if name in _ROLES}
            return Columns(lempos=False, **roles)
    rows = [line.split("\t") for line in token_lines[:_SAMPLE] if line.strip()]
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 1
    free = {place: [_cell(row, place) for row in rows] for place in range(width)}

    def take(test: Callable[[list[str]], float], least: float, first: int = 0) -> int | None:
        """The leftmost of the free columns that pass the test best."""
        scores = {place: test(cells) for place, cells in free.items() if place >= first}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < least:
            return None
        del free[best]
        return best

    columns = Columns(index=take(_counts_up, 0.8) if width > 2 else None, form=min(free))
    forms = free.pop(columns.form)
    columns.head = take(lambda cells: "0" in cells and _share(cells, str.isdecimal), 0.9)
    if columns.head is not None:
        columns.label = take(_is_labels, 0.5, columns.head) or take(_is_labels, 1.5)
        columns.head = None if columns.label is None else columns.head
    columns.pos = take(lambda cells: _share(cells, UNIVERSAL_TAGS.__contains__), 0.9)
    columns.features = take(lambda cells: _share(cells, lambda cell: "=" in cell), 0.3)
    columns.lemma = take(lambda cells: _is_lemmas(forms, cells), 0.5)
    if columns.lemma is not None:
        columns.lempos = _share([_cell(row, columns.lemma) for row in rows], _LEMPOS.search) > 0.8
    columns.tag = take(lambda cells: _share(cells, lambda cell: cell[:1].isupper()), 0.5)
    return columns


def _share(cells: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(1 for cell in cells if test(cell)) / max(len(cells), 1)


def _counts_up(cells: list[str]) -> float:
    numbers = [int(cell) if cell.isdecimal() and len(cell) < 9 else -9 for cell in cells]
    steps = [after == 1 or after == before + 1 for before, after in pairwise(numbers)]
    return sum(steps) / len(steps) if steps and 0 not in numbers and max(numbers) > 1 else 0


def _is_labels(cells: list[str]) -> float:
    """Above 1 for a column that has the root's label."""
    return (_share(cells, lambda cell: cell[:1].isalpha()) > 0.9) + any(
        cell.lower() == "root" for cell in cells
    )


def _is_lemmas(forms: list[str], cells: list[str]) -> float:
    """The share that start as their form does. A mere lower-case copy of the forms counts for less."""
    pairs = [(form.lower(), cell.lower()) for form, cell in zip(forms, cells, strict=True)]
    if all(form == cell for form, cell in pairs):
        return 0.5
    return sum(form[:2] == _LEMPOS.sub("", cell)[:2] for form, cell in pairs) / len(pairs)
