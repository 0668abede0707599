"""A token's condition as tests that look up one id each."""

from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.attributes import attribute
from ctxdb.core.matcher.expressions import matching
from ctxdb.core.matcher.tree import AllOf, AnyOf, At, Condition, Not, Same, Spelled, Value, Words
from ctxdb.core.tokens import Tokens
from ctxdb.db.store import Store


@dataclass(frozen=True, eq=False)
class Table:
    """Something of each id in one of the arrays of `Tokens`: whether it passes, or its value."""

    column: str
    entries: NDArray[Any]

    def look_up(self, ids: NDArray[Any]) -> NDArray[Any]:
        """Clipped, for a lexeme that is being removed at this moment."""
        return self.entries.take(ids, mode="clip")


@dataclass(frozen=True, eq=False)
class Passes:
    table: Table
    label: str | None = None


@dataclass(frozen=True, eq=False)
class Equal:
    tables: tuple[Table, Table]
    labels: tuple[str | None, str | None]


@dataclass(frozen=True, eq=False)
class Joined:
    """`operation` is NumPy's bitwise and, or, or not, which serve booleans and bitsets alike."""

    operation: np.ufunc
    tests: tuple["Test", ...]


Test: TypeAlias = Passes | Equal | Joined


class Reader(Protocol):
    """Some places in the corpus, and the labelled tokens that go with each."""

    def passes(self, test: Passes) -> NDArray[Any]: ...

    def equal(self, test: Equal) -> NDArray[Any]: ...


def holds(test: Test, reader: Reader) -> NDArray[Any]:
    if isinstance(test, Joined):
        return _apply(test.operation, [holds(each, reader) for each in test.tests])
    return reader.passes(test) if isinstance(test, Passes) else reader.equal(test)


def _apply(operation: np.ufunc, operands: list[NDArray[Any]]) -> NDArray[Any]:
    return operation(*operands) if operation.nin == 1 else reduce(operation, operands)


def masks_in(test: Test | None) -> list[Table]:
    if isinstance(test, Joined):
        return [table for each in test.tests for table in masks_in(each)]
    return [test.table] if isinstance(test, Passes) else []


@dataclass
class Compiler:
    """Makes each distinct condition's test once, and one mask of all that asks the same array."""

    store: Store
    tokens: Tokens
    columns: set[str] = field(default_factory=set)  # the arrays of `Tokens` that its tests read
    _tests: dict[Condition, Test] = field(default_factory=dict)

    def test(self, condition: Condition) -> Test:
        if condition not in self._tests:
            self._tests[condition] = self._compile(condition)
        return self._tests[condition]

    def _compile(self, condition: Condition) -> Test:
        match condition:
            case Words(ids):
                passing = np.zeros(max(ids, default=0) + 2, np.bool_)  # higher ids are clipped to the last
                passing[list(ids)] = True
                return Passes(self._table("words", passing))
            case Spelled(spelling):
                return self.test(Value("lc", spelling, "l"))
            case Value():
                return Passes(self._mask(condition))
            case At(label, value):
                return Passes(self._mask(value), label)
            case Same():
                return Equal(self._comparable(condition), condition.labels)
            case Not(inner):
                return self._join(np.invert, (inner,))
            case AllOf(conditions):
                return self._join(np.bitwise_and, conditions)
            case AnyOf(conditions):
                return self._join(np.bitwise_or, conditions)

    def _table(self, column: str, entries: NDArray[Any]) -> Table:
        self.columns.add(column)
        return Table(column, entries)

    def _mask(self, condition: Value) -> Table:
        values = attribute(self.store, condition.attribute)
        return self._table(values.column, matching(values, condition).take(values.ids))

    def _comparable(self, condition: Same) -> tuple[Table, Table]:
        """Both attributes in the first one's numbers."""
        one, other = (attribute(self.store, name) for name in condition.attributes)
        table = self._table(one.column, one.ids)
        if one is other:
            return table, table
        numbers = {text: number for number, text in enumerate(one.texts(range(len(one))))}
        translated = np.array([numbers.get(text, -1) for text in other.texts(range(len(other)))], np.int32)
        return table, self._table(other.column, translated[other.ids])

    def _join(self, operation: np.ufunc, conditions: tuple[Condition, ...]) -> Test:
        masks: dict[tuple[str, str | None], list[NDArray[Any]]] = {}
        tests: list[Test] = []
        for test in map(self.test, conditions):
            # The negation of a test of a label stays apart: it holds where the label has no token.
            if isinstance(test, Passes) and not (test.label and operation.nin == 1):
                masks.setdefault((test.table.column, test.label), []).append(test.table.entries)
            else:
                tests.append(test)
        if operation.nin == 1 and tests:
            return Joined(operation, tuple(tests))
        for (column, label), alike in masks.items():
            tests.append(Passes(Table(column, _apply(operation, of_one_length(alike))), label))
        return tests[0] if len(tests) == 1 else Joined(operation, tuple(tests))


def of_one_length(masks: list[NDArray[Any]]) -> list[NDArray[Any]]:
    """Each goes on as it ends, which is how it is looked up."""
    length = max(map(len, masks))
    return [mask if len(mask) == length else np.pad(mask, (0, length - len(mask)), "edge") for mask in masks]
