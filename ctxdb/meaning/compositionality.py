"""How literal a compound is: how close its own uses are to those of its words."""

from dataclasses import dataclass

from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.rows import Rows


@dataclass(frozen=True)
class Literalness:
    phrase: str
    score: float
    first: str
    first_score: float
    second: str
    second_score: float
    uses: int


@question
def compositionality(store: Store, /, phrase: str, *, kind: str | None = None) -> Rows[Literalness]:
    """How literal a compound is, as a whole and in each of its words; higher is more literal."""
    return Rows(Literalness)
