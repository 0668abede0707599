"""Which column of a table names documents, and which documents each row names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ctxdb.errors import InputError
from ctxdb.ingest.assigning.places import Level, Place, shortened, tails
from ctxdb.read.fields import matching, spelling
from ctxdb.read.metadata import jsonable
from ctxdb.read.metadata_table import Sheet

_KEY_NAME = re.compile(
    r"(?:doc|document|text|record)?(?:id|key|file|filename|fileid|filepath|path)|doc|document|uuid"
)
_ABSOLUTE = re.compile(r"[/~]|\.\./|[A-Za-z]:/")
_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:\.0)?")
_LONGEST_KEY = 4096  # characters, as of a path


class Named(NamedTuple):
    """One thing that a key can mean. Its documents are a file's, or the parts of a record."""

    level: Level
    source: str
    path: str
    record: str = ""


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().replace("\\", "/").removeprefix("./")


def _loose(key: str) -> str:
    """Without case, and without the zeros that a spreadsheet takes from 007 or pandas adds to 7."""
    number = _WHOLE_NUMBER.fullmatch(key) if len(key) < 30 else None
    return number[1] if number else key.casefold()


def key_of(cell: Any) -> str:
    value = jsonable(cell)
    return "" if value is None or isinstance(value, list | dict) else _plain(str(value)[:_LONGEST_KEY])


class Names:
    """All the ways to write some documents' files and ids."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.places: defaultdict[Named, list[Place]] = defaultdict(list)
        self._exact: defaultdict[str, list[Named]] = defaultdict(list)
        self._loose: defaultdict[str, list[Named]] = defaultdict(list)
        for place in places:
            for named in self._named(place):
                if named not in self.places:
                    spellings = set(map(_plain, self._spellings(named, place)))
                    for each in spellings:
                        self._exact[each].append(named)
                    for each in set(map(_loose, spellings)):
                        self._loose[each].append(named)
                self.places[named].append(place)

    @staticmethod
    def _named(place: Place) -> Iterator[Named]:
        paths = place.paths
        if len(paths) > 1 and paths[1].endswith(f"/{place.file}"):  # one file, reached through a link
            paths = paths[1:]
        yield from (Named("file", place.source, path) for path in paths)
        if place.id or place.record is None:
            yield Named("record", place.source, paths[0] if paths else "", place.id or place.name)

    @staticmethod
    def _spellings(named: Named, place: Place) -> list[str]:
        if named.level == "file":
            return [tail for path in shortened(named.path) for tail in tails(path)]
        if not place.id:
            return [place.name]
        # An id may have folders too, and in a workbook it starts with its sheet.
        own = tails(place.id)
        return [*own, *(f"{file}#{own[-1]}" for file in shortened(place.file or "") if file)]

    def find(self, key: str) -> tuple[list[Named], bool]:
        """What the key may mean, and whether it is spelled exactly so."""
        # A whole path may be from another machine, where only the last folders were the same.
        for each in (tails(key)[:-1] or [key]) if _ABSOLUTE.match(key) else [key]:
            if found := self._exact.get(each):
                return found, True
            if found := self._loose.get(_loose(each)):
                return found, False
        return [], False

    def _innermost(self, named: list[Named]) -> list[Named]:
        """An archive, its member and that one's record may share a name, which then means the least."""
        if len(named) > len(("archive", "member", "record")):
            return named
        least = min(named, key=lambda each: (len(self.places[each]), each.level))
        inside = all(set(self.places[least]) <= set(self.places[each]) for each in named)
        return [least] if inside else named

    def meanings(self, keys: set[str]) -> dict[str, list[Named]]:
        """Of each key that has any. What a surer key names is left to that one."""
        found = {key: match for key in keys if key and (match := self.find(key))[0]}
        taken = {named[0] for named, exact in found.values() if exact and len(named) == 1}
        meanings = {}
        for key, (named, exact) in found.items():
            if len(named) > 1:
                named = [each for each in named if not self.places[each][0].copy] or named
                named = self._innermost(named)
                named = [each for each in named if each not in taken] or named
            elif not exact and named[0] in taken and key.isdigit():  # 7 beside 007 is another number
                continue
            meanings[key] = named
        return meanings


@dataclass(frozen=True)
class KeyColumn:
    sheet: Sheet
    columns: tuple[str, ...]  # the key's own comes last, after a folder's or a file's that it needs
    keys: list[str]  # of each row
    meanings: dict[str, list[Named]]
    announced: int  # 2 if --id-field names it, 1 if its name says that it is a key

    @property
    def pairs(self) -> list[tuple[int, Named]]:
        """Each row that names one thing, with that thing."""
        meant = (self.meanings.get(key, ()) for key in self.keys)
        return [(row, named[0]) for row, named in enumerate(meant) if len(named) == 1]

    @property
    def rank(self) -> tuple[bool, int, int, int]:
        told_apart = len({named[0] for named in self.meanings.values() if len(named) == 1})
        return self.announced == 2, told_apart, self.announced, -len(self.columns)


def _candidates(sheet: Sheet, names: Names, id_field: str | None) -> Iterator[KeyColumn]:
    keys = {column: [key_of(row.cells.get(column)) for row in sheet.rows] for column in sheet.columns}
    chosen = matching(id_field, sheet.columns) if id_field else None
    announced = {
        column: 2 if column == chosen else int(bool(_KEY_NAME.fullmatch(spelling(column)))) for column in keys
    }
    above = {"/": ("folder", "directory", "dir"), "#": ("file", "filename")}
    for column, own in keys.items():
        filled = [key for key in own if key]
        # Ratings and row numbers match numbered documents by chance.
        numeric = all(map(_WHOLE_NUMBER.fullmatch, (key[:30] for key in filled)))
        if (
            not announced[column]
            and numeric
            and (any(announced.values()) or 2 * len(set(filled)) <= len(filled) > 2)
        ):
            continue
        if not (meanings := names.meanings(set(own))):
            continue
        yield KeyColumn(sheet, (column,), own, meanings, announced[column])
        for mark, usual in above.items():
            for other in (other for other in keys if other != column and spelling(other) in usual):
                joined = [
                    f"{a.rstrip('/')}{mark}{b}" if a and b else b
                    for a, b in zip(keys[other], own, strict=True)
                ]
                yield KeyColumn(
                    sheet, (other, column), joined, names.meanings(set(joined)), announced[column]
                )


def key_columns(sheets: Sequence[Sheet], names: Names, id_field: str | None) -> list[KeyColumn]:
    """The column that tells most documents apart, and its namesakes on other sheets; or none."""
    ranked = [column for sheet in sheets for column in _candidates(sheet, names, id_field)]
    ranked.sort(key=lambda column: column.rank, reverse=True)
    if not ranked:
        return []
    best = ranked[0]
    for other in ranked[1:]:
        if (
            other.sheet is best.sheet
            and other.rank == best.rank
            and _reach(other, names) != _reach(best, names)
        ):
            raise InputError(
                f"In {best.sheet.name}, both {best.columns[-1]!r} and {other.columns[-1]!r} name documents. "
                "Name the key's column with --id-field, or let it alone be called 'id' or 'file'."
            )
    header = key_of(best.columns[-1])
    if not best.announced and names.find(header)[0] and header not in best.meanings:
        raise InputError(
            f"{best.sheet.name} has no header: its first row is about {header!r}. Add the columns' names."
        )
    return [
        column
        for column in ranked
        if list(map(spelling, column.columns)) == list(map(spelling, best.columns))
    ]


def _reach(column: KeyColumn, names: Names) -> list[tuple[int, list[Place]]]:
    return [(row, names.places[named]) for row, named in column.pairs]
