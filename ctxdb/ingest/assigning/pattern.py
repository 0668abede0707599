"""Fields from names, by a pattern such as "{party} {year}.txt".

A field of any text takes as little as it can. What follows it, up to the next such field, is found at its
first place and never tried again (an atomic group), so no pattern backtracks over combinations.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from string import Formatter

from ctxdb.db.where import PLACE_FIELDS
from ctxdb.errors import UsageError
from ctxdb.ingest.assigning.layers import Fields
from ctxdb.ingest.assigning.places import Level, Place, shortened
from ctxdb.read.columns import column_typing

LONGEST = 1000  # characters
_FORMAT = re.compile(r"0?(?P<width>[1-9][0-9]{0,2})?(?P<type>d|s|date)?")
_NAME = re.compile(r"(?:[^\W\d][\w -]*)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = (
    r"(?>\d{4}[-_.]\d\d?[-_.]\d\d?(?!\d)|\d\d?[-_.]\d\d?[-_.](?:\d{4}|\d\d)(?!\d)|\d{8}(?!\d)"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{4}}|{_MONTH} \d\d?, \d{{4}}|\d{{4}}-(?:0\d|1[012])(?!\d)|\d{{4}}(?!\d))"
)
_YEAR_FIRST = re.compile(r"\d{4}[_.]\d\d?[_.]\d\d?")
_DIGITS = r"\d{1,18}+"
_ANY = "[^/]+?"
_EXAMPLE = "'{party} {year}.txt'"


class NamePattern:
    def __init__(self, text: str) -> None:
        self.text = text
        self._types: dict[str, str] = {}
        if len(text) > LONGEST:
            raise UsageError(f"--name-pattern is longer than the limit of {LONGEST:,} characters.")
        text = unicodedata.normalize("NFC", text).replace("\\", "/").removeprefix("./")
        try:
            pieces = list(Formatter().parse(text))
        except ValueError:
            raise self._error("has a brace without its partner. Write a name's own brace twice") from None
        runs, open_ended = [""], False
        for number, (literal, name, spec, conversion) in enumerate(pieces):
            for place, part in enumerate(re.split(r"\*+", literal)):
                runs += ["[^/]*?"] * bool(place)
                runs[-1] += re.escape(part)
            if name is None:
                continue
            following = pieces[number + 1] if number + 1 < len(pieces) else ("", None)
            shape = self._shape(
                name.strip(), spec or "", conversion, crowded=not following[0] and following[1] is not None
            )
            if shape == _ANY and open_ended and not literal:
                raise self._error("has two fields with nothing between them. Give a width, as in {code:3}")
            open_ended = shape == _ANY
            runs += [""] * open_ended
            runs[-1] += f"({shape})" if name.strip() else shape
        if not self._types:
            raise self._error(f"names no field. Write each in braces, as in {_EXAMPLE}")
        runs[-1] += r"\Z"
        self._regex = re.compile("".join(f"(?>{run})" for run in runs), re.IGNORECASE)
        literals = "".join(piece[0] for piece in pieces)
        self._depth = literals.count("/") + 1
        self._has_suffix = "." in literals.rpartition("/")[2]

    def _error(self, cause: str) -> UsageError:
        return UsageError(f"The name pattern {self.text!r} {cause}.")

    def _shape(self, name: str, spec: str, conversion: str | None, *, crowded: bool) -> str:
        """The expression for one field; `crowded` if another follows at once."""
        found = _FORMAT.fullmatch(spec)
        if not found or conversion or not _NAME.fullmatch(name):
            raise self._error(
                "has a field that is none of {name}, {name:d} for digits, {name:4} for a width, "
                "{name:date}, {name:s} for text, and {}"
            )
        if name in self._types:
            raise self._error(f"has the field {name!r} twice. Write {{}} for a part to pass over")
        if name in PLACE_FIELDS:
            raise self._error(f"has {{{name}}}, which every file has already. Rename it, or write {{}}")
        width, last_word = found["width"], re.split(r"[ _-]", name.lower())[-1]
        kind = found["type"] or {"year": "d", "date": "" if width else "date"}.get(last_word, "")
        if name:
            self._types[name] = kind
        if kind == "date":
            return _DATE
        width = width or ("4" if last_word == "year" and kind == "d" and crowded else None)
        if width:
            return rf"\d{{{width}}}" if kind == "d" else f"[^/]{{{width}}}"
        return _DIGITS if kind == "d" else _ANY

    def _match(self, name: str) -> tuple[str, ...] | None:
        tail = "/".join(name.split("/")[-self._depth :])
        found = self._regex.match(unicodedata.normalize("NFC", tail))
        return found.groups() if found else None

    def _match_file(self, place: Place) -> tuple[str, ...] | None:
        for path in place.paths:
            names = list(shortened(path))
            for name in names if self._has_suffix else reversed(names):
                if found := self._match(name):
                    return found
        return None

    def _matches(self, places: Sequence[Place]) -> Iterator[tuple[Place, Level, tuple[str, ...]]]:
        """A file is known by its records' ids if any of them fits, and else by its own name."""
        files: defaultdict[tuple[str | None, ...], list[Place]] = defaultdict(list)
        for place in places:
            files[place.source, place.folder, place.file].append(place)
        for within in files.values():
            if by_id := [(place, found) for place in within if place.id and (found := self._match(place.id))]:
                yield from ((place, "record", found) for place, found in by_id)
            elif found := self._match_file(within[0]):
                yield from ((place, "file", found) for place in within)

    def fits(self, places: Sequence[Place]) -> bool:
        return any(self._matches(places))

    def misfit(self, places: Sequence[Place]) -> UsageError:
        names = [
            place.id or "/".join(place.paths[0].split("/")[-self._depth :])
            for place in places[:3]
            if place.id or place.paths
        ]
        seen = f"They are like {', '.join(map(repr, names))}" if names else "These documents have neither"
        hint = ". A pattern covers a whole name, and {} passes over a part"
        if any(self._types.values()):
            hint += "; {year} takes digits and {date} a date, but {year:s} any text"
        return self._error(f"fits no file's name and no id. {seen}{hint}")

    def fields(self, places: Sequence[Place]) -> dict[int, tuple[Level, Fields]]:
        """For each document that fits. Its own name comes before that of a copy."""
        matches = sorted(self._matches(places), key=lambda match: not match[0].copy)
        values = {
            name: _typed(name, kind, list(dict.fromkeys(texts[index] for _, _, texts in matches)))
            for index, (name, kind) in enumerate(self._types.items())
        }
        return {
            place.document: (
                level,
                {name: values[name][text] for name, text in zip(values, texts, strict=True)},
            )
            for place, level, texts in matches
        }


def _typed(name: str, kind: str, texts: list[str]) -> Fields:
    """The value of each text, judged together as a table's column is."""
    if kind == "s":
        return {text: text for text in texts}
    if kind == "d":
        return {text: int(text) for text in texts}
    dated = [kind == "date" or _YEAR_FIRST.fullmatch(text) for text in texts]
    cells = [
        re.sub("[_.]" if text[:4].isdigit() else "_", "-", text) if date else text
        for text, date in zip(texts, dated, strict=True)
    ]
    typing = column_typing(name, cells, marks=".")
    # NA in a name is no missing value.
    return {
        text: cell.strip() if (value := typing(cell)) is None else value
        for text, cell in zip(texts, cells, strict=True)
    }
