"""The fields that a table gives to documents, and what in it fits none."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ctxdb.db.where import PLACE_FIELDS
from ctxdb.errors import InputError
from ctxdb.ingest.assigning.keys import KeyColumn, Named, Names, key_columns, key_of
from ctxdb.ingest.assigning.layers import Fields
from ctxdb.ingest.assigning.places import Level, Place, some
from ctxdb.notes import note
from ctxdb.read.metadata_table import MetadataTable


@dataclass
class Joined:
    fields: dict[int, list[tuple[Level, Fields]]] = field(default_factory=dict)  # by document; the last wins
    emptied: set[str] = field(default_factory=set)  # the columns without any value
    skipped: int = 0  # keys that are ambiguous, or whose rows disagree


def mismatch(table: MetadataTable, places: Sequence[Place]) -> InputError:
    sheet = table.sheets[0]
    first = ", ".join(
        f"{name[:40]!r} ({key_of(sheet.rows[0].cells.get(name))[:60]!r})" for name in sheet.columns[:8]
    )
    known = ", ".join(repr(place.id or place.name) for place in places[:3])
    return InputError(
        f"No column of {table.name} holds the documents' file names or ids, which are like {known}. "
        f"Its columns, with their first values, are {first}."
    )


def join(table: MetadataTable, places: Sequence[Place], id_field: str | None) -> Joined:
    names = Names(places)
    if not (columns := key_columns(table.sheets, names, id_field)):
        raise mismatch(table, places)
    given: defaultdict[Named, Fields] = defaultdict(dict)
    disputed: defaultdict[Named, dict[str, str]] = defaultdict(dict)  # a field, and what to say of it
    filled: dict[str, bool] = {}
    for column in columns:
        wanted = _wanted(column)
        for name in wanted:
            filled[name] = filled.get(name) or any(
                row.metadata.get(name) is not None for row in column.sheet.rows
            )
        for number, named in column.pairs:
            row, fields = column.sheet.rows[number], given[named]
            for name in wanted:
                if fields.get(name) is None:
                    fields[name] = row.metadata.get(name)
                elif (value := row.metadata.get(name)) not in (None, fields[name]):
                    disputed[named][name] = (
                        f"{column.keys[number]!r} has {name!r} as {fields[name]!r:.60} and, "
                        f"in line {row.line}, as {value!r:.60}"
                    )
    joined = Joined(emptied={name for name, any_value in filled.items() if not any_value})
    # A record's row is surer than its file's, a member's than its archive's, and any than a copy's.
    for named in sorted(given, key=lambda n: (not names.places[n][0].copy, n.level, n.path != n.source)):
        fields = {name: value for name, value in given[named].items() if name not in disputed.get(named, ())}
        for place in names.places[named]:
            joined.fields.setdefault(place.document, []).append((named.level, fields))
    joined.skipped = len(disputed) + _report(table, columns, names)
    if disputed:
        example = next(text for texts in disputed.values() for text in texts.values())
        note(
            f"Keys of {table.name} whose rows disagree: {len(disputed):,}. {example}. "
            "Such a field is left as it was."
        )
    if lacking := [place.name for place in places if not place.copy and place.document not in joined.fields]:
        note(f"Documents that get no row of {table.name}: {some(lacking)}.")
    return joined


def _wanted(column: KeyColumn) -> list[str]:
    """The columns that become fields."""
    sheet = column.sheet
    # pandas and R write their row numbers in a first column without a name.
    unnamed = {f"column {number}" for number in range(1, len(sheet.columns) + 1)}
    counted = [key_of(row.cells.get("column 1")) for row in sheet.rows]
    idle = {name for name in unnamed if all(row.metadata.get(name) is None for row in sheet.rows)}
    if all(map(str.isdigit, counted)):
        idle.add("column 1")
    wanted = [name for name in sheet.columns if name not in column.columns and name not in idle]
    for name in set(wanted) & set(PLACE_FIELDS):
        note(
            f"Column {name!r} of {sheet.name} is left out, as documents have their own. Rename it to keep it."
        )
    return [name for name in wanted if name not in PLACE_FIELDS]


def _report(table: MetadataTable, columns: Sequence[KeyColumn], names: Names) -> int:
    """Returns how many keys are ambiguous."""
    if unused := [sheet.name for sheet in table.sheets if all(c.sheet is not sheet for c in columns)]:
        note(f"Sheets without a column {columns[0].columns[-1]!r} that names documents: {some(unused)}.")
    strays = [
        key or f"line {row.line}"
        for column in columns
        for key, row in zip(column.keys, column.sheet.rows, strict=True)
        if key not in column.meanings
    ]
    if strays:
        note(f"Rows of {table.name} whose {columns[0].columns[-1]!r} matches no document: {some(strays)}.")
    ambiguous = sorted((key, named) for c in columns for key, named in c.meanings.items() if len(named) > 1)
    if ambiguous:
        key, named = ambiguous[0]
        both = " and ".join(f"{each.path}{'#' * bool(each.record)}{each.record}" for each in named[:2])
        note(
            f"Keys of {table.name} that are left out, as each fits several documents: {len(ambiguous):,}. "
            f"{key!r} fits {both}. Write more of the name, or add a column 'folder' or 'file'."
        )
    return len(ambiguous)
