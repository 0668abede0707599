"""Matching a path along the edges that the triples count."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ctxdb.core.matcher.budget import Budget
from ctxdb.core.matcher.conditions import Compiler, Equal, Passes, Table, Test, holds
from ctxdb.core.matcher.expressions import compiled, matches
from ctxdb.core.matcher.tree import FIRST, LAST, Condition, Related, Value, labels_in
from ctxdb.core.postings import Positions, spread
from ctxdb.core.stretches import Stretch
from ctxdb.core.tokens import Tokens
from ctxdb.errors import UsageError
from ctxdb.parse.relations import is_relation

MOST_TOKENS = 8
PATH_COST = 60  # in the budget's units, which then allow a path of three or more for every other token


class Path:
    """A relation pattern, ready to run."""

    def __init__(self, compiler: Compiler, pattern: Related, constraint: Condition | None) -> None:
        if len(pattern.tokens) > MOST_TOKENS:
            raise UsageError(f"A pattern may link {MOST_TOKENS} tokens at most, not {len(pattern.tokens)}.")
        named = dict(compiler.store.binary("queries/patterns.relations"))
        self.steps = [_ids(relation, named) for relation in pattern.relations]
        self.columns = {token.label: n for n, token in enumerate(pattern.tokens) if token.label}
        self.tests: list[Test | None] = []  # of a token alone
        self.constraints = [(0, compiler.test(constraint))] if constraint else []  # of a whole path
        for column, token in enumerate(pattern.tokens):
            test = compiler.test(token.condition) if token.condition else None
            if test and labels_in(token.condition):
                self.constraints.append((column, test))
                test = None
            self.tests.append(test)

    def run(self, stretch: Stretch, budget: Budget) -> Positions:
        """A row of positions for each match, in the order of the matches' first and last tokens."""
        paths = np.stack(self._edges(stretch, 0), axis=1)
        for step in range(1, len(self.steps)):
            sources, targets = self._edges(stretch, step)
            order = np.argsort(sources, kind="stable")
            starts, ends = (np.searchsorted(sources[order], paths[:, -1], side) for side in ("left", "right"))
            budget.spend(PATH_COST * int((ends - starts).sum()))
            paths = np.column_stack(
                [paths.repeat(ends - starts, 0), targets[order[spread(starts, ends - starts)]]]
            )
            paths = paths[paths[:, -1] != paths[:, -3]]  # in a tree, the only way to meet a token again
        for column, test in self.constraints:
            places: dict[str | None, Positions] = {label: paths[:, n] for label, n in self.columns.items()}
            places |= {FIRST: paths.min(axis=1), LAST: paths.max(axis=1)}
            paths = paths[holds(test, _Places(stretch.tokens, {None: paths[:, column], **places}))]
        first, last = extent(paths)
        return paths[np.argsort(first << 16 | last - first, kind="stable")]  # a sentence is under 2^15 tokens

    def _edges(self, stretch: Stretch, step: int) -> tuple[Positions, Positions]:
        """From the pattern's token `step` to the next, between tokens that pass their tests."""
        tokens, found = stretch.tokens, [(np.zeros(0, np.int64),) * 2]
        for inverse, ids in enumerate(self.steps[step]):
            if not ids:
                continue
            dependents = stretch.positions(np.flatnonzero(_having(stretch, ids)))
            heads = dependents + tokens.heads.take(dependents)
            edges = (dependents, heads) if inverse else (heads, dependents)
            for side in (0, 1):
                if test := self.tests[step + side]:
                    kept = np.flatnonzero(holds(test, _Places(tokens, {None: edges[side]})))
                    edges = edges[0][kept], edges[1][kept]
            kept = (
                (tokens.words.take(edges[0]) > 0) & (tokens.words.take(edges[1]) > 0) & (edges[0] != edges[1])
            )
            found.append((edges[0][kept], edges[1][kept]))
        sources, targets = map(np.concatenate, zip(*found, strict=True))
        return sources, targets


def extent(paths: Positions) -> tuple[Positions, Positions]:
    """The first and the last position of each. NumPy is slow to reduce along short rows."""
    return np.minimum.reduce(list(paths.T)), np.maximum.reduce(list(paths.T))


def _having(stretch: Stretch, relations: list[int]) -> NDArray[np.bool_]:
    if len(relations) == 1:
        return stretch.read("relations") == relations[0]
    wanted = np.zeros(max(relations) + 2, np.bool_)
    wanted[relations] = True
    return stretch.look_up("relations", wanted)


def _ids(relation: str, named: dict[int, str]) -> tuple[list[int], list[int]]:
    """The relations that lead from a head to its dependent, and those that are followed the other way."""
    passing = matches(compiled(Value("deprel", relation)), list(named.values()))
    ids = [number for number, passes in zip(named, passing, strict=True) if passes]
    if not ids and not is_relation(relation):
        raise UsageError(
            f"There is no relation {relation!r}. The relations are those of `triples`, such as subj, obj, "
            'mod, pp_with and obj_of; the parser\'s own label is [deprel="..."].'
        )
    return [number for number in ids if number > 0], [-number for number in ids if number < 0]


@dataclass
class _Places:
    tokens: Tokens
    positions: dict[str | None, Positions]

    def passes(self, test: Passes) -> NDArray[np.bool_]:
        return self._entries(test.table, test.label)

    def equal(self, test: Equal) -> NDArray[np.bool_]:
        return np.equal(*map(self._entries, test.tables, test.labels))

    def _entries(self, table: Table, label: str | None) -> NDArray[Any]:
        return table.look_up(getattr(self.tokens, table.column).take(self.positions[label]))
