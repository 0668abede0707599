"""What the writer of an export is given."""

from dataclasses import dataclass

from ctxdb.db.where import Where


@dataclass(frozen=True)
class Request:
    format: str
    space: str = "syntax"
    bare: bool = False
    min_count: int = 1
    top: int = 10
    where: Where = None
