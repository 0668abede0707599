"""Finding a pattern's matches in the corpus, or in a part of it."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ctxdb.core.matcher.anchors import merged, narrowed
from ctxdb.core.matcher.budget import Budget
from ctxdb.core.matcher.conditions import Compiler
from ctxdb.core.matcher.hits import Hits
from ctxdb.core.matcher.matches import gathered
from ctxdb.core.matcher.relations import Path, extent
from ctxdb.core.matcher.sequences import Program
from ctxdb.core.matcher.tree import Constrained, Pattern, Related
from ctxdb.core.postings import Positions
from ctxdb.core.stretches import Stretch, in_parallel, stretches, whole
from ctxdb.core.tokens import tokens_of
from ctxdb.db.store import Store

Found = TypeVar("Found")


def find(store: Store, pattern: Pattern, ranges: Positions | None = None) -> Hits:
    """Within a question. `ranges` are ascending rows of a start and an end, around whole sentences.

    From each token the shortest match counts, and one that lies inside an earlier one is dropped.
    """
    tokens = tokens_of(store)
    compiler = Compiler(store, tokens)
    constraint = None
    if isinstance(pattern, Constrained):
        constraint, pattern = pattern.condition, pattern.pattern
    ranges = whole(tokens) if ranges is None else merged(ranges[:, 0], ranges[:, 1])
    if isinstance(pattern, Related):
        path = Path(compiler, pattern, constraint)
        found = _search(compiler, pattern, ranges, path.run, ("relations", "heads", "words"), shorter=4)
        members = np.concatenate([np.zeros((0, len(pattern.tokens)), np.int64), *found])
        return Hits(tokens, *extent(members), members[:, 0], members)
    program = Program(compiler, pattern, constraint)
    return gathered(tokens, _search(compiler, pattern, ranges, program.run, ("openings",)))


def _search(
    compiler: Compiler,
    pattern: Pattern,
    ranges: Positions,
    run: Callable[[Stretch, Budget], Found],
    columns: tuple[str, ...],
    shorter: int = 1,
) -> list[Found]:
    budget = Budget()

    def work(stretch: Stretch) -> Found:
        budget.allow(stretch.size)
        return run(stretch, budget)

    compiler.tokens.fetch(*columns, *compiler.columns)
    ranges = narrowed(compiler, pattern, ranges)
    try:
        return list(in_parallel(work, stretches(compiler.tokens, ranges, shorter=shorter)))
    finally:
        budget.abandon()
