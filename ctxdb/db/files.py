"""The files of sql/ and migrations/, wherever they are installed."""

import hashlib
import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries both folders inside the package; a checkout has them beside it.
ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent
SQL = ROOT / "sql"
MIGRATIONS = ROOT / "migrations"


@cache
def sections(file: str) -> dict[str, str]:
    """The parts of sql/FILE.sql that start with `-- name: NAME`, in order; "" is what precedes them."""
    text = (SQL / f"{file}.sql").read_text(encoding="utf-8")
    opening, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return {"": opening, **dict(zip(parts[::2], parts[1::2], strict=True))}


def statement(name: str) -> str:
    """`queries/words.lookup` is the part named `lookup` of sql/queries/words.sql."""
    file, _, section = name.partition(".")
    return sections(file)[section]


def listing(folder: str) -> list[str]:
    return [f"{folder}/{path.stem}" for path in sorted((SQL / folder).glob("*.sql"))]


@cache
def digest(folder: str) -> str:
    """Changes whenever a file in that folder of sql/ does."""
    text = "".join(part for file in listing(folder) for part in sections(file).values())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def created(folder: str, kind: str) -> list[str]:
    """The names of the tables, views or functions that a folder's files create, in order."""
    pattern = rf"^CREATE (?:OR REPLACE |UNLOGGED )?{kind} (\w+)"
    parts = (part for file in listing(folder) for part in sections(file).values())
    return list(dict.fromkeys(name for part in parts for name in re.findall(pattern, part, re.MULTILINE)))
