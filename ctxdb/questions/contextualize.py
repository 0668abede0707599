"""A word's contextualised vector, as an array with its labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.context import ContextOptions
from ctxdb.core.headword import Typed
from ctxdb.core.locator import At, Sentence
from ctxdb.core.part import Where
from ctxdb.core.profile import for_paper
from ctxdb.core.selection import Sense
from ctxdb.core.target import find_target
from ctxdb.core.words import Pos
from ctxdb.db.state import question
from ctxdb.db.store import Store
from ctxdb.notes import note
from ctxdb.parameters import About, command
from ctxdb.questions.query.counted import Space, Weight, check_space, nothing_typical

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SHOWN = 3  # components in a vector's repr


class Label(NamedTuple):
    relation: str
    context: str
    context_pos: str


@dataclass(frozen=True, eq=False, repr=False)
class Vector:
    """The components that are not 0, largest first. Compare two with `@`, `cosine` or `stack`."""

    word: str
    pos: str
    labels: list[Label]
    values: NDArray[np.float64]  # one for each label
    contextualised: bool  # if not, this is the word's basic vector

    def __matmul__(self, other: "Vector") -> float:
        """The dot product. With a candidate's basic vector it is the score that `query` gives."""
        if not isinstance(other, Vector):
            return NotImplemented
        theirs = dict(zip(other.labels, other.values.tolist(), strict=True))
        return float(self.values @ np.array([theirs.get(label, 0.0) for label in self.labels]))

    def cosine(self, other: "Vector") -> float:
        """0 if either vector is empty."""
        lengths = float(np.linalg.norm(self.values) * np.linalg.norm(other.values))
        return self @ other / lengths if lengths else 0.0

    @staticmethod
    def stack(vectors: Iterable["Vector"]) -> tuple["csr_array", list[Label]]:
        """A sparse matrix with a row for each vector, and the labels of its columns."""
        from scipy.sparse import csr_array

        vectors, columns = list(vectors), dict[Label, int]()
        indices = [columns.setdefault(label, len(columns)) for vector in vectors for label in vector.labels]
        values = np.concatenate([[], *(vector.values for vector in vectors)])
        ends = np.cumsum([0, *(len(vector.labels) for vector in vectors)], dtype=np.int32)
        matrix = csr_array((values, np.array(indices, np.int32), ends), shape=(len(vectors), len(columns)))
        return matrix.sorted_indices(), list(columns)

    def __repr__(self) -> str:
        first = zip(self.labels[:SHOWN], self.values, strict=False)
        largest = "".join(f", {label.relation}:{label.context} {value:.3g}" for label, value in first)
        return f"<ctxdb.Vector {self.word}/{self.pos}: {len(self.labels):,} components{largest}>"


@command("contextualize raise --obj price")
@question
def contextualize(
    store: Store,
    /,
    word: Typed,
    *,
    pos: Pos = None,
    sentence: Sentence = None,
    at: At = None,
    where: Where = None,
    sense: Sense = None,
    method: Annotated[Literal["similarity", "strict", "none"], About("The paper's method.")] = "similarity",
    space: Space = "syntax",
    weight: Weight = "pmi",
    **context: Unpack[ContextOptions],
) -> Vector:
    """A word's vector in a context, which is given as for `query`; with none, its basic vector.

    Labels are words, not ids, so vectors from two builds or two corpora can be compared too.
    """
    check_space(store, space)
    target = find_target(
        store, word, pos=pos, sentence=sentence, at=at, where=where, sense=sense, context=context
    )
    model = {"method": method, "space": space, "weight": weight, **for_paper(store, target, space)}
    entries = target.context if target.agrees else []
    rows = store.run("queries/vectors.components", context=entries, **model).fetchall()
    contextualised = method != "none" and bool(rows) and not rows[0][4]
    if target.context and method != "none" and not contextualised:
        misread = f"The parser did not read the token as {target.headword}"
        note(f"{nothing_typical(target) if target.agrees else misread}; this is its basic vector.")
    labels, values = [Label(*row[:3]) for row in rows], np.array([row[3] for row in rows], np.float64)
    return Vector(target.headword.word, target.headword.pos, labels, values, contextualised)
